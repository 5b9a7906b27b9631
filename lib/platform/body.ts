import { Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ReadableStream } from "node:stream/web";
import { createGunzip } from "node:zlib";
import { SluiceError } from "@/lib/model/errors";
import { describeBytes } from "@/lib/model/limits";

function tooLarge(limit: number): SluiceError {
  return new SluiceError("too_large", `It is over the limit of ${describeBytes(limit)}. Send it in smaller pieces.`);
}

function upTo(limit: number): (chunks: AsyncIterable<Buffer>) => AsyncIterable<Buffer> {
  return async function* (chunks) {
    let size = 0;
    for await (const chunk of chunks) {
      size += chunk.length;
      if (size > limit) throw tooLarge(limit);
      yield chunk;
    }
  };
}

export function explainGzip(error: NodeJS.ErrnoException): never {
  if (!error.code?.startsWith("Z_")) throw error;
  throw new SluiceError("invalid", `It is not whole gzip data: ${error.message}.`);
}

/** Streams a request's body, gunzipped if it says so, and stops as soon as it passes the limit. */
export async function pipeBody(request: Request, limit: number, sink: Writable): Promise<void> {
  if (Number(request.headers.get("content-length")) > limit) throw tooLarge(limit);
  const encoding = request.headers.get("content-encoding")?.toLowerCase() ?? "identity";
  if (encoding !== "gzip" && encoding !== "identity") {
    throw new SluiceError("invalid", "Content-Encoding must be gzip, or absent.");
  }
  const body = request.body ? Readable.fromWeb(request.body as ReadableStream) : Readable.from([]);
  if (encoding === "gzip") await pipeline(body, upTo(limit), createGunzip(), upTo(limit), sink).catch(explainGzip);
  else await pipeline(body, upTo(limit), sink);
}

async function readBody(request: Request, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  const collect = new Writable({
    write(chunk: Buffer, _encoding, done): void {
      chunks.push(chunk);
      done();
    },
  });
  await pipeBody(request, limit, collect);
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
  let body: unknown;
  try {
    body = JSON.parse(text || "{}");
  } catch {
    throw new SluiceError("invalid", "The body is not valid JSON.");
  }
  if (typeof body === "object" && body !== null && !Array.isArray(body)) return body;
  throw new SluiceError("invalid", "The body must be a JSON object.");
}
