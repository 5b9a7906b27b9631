import { createReadStream, createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline as connect, type Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import type { Session } from "@/lib/engine/duckdb/session";
import type { SourceFile } from "@/lib/engine/files/find";
import { SluiceError } from "@/lib/model/errors";

const HEAD_BYTES = 128 * 1024;

export function isGzipped({ path }: SourceFile): boolean {
  return /\.gz$/i.test(path);
}

export function openBytes(file: SourceFile): Readable {
  const bytes = createReadStream(file.path);
  return isGzipped(file) ? connect(bytes, createGunzip(), () => undefined) : bytes;
}

export function notUtf8(file: SourceFile, place = ""): SluiceError {
  return new SluiceError(
    "invalid",
    `${file.name} is not UTF-8${place}. Set source.encoding, for example to windows-1252 or utf-16.`,
  );
}

export async function readHead(file: SourceFile): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of openBytes(file)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= HEAD_BYTES) break;
  }
  let head: string;
  try {
    head = new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks), { stream: true });
  } catch {
    throw notUtf8(file);
  }
  if (head.slice(0, 100).includes("\0")) throw notUtf8(file);
  return head;
}

/** A private copy in UTF-8 with one kind of line ending, which is all that DuckDB reads. */
export async function recode(session: Session, file: SourceFile, encoding = "utf-8"): Promise<SourceFile> {
  const path = join(session.scratch, session.newName("recoded"));
  async function* toUtf8(chunks: AsyncIterable<Buffer>): AsyncIterable<string> {
    const decoder = new TextDecoder(encoding, { fatal: true });
    let afterReturn = false;
    for await (const chunk of chunks) {
      const text = decoder.decode(chunk, { stream: true });
      yield (afterReturn ? text.replace(/^\n/, "") : text).replace(/\r\n?/g, "\n");
      afterReturn = text.endsWith("\r");
    }
    yield decoder.decode();
  }
  await pipeline(openBytes(file), toUtf8, createWriteStream(path)).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ERR_ENCODING_NOT_SUPPORTED")
      throw new SluiceError("invalid", `source.encoding: there is no encoding named "${encoding}".`);
    if (error.code !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw error;
    throw new SluiceError("invalid", `${file.name} is not ${encoding}. Set source.encoding to what it is.`);
  });
  return { ...file, path };
}
