// Takes in an upload's bytes: a small one in memory, and one that is or may unpack to be large on disk.
import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { tryLater } from "@/lib/model/errors";
import type { ImportHints } from "@/lib/model/import-hints";
import { LIMITS } from "@/lib/model/limits";
import { bodyChunks, statedBytes } from "@/lib/platform/body";
import { holdBody, releaseBody } from "@/lib/platform/body-budget";
import { scratchRoot } from "@/lib/platform/scratch";
import { INPUT_FILE } from "./parse-apart";
import { type InputKind, isGzip, isParquet } from "./read-input";
import { BLOCK_BYTES, limitOf, tooLarge } from "./upload-limit";

export type Spooled = { bytes: Buffer } | { folder: string };

const WAIT_SECONDS = 5;

let largeUploads = 0;

/** All of a small body, or enough of another to show that it is large. */
async function readHead(request: Request, chunks: AsyncIterator<Uint8Array>): Promise<Buffer> {
  holdBody(request, Math.min(statedBytes(request), LIMITS.inlineParseBytes));
  const held: Uint8Array[] = [];
  for (let size = 0; size <= LIMITS.inlineParseBytes; ) {
    const { done, value } = await chunks.next();
    if (done) break;
    held.push(value);
    size += value.length;
    holdBody(request, Math.min(size, LIMITS.inlineParseBytes));
  }
  return Buffer.concat(held);
}

/** What is on disk is removed when `use` ends. */
export async function withSpooled<Result>(
  request: Request,
  kind: InputKind,
  hints: ImportHints,
  use: (spooled: Spooled) => Promise<Result>,
): Promise<Result> {
  const chunks = bodyChunks(request, kind === "file" ? LIMITS.uploadBytes : LIMITS.requestBytes);
  let head = await readHead(request, chunks);
  if (head.length <= LIMITS.inlineParseBytes && !isGzip(head) && !isParquet(head)) return use({ bytes: head });

  const limit = isGzip(head) ? LIMITS.uploadBytes : limitOf(kind, head, hints);
  if (statedBytes(request) > limit) throw tooLarge("It is", limit);
  async function* withinLimit(): AsyncIterable<Uint8Array> {
    let size = head.length;
    yield head;
    head = Buffer.alloc(0);
    releaseBody(request);
    for await (const chunk of chunks) {
      size += chunk.length;
      if (size > limit) throw tooLarge("It is", limit);
      yield chunk;
    }
  }
  if (largeUploads >= LIMITS.largeUploads)
    throw tryLater(`The server is at its limit of ${LIMITS.largeUploads} large uploads at once.`, WAIT_SECONDS);
  const folder = join(scratchRoot(), randomUUID());
  largeUploads++;
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await pipeline(withinLimit, createWriteStream(join(folder, INPUT_FILE), { highWaterMark: BLOCK_BYTES }));
    return await use({ folder });
  } finally {
    largeUploads--;
    await rm(folder, { recursive: true, force: true });
  }
}
