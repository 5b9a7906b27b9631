// A backup is gzipped JSON lines: a header, then for each table a heading and a list for each row, then an end mark.
import { createReadStream } from "node:fs";
import { pipeline, type Writable } from "node:stream";
import { pipeline as pipe } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { SluiceError } from "@/lib/model/errors";

export const FORMAT = { format: "sluice-backup", version: 1 } as const;
const OPENING = `{"format":"${FORMAT.format}",`;
const END = `{"end":true}`;
const CHUNK_BYTES = 2 ** 19;

export interface Header {
  version: number;
  /** The version of Sluice that took it. */
  sluice: string;
  /** The last one that the store had had. */
  migration: string;
  takenAt: string;
  /** Opens the sealed values among its rows. */
  secretKey: string | null;
}

export interface Heading {
  table: string;
  columns: string[];
  /** The last id given out, which may be a deleted row's. */
  lastId: number | null;
}

/** A table's heading, or some of its rows as whole lines. */
export type Piece = Heading | string;

export async function writePieces(
  header: Omit<Header, "version">,
  pieces: AsyncIterable<Piece | Buffer>,
  into: Writable,
): Promise<void> {
  async function* lines(): AsyncIterable<string | Buffer> {
    yield `${JSON.stringify({ ...FORMAT, ...header })}\n`;
    for await (const piece of pieces)
      yield typeof piece === "string" || Buffer.isBuffer(piece) ? piece : `${JSON.stringify(piece)}\n`;
    yield `${END}\n`;
  }
  // Higher levels take several times as long, for a file that is a quarter smaller.
  await pipe(lines, createGzip({ level: 1, chunkSize: CHUNK_BYTES }), into);
}

export function damaged(path: string, how: string): SluiceError {
  return new SluiceError("invalid", `${path} is damaged: ${how}. Use another backup.`);
}

/** Text that ends with a line's end. Gzip's checksum finds any changed byte, by the end at the latest. */
async function* wholeLines(path: string): AsyncGenerator<string> {
  const text = pipeline(createReadStream(path), createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined);
  const notABackup = new SluiceError("invalid", `${path} is not a Sluice backup.`);
  let rest: string | undefined;
  try {
    for await (const chunk of text.setEncoding("utf8") as AsyncIterable<string>) {
      if (rest === undefined && !OPENING.startsWith(chunk.slice(0, OPENING.length))) throw notABackup;
      const end = chunk.lastIndexOf("\n") + 1;
      if (end > 0) yield (rest ?? "") + chunk.slice(0, end);
      rest = (end > 0 ? "" : (rest ?? "")) + chunk.slice(end);
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code?.startsWith("Z_")) throw error;
    if (message === "incorrect header check" && rest === undefined) throw notABackup;
    throw damaged(path, code === "Z_BUF_ERROR" ? "it is cut off" : "its content has changed");
  }
}

function parseMark<Mark>(path: string, line: string): Mark {
  try {
    return JSON.parse(line);
  } catch {
    throw damaged(path, "its content has changed");
  }
}

export async function readHeader(path: string): Promise<Header> {
  for await (const text of wholeLines(path)) return parseMark(path, text.slice(0, text.indexOf("\n")));
  throw damaged(path, "it is cut off");
}

/** All that follows the header. It throws unless the file is whole. */
export async function* readPieces(path: string): AsyncGenerator<Piece> {
  let last = "";
  for await (const text of wholeLines(path)) {
    for (let start = 0, end = 0; start < text.length; start = end) {
      const isMark = text[start] === "{";
      end = text.indexOf(isMark ? "\n" : "\n{", start) + 1 || text.length;
      last = text.slice(start, end);
      if (!isMark) yield last;
      else if (!last.startsWith(OPENING) && !last.startsWith(END)) yield parseMark<Heading>(path, last);
    }
  }
  if (!last.startsWith(END)) throw damaged(path, "it is cut off");
}

/** Some rows' lines as the text of one JSON list. */
export function asJsonList(lines: string): string {
  return `[${lines.slice(0, -1).replaceAll("\n", ",")}]`;
}
