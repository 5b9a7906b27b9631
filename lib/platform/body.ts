import { pipeline } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import { createGunzip } from "node:zlib";
import { SluiceError } from "@/lib/model/errors";
import { formatCount } from "@/lib/model/format";
import { nestingFault, TOO_DEEP } from "@/lib/model/json-nesting";
import { describeBytes, LIMITS } from "@/lib/model/limits";
import { holdBody } from "./body-budget";

/** Each chunk is a trip to the thread pool, so small ones are slow to reach a limit. */
const UNPACKED_CHUNK_BYTES = 256 * 1024;

function tooLarge(limit: number): SluiceError {
  return new SluiceError("too_large", `It is over the limit of ${describeBytes(limit)}. Send it in smaller pieces.`);
}

async function* upTo(limit: number, chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limit) throw tooLarge(limit);
    yield chunk;
  }
}

export function explainGzip(error: NodeJS.ErrnoException): never {
  if (!error.code?.startsWith("Z_")) throw error;
  throw new SluiceError("invalid", `It is not whole gzip data: ${error.message}.`);
}

/** 0 for a body that does not say. */
export function statedBytes({ headers }: Request): number {
  return Number(headers.get("content-length")) || 0;
}

/** A request's body, gunzipped if it says so. It stops as soon as it passes the limit. */
export async function* bodyChunks(request: Request, limit: number): AsyncGenerator<Uint8Array> {
  if (statedBytes(request) > limit) throw tooLarge(limit);
  const encoding = request.headers.get("content-encoding")?.toLowerCase() ?? "identity";
  if (encoding !== "gzip" && encoding !== "identity") {
    throw new SluiceError("invalid", "Content-Encoding must be gzip, or absent.");
  }
  if (!request.body) return;
  // Cancelling would close the connection before the refusal is sent.
  const sent = upTo(limit, (request.body as ReadableStream<Uint8Array>).values({ preventCancel: true }));
  try {
    yield* encoding === "gzip"
      ? upTo(
          limit,
          pipeline(sent, createGunzip({ chunkSize: UNPACKED_CHUNK_BYTES }), () => undefined),
        )
      : sent;
  } catch (error) {
    const failure = error as NodeJS.ErrnoException;
    if (failure.code === "ECONNRESET") throw new SluiceError("invalid", "The connection closed before the body ended.");
    explainGzip(failure);
  }
}

async function readBody(request: Request, limit: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of bodyChunks(request, limit)) {
    size += chunk.length;
    // All at once where it can be, or many large bodies could each get a part and none its whole.
    holdBody(request, Math.max(size, statedBytes(request)));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Fatal, since replacing bytes would silently change names and values. Drops a byte-order mark. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new SluiceError("invalid", "It is not UTF-8 text. Save it as UTF-8 and send it again.");
  }
}

export async function readJsonObject(request: Request, limit: number): Promise<object> {
  const text = decodeText(await readBody(request, limit));
  const fault = nestingFault(text, LIMITS.jsonContainers);
  if (fault === "depth") throw new SluiceError("invalid", `The body is ${TOO_DEEP}.`);
  if (fault) throw new SluiceError("too_large", `It has over ${formatCount(LIMITS.jsonContainers)} objects and lists.`);
  let body: unknown;
  try {
    body = JSON.parse(text || "{}");
  } catch {
    throw new SluiceError("invalid", "The body is not valid JSON.");
  }
  if (typeof body === "object" && body !== null && !Array.isArray(body)) return body;
  throw new SluiceError("invalid", "The body must be a JSON object.");
}
