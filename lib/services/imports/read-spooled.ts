// For the parser's child process: an upload that is on disk, and may be larger than memory.

import { closeSync, createReadStream, createWriteStream, openSync, readFileSync, readSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { type JsonDocument, readDocument } from "@/lib/importers/documents";
import type { ImportContext } from "@/lib/importers/format";
import { noteUnusedHints } from "@/lib/importers/hints";
import { LIMITS } from "@/lib/model/limits";
import type { ParsedInput } from "@/lib/model/report";
import { decodeText, explainGzip } from "@/lib/platform/body";
import { parquetAsJsonLines } from "./parquet";
import { type InputKind, isGzip, isParquet, READERS } from "./read-input";
import { BLOCK_BYTES, formatOfLines, limitOf, tooLarge } from "./upload-limit";

const LINE_FEED = 0x0a;

function* blocksOf(path: string): Generator<Buffer, undefined> {
  const file = openSync(path, "r");
  try {
    for (;;) {
      const block = Buffer.allocUnsafe(BLOCK_BYTES);
      const length = readSync(file, block);
      if (length === 0) return;
      yield block.subarray(0, length);
    }
  } finally {
    closeSync(file);
  }
}

function headOf(path: string): Buffer {
  const [head = Buffer.alloc(0)] = blocksOf(path);
  return head;
}

function* linesOf(path: string): Generator<string> {
  let held: Buffer[] = [];
  for (const block of blocksOf(path)) {
    const end = block.lastIndexOf(LINE_FEED);
    if (end < 0) {
      if ((held.push(block) - 1) * BLOCK_BYTES > LIMITS.uploadLineBytes)
        throw tooLarge("One line is", LIMITS.uploadLineBytes);
      continue;
    }
    yield* decodeText(Buffer.concat([...held, block.subarray(0, end)])).split("\n");
    held = [block.subarray(end + 1)];
  }
  yield decodeText(Buffer.concat(held));
}

function* documentsOf(path: string): Generator<JsonDocument> {
  let number = 0;
  for (const line of linesOf(path)) {
    number += 1;
    const body = line.trimStart();
    if (body !== "") yield readDocument(body, number);
  }
}

/** Gives the path of the unpacked file. */
async function gunzip(kind: InputKind, path: string, context: ImportContext): Promise<string> {
  async function* withinLimit(blocks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    let size = 0;
    let limit: number | undefined;
    for await (const block of blocks) {
      limit ??= limitOf(kind, block, context.hints);
      size += block.length;
      if (size > limit) throw tooLarge("It unpacks to", limit);
      yield block;
    }
  }
  const unpacked = `${path}.unpacked`;
  const packed = createReadStream(path, { highWaterMark: BLOCK_BYTES });
  await pipeline(packed, createGunzip({ chunkSize: BLOCK_BYTES }), withinLimit, createWriteStream(unpacked)).catch(
    explainGzip,
  );
  return unpacked;
}

export async function readSpooled(kind: InputKind, sent: string, context: ImportContext): Promise<ParsedInput> {
  const path = isGzip(headOf(sent)) ? await gunzip(kind, sent, context) : sent;
  const head = headOf(path);
  const format = formatOfLines(kind, head, context.hints);
  if (format?.readLines) {
    const parsed = format.readLines(documentsOf(path), context);
    return { ...parsed, notes: [...parsed.notes, ...noteUnusedHints(context.hints, format.hints)] };
  }
  if (isParquet(head)) return READERS[kind](await parquetAsJsonLines(path), context);
  return READERS[kind](decodeText(readFileSync(path)), context);
}
