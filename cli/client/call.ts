// Over node:http, since fetch gives up on an answer after five minutes and a large import can take longer.

import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Server } from "@/cli/local-server";
import { printProgress } from "@/cli/terminal";
import { type ErrorCode, isSluiceError, SluiceError } from "@/lib/model/errors";
import { MINUTE } from "@/lib/model/time";

export interface Call {
  method: "GET" | "POST" | "DELETE";
  path: string;
  /** An object, or JSON text. */
  body?: object | string;
  /** Opened again for each try. */
  upload?(): Readable;
  /** Its upload comes from a pipe, which cannot be read twice. */
  isOnce?: boolean;
  signal?: AbortSignal;
}

type Reader<Answer> = (response: IncomingMessage) => Promise<Answer>;

const LONGEST_WAIT_MS = 10 * MINUTE;

async function readAnswer<Answer>(server: Server, response: IncomingMessage): Promise<Answer> {
  const { statusCode = 0, statusMessage, headers } = response;
  const answer = (await json(response).catch(() => null)) as { error?: { code: ErrorCode; message?: string } } | null;
  if (answer && statusCode < 300) return answer as Answer;
  if (answer?.error?.code === "unauthenticated") {
    throw new SluiceError("unauthenticated", `${server.url} refused SLUICE_TOKEN: it is wrong, expired or revoked.`);
  }
  // A proxy's too, which may not say for how long.
  if (statusCode === 429) {
    const busy = new SluiceError(
      "rate_limited",
      answer?.error?.message ?? `${server.url} answered 429 ${statusMessage}.`,
    );
    throw Object.assign(busy, { retryAfterSeconds: Math.max(1, Number(headers["retry-after"]) || 0) });
  }
  if (answer?.error?.message) throw new SluiceError(answer.error.code, answer.error.message);
  const status = `${statusCode} ${statusMessage}${headers.location ? ` (to ${headers.location})` : ""}`;
  throw new SluiceError(
    statusCode === 413 ? "too_large" : "unavailable",
    `${server.url} answered ${status}, but not as Sluice does. Check SLUICE_URL, and any proxy in between.`,
  );
}

/** Never follows a redirect, which would take the token to another address. */
async function sendOnce<Answer>(server: Server, call: Call, read: Reader<Answer>): Promise<Answer> {
  const { method, path, body, signal } = call;
  const upload = call.upload?.();
  // Loaded late, as TLS takes longer to load than a small check takes to plan.
  const protocol = process.getBuiltinModule(server.url.startsWith("https:") ? "node:https" : "node:http");
  const request = protocol.request(server.url + path, {
    method,
    signal,
    headers: {
      authorization: `Bearer ${server.token}`,
      "content-type": upload ? "application/octet-stream" : "application/json",
    },
  });
  // The server may refuse and hang up while the upload is still being written.
  request.on("error", () => undefined);
  if (upload) upload.on("error", (error) => request.destroy(new SluiceError("invalid", error.message))).pipe(request);
  else request.end(typeof body === "object" ? JSON.stringify(body) : body);
  try {
    const [response] = await once(request, "response").catch((error: NodeJS.ErrnoException) => {
      if (error instanceof SluiceError) throw error;
      throw new SluiceError("unavailable", `No answer from Sluice at ${server.url}: ${error.message || error.code}.`);
    });
    const { socket } = response;
    return await read(response).catch((error: unknown) => {
      // The server may not have read all of an upload that it refused, and then answers no more on that connection.
      if (upload) socket.destroy();
      throw error;
    });
  } finally {
    upload?.destroy();
    if (!request.writableFinished) request.destroy();
  }
}

/** A server that is busy has taken nothing of the request, so any call can be made again. */
async function send<Answer>(server: Server, call: Call, read: Reader<Answer>): Promise<Answer> {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  for (let tries = 1; ; tries++) {
    try {
      return await sendOnce(server, call, read);
    } catch (error) {
      if (!isSluiceError(error) || !error.retryAfterSeconds || call.isOnce) throw error;
      // Spread, so that those who were turned away together do not return together.
      const waitMs = (error.retryAfterSeconds + Math.random() / 2) * 1000;
      if (performance.now() + waitMs > deadline) throw error;
      if (tries === 1) printProgress(`Waiting for the server. ${error.message}`);
      await sleep(waitMs, undefined, { signal: call.signal }).catch(() => Promise.reject(error));
    }
  }
}

export function call<Answer>(server: Server, request: Call): Promise<Answer> {
  return send(server, request, (response) => readAnswer<Answer>(server, response));
}

/** For an answer that is not one JSON value. */
export function download(server: Server, request: Call): Promise<Readable> {
  return send(server, request, async (response) =>
    response.statusCode === 200 ? response : readAnswer<never>(server, response),
  );
}
