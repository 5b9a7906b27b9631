// The API is answered without Next, whose routing costs most calls more than their own work.
import type { IncomingMessage, ServerResponse } from "node:http";
import { getRequestListener } from "@hono/node-server";
import compression from "compression";
import { handleRequest } from "@/lib/api/handle";

const answer = getRequestListener(
  (request, { incoming }) => {
    // Once its body is read, the request has the raw headers, and they hold only the client's own claim.
    request.headers.set("x-sluice-client", `${incoming.headers["x-sluice-client"]}`);
    return handleRequest(request);
  },
  // Next needs the global Request and Response as they are.
  { overrideGlobalObjects: false },
);
// Its types name Express, but it uses only Node's own objects.
const compress = compression() as (request: IncomingMessage, response: ServerResponse, next: () => void) => void;

export function answerApi(request: IncomingMessage, response: ServerResponse): void {
  compress(request, response, () => answer(request, response));
}
