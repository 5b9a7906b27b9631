import { gunzipSync } from "node:zlib";
import { compressionsAlgorithms } from "@platformatic/kafka";
import { ZSTDDecoder } from "zstddec/stream";
import { STREAM_LIMITS } from "@/lib/model/limits";

const { none, snappy, lz4 } = compressionsAlgorithms;

const zstd = new ZSTDDecoder();
await zstd.init();

/** Java's producers and the broker cut Snappy into blocks after this header, which the client cannot read. */
const JAVA_SNAPPY = { magic: Buffer.from("\x82SNAPPY\0", "latin1"), headerBytes: 16 };

function unsnappy(bytes: Buffer): Buffer {
  if (!JAVA_SNAPPY.magic.equals(bytes.subarray(0, JAVA_SNAPPY.magic.length))) return snappy.decompressSync(bytes);
  const blocks: Buffer[] = [];
  for (let start = JAVA_SNAPPY.headerBytes; start < bytes.length; ) {
    const end = start + 4 + bytes.readUInt32BE(start);
    blocks.push(snappy.decompressSync(bytes.subarray(start + 4, end)));
    start = end;
  }
  return Buffer.concat(blocks);
}

/** The code of zlib's error for output past its limit. */
export const TOO_LARGE = "ERR_BUFFER_TOO_LARGE";

function unzstd(bytes: Buffer): Buffer {
  const blocks: Uint8Array[] = [];
  let size = 0;
  // Only the streaming call notices a frame that is cut short.
  for (const block of zstd.decodeStreaming([bytes])) {
    size += block.length;
    if (size > STREAM_LIMITS.batchBytes) throw Object.assign(new RangeError(), { code: TOO_LARGE });
    blocks.push(block);
  }
  return Buffer.concat(blocks);
}

/** By the codec's number. Snappy and LZ4 cannot pack tightly enough to need a limit. */
export const DECOMPRESS: ((bytes: Buffer) => Buffer)[] = [
  none.decompressSync,
  (bytes) => gunzipSync(bytes, { maxOutputLength: STREAM_LIMITS.batchBytes }),
  unsnappy,
  lz4.decompressSync,
  unzstd,
];
