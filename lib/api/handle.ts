import { ERROR_STATUS, isSluiceError, parseOrExplain, SluiceError } from "@/lib/model/errors";
import { LIMITS } from "@/lib/model/limits";
import { readJsonObject } from "@/lib/platform/body";
import { releaseBody } from "@/lib/platform/body-budget";
import { log, logFailure } from "@/lib/platform/log";
import { outageOf } from "@/lib/platform/outage";
import { authenticate } from "@/lib/services/access/authenticate";
import { refuseCrossSite } from "./browser";
import type { Endpoint } from "./endpoint";
import { ENDPOINTS } from "./endpoints/all";
import { refuseUnknown } from "./parameters";
import { countRequest, retryHeaders } from "./rate";

const ROUTES = ENDPOINTS.map((endpoint) => ({
  endpoint,
  pattern: new RegExp(`^${endpoint.path.replaceAll(".", "\\.").replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`),
}));

function findRoute(
  method: string,
  path: string,
): { endpoint: Endpoint; parameters: Record<string, string> } | undefined {
  for (const { endpoint, pattern } of ROUTES) {
    const match = endpoint.method === method && pattern.exec(path);
    if (match) return { endpoint, parameters: match.groups ?? {} };
  }
  return undefined;
}

function decodeParameter([name, value]: [string, string]): [string, string] {
  try {
    return [name, decodeURIComponent(value)];
  } catch {
    throw new SluiceError("invalid", `${name} is not percent-encoded correctly.`);
  }
}

async function answer(request: Request): Promise<Response> {
  const url = new URL(request.url);
  const route = findRoute(request.method, url.pathname);
  refuseCrossSite(request);
  const actor = route?.endpoint.isPublic ? undefined : await authenticate(request.headers);
  countRequest(actor, request, url.pathname);
  if (!actor && !route?.endpoint.isPublic) {
    throw new SluiceError("unauthenticated", "Sign in, or send a valid token as `Authorization: Bearer <token>`.");
  }
  if (!route) {
    throw new SluiceError("not_found", `There is no ${request.method} ${url.pathname}. See /api/v1/openapi.json.`);
  }
  const { endpoint, parameters } = route;
  const given = {
    ...Object.fromEntries([...url.searchParams].filter(([, value]) => value !== "")),
    ...(endpoint.method === "GET" || endpoint.rawBody
      ? {}
      : await readJsonObject(request, actor ? LIMITS.formBytes : LIMITS.publicBytes)),
    ...Object.fromEntries(Object.entries(parameters).map(decodeParameter)),
  };
  const input = parseOrExplain(endpoint.input, given);
  refuseUnknown(given, endpoint);
  const output = await endpoint.run(actor, input, request);
  return output instanceof Response ? output : Response.json(output);
}

/** What may be said of a failure. */
export function explainFailure(error: unknown): SluiceError | { code: "internal"; message: string; needs?: never } {
  if (isSluiceError(error)) return error;
  logFailure(error, "a request failed");
  log.debug(error);
  return (
    outageOf(error) ?? { code: "internal", message: "Sluice failed on this request. The server's log says where." }
  );
}

/** The whole HTTP API. Pages change things through it too, so there is one place that checks who is asking. */
export async function handleRequest(request: Request): Promise<Response> {
  const response = await answer(request).catch((error: unknown) => {
    const { code, message, needs } = explainFailure(error);
    return Response.json(
      { error: { code, message, needs } },
      { status: code === "internal" ? 500 : ERROR_STATUS[code], headers: retryHeaders(error) },
    );
  });
  releaseBody(request);
  response.headers.set("cache-control", "no-store");
  return response;
}
