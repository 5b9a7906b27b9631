import { createReadStream, createWriteStream } from "node:fs";
import { open, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { text as readAll } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import type { Session } from "@/lib/engine/duckdb/session";
import type { SourceFile } from "@/lib/engine/files/find";
import { SluiceError } from "@/lib/model/errors";
import { formatCount } from "@/lib/model/format";
import { describeBytes, LIMITS } from "@/lib/model/limits";

export const HEAD_BYTES = 128 * 1024;
const BLOCK_BYTES = 1024 * 1024;
const PROBE = { every: 8 * BLOCK_BYTES, bytes: 4096 };

export function openBytes(file: SourceFile): Readable {
  return createReadStream(file.path);
}

/** A private copy of a gzipped file. DuckDB would neither verify its checksum nor bound its size. */
export async function unpacked(session: Session, file: SourceFile): Promise<SourceFile> {
  if (!/\.gz$/i.test(file.path)) return file;
  const limit = Math.max(LIMITS.wholeFileBytes, (await stat(file.path)).size * LIMITS.gzipRatio);
  async function* withinLimit(blocks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    let size = 0;
    for await (const block of blocks) {
      size += block.length;
      if (size > limit) {
        const most = `${describeBytes(LIMITS.wholeFileBytes)} and ${LIMITS.gzipRatio} times its size`;
        throw new SluiceError("invalid", `${file.name} unpacks to over ${most}. If that is right, unpack it first.`);
      }
      yield block;
    }
  }
  const path = join(session.scratch, session.newName("unpacked"));
  const blocks = { highWaterMark: BLOCK_BYTES, chunkSize: BLOCK_BYTES };
  await pipeline(
    createReadStream(file.path, blocks),
    createGunzip(blocks),
    withinLimit,
    createWriteStream(path, blocks),
  );
  return { ...file, path };
}

export function lineTooLong(file: SourceFile, line: string): SluiceError {
  const limit = describeBytes(LIMITS.dataLineBytes);
  return new SluiceError("invalid", `${file.name}: ${line} is over ${limit} long. Is a quote there not closed?`);
}

/** DuckDB reports a long line, but drops in silence one that outgrows its buffer. Such a line cannot miss every probe. */
export async function refuseEndlessLine(file: SourceFile): Promise<void> {
  const handle = await open(file.path);
  async function isUnbroken(position: number, length: number): Promise<boolean> {
    const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, position);
    return bytesRead === length && !buffer.includes("\n") && !buffer.includes("\r");
  }
  try {
    const { size } = await handle.stat();
    for (let at = PROBE.every; at < size; at += PROBE.every)
      if ((await isUnbroken(at, PROBE.bytes)) && (await isUnbroken(at, LIMITS.dataLineBytes + 1)))
        throw lineTooLong(file, `the line at byte ${formatCount(at)}`);
  } finally {
    await handle.close();
  }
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

/** The last line that holds more than delimiters. */
export async function readLastLine(file: SourceFile, delimiter: string): Promise<string> {
  const start = Math.max(0, (await stat(file.path)).size - HEAD_BYTES);
  const lines = (await readAll(createReadStream(file.path, { start }))).split(/[\r\n]/);
  return lines.findLast((line) => line.replaceAll(delimiter, "").replaceAll('"', "").trim() !== "") ?? "";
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
