import { Validator } from "@seriousme/openapi-schema-validator";
import { expect, test } from "vitest";
import { ENDPOINTS } from "@/lib/api/endpoints/all";
import { get } from "../support/api";

const readDocument = () => get("openapi.json", { token: "" });

test("the document is valid OpenAPI 3.1, and its references resolve", async () => {
  const validator = new Validator();
  expect(await validator.validate(await readDocument())).toEqual({ valid: true });
  expect(validator.version).toBe("3.1");
  expect(validator.resolveRefs().paths["/api/health"].get.responses.default.content).toBeDefined();
});

test("it has every endpoint once, with each parameter of its path", async () => {
  const { paths } = await readDocument();
  const ids = ENDPOINTS.map(({ method, path }) => {
    const { operationId, parameters } = paths[path][method.toLowerCase()];
    const inPath = parameters.filter((parameter) => parameter.in === "path").map(({ name }) => `{${name}}`);
    expect(inPath.sort(), path).toEqual((path.match(/\{\w+\}/g) ?? []).sort());
    return operationId;
  });
  expect(new Set(ids).size).toBe(ENDPOINTS.length);
});

test("it puts each field where the API reads it, and says which calls are public", async () => {
  const { paths } = await readDocument();
  const bodyOf = (operation) => operation.requestBody.content["application/json"].schema;
  expect(Object.keys(bodyOf(paths["/api/v1/users/{id}"].patch).properties)).toEqual(["role", "teams"]);
  expect(bodyOf(paths["/api/v1/tokens"].post).required).toEqual(["name", "role"]);
  const runs = paths["/api/v1/runs"].post;
  expect(runs.parameters).toMatchObject([{ name: "environment", in: "query", required: false }]);
  expect(bodyOf(runs).properties.runs.items.required).toEqual(expect.arrayContaining(["dataset", "id", "at"]));
  expect([runs.security, paths["/api/v1/session"].post.security]).toEqual([undefined, []]);
});
