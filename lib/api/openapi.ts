import * as z from "zod";
import { SESSION_COOKIE } from "@/lib/model/cookies";
import { ERROR_STATUS } from "@/lib/model/errors";
import packageJson from "@/package.json";
import { type Endpoint, publicEndpoint, REDIRECT } from "./endpoint";

type JsonSchema = z.core.JSONSchema.JSONSchema;

const Failure = z.object({
  error: z.object({
    code: z.enum([...Object.keys(ERROR_STATUS), "internal"]),
    message: z.string(),
    needs: z.array(z.string()).optional().describe("The parameters to add before trying again."),
  }),
});

function toSchema(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const { $schema: _dialect, ...converted } = z.toJSONSchema(schema, { io, unrepresentable: "any" });
  return converted;
}

function contentOf(shape: z.ZodType | string, io: "input" | "output"): object {
  return typeof shape === "string" ? { [shape]: {} } : { "application/json": { schema: toSchema(shape, io) } };
}

/** An endpoint takes its input as one object. This deals the fields out to the path, the query and the body. */
function describeInput({ method, path, input, rawBody }: Endpoint): object {
  const { properties = {}, required = [], ...whole } = toSchema(input, "input");
  const takesJson = !rawBody && (method === "POST" || method === "PATCH");
  const isInPath = (name: string): boolean => path.includes(`{${name}}`);
  const isInBody = (name: string): boolean => takesJson && !isInPath(name);
  const fields = Object.entries(properties);
  const parameters = fields
    .filter(([name]) => !isInBody(name))
    .map(([name, schema]) => ({
      name,
      in: isInPath(name) ? "path" : "query",
      required: isInPath(name) || required.includes(name),
      schema,
    }));
  if (rawBody) return { parameters, requestBody: { required: true, content: contentOf(rawBody, "input") } };
  const inBody = fields.filter(([name]) => isInBody(name));
  if (inBody.length === 0) return { parameters };
  const schema = { ...whole, properties: Object.fromEntries(inBody), required: required.filter(isInBody) };
  return {
    parameters,
    requestBody: { required: schema.required.length > 0, content: { "application/json": { schema } } },
  };
}

function describeOperation(endpoint: Endpoint): object {
  const { method, path, summary, output, isPublic } = endpoint;
  const words = path.replace(/^\/api\/(v1\/)?/, "").match(/[a-z]+/gi) ?? [];
  return {
    operationId: [method.toLowerCase(), ...words].join("_"),
    summary,
    tags: words.slice(0, 1),
    ...(isPublic && { security: [] }),
    ...describeInput(endpoint),
    responses: {
      ...(output === REDIRECT
        ? { 303: { description: "Where the browser goes next." } }
        : { 200: { description: "It worked.", content: contentOf(output, "output") } }),
      default: { $ref: "#/components/responses/Failure" },
    },
  };
}

function describeApi(endpoints: Endpoint[]): Record<string, unknown> {
  const paths: Record<string, object> = {};
  for (const endpoint of endpoints) {
    paths[endpoint.path] = { ...paths[endpoint.path], [endpoint.method.toLowerCase()]: describeOperation(endpoint) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Sluice", version: packageJson.version, description: packageJson.description },
    servers: [{ url: "/" }],
    security: [{ token: [] }, { session: [] }],
    paths,
    components: {
      securitySchemes: {
        token: { type: "http", scheme: "bearer" },
        session: { type: "apiKey", in: "cookie", name: SESSION_COOKIE },
      },
      responses: {
        Failure: { description: "What went wrong, and what to do.", content: contentOf(Failure, "output") },
      },
    },
  };
}

/** Takes a function, because the table that it describes holds it too. */
export function openApiEndpoint(endpoints: () => Endpoint[]): Endpoint {
  let document: Record<string, unknown> | undefined;
  return publicEndpoint({
    method: "GET",
    path: "/api/v1/openapi.json",
    summary: "This document",
    input: z.object({}),
    output: z.record(z.string(), z.unknown()),
    async run() {
      document ??= describeApi(endpoints());
      return document;
    },
  });
}
