import { compressionsAlgorithms } from "@platformatic/kafka";
import { ZSTDDecoder } from "zstddec/stream";

const { none, gzip, snappy, lz4 } = compressionsAlgorithms;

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

/** By the codec's number. */
export const DECOMPRESS: ((bytes: Buffer) => Buffer)[] = [
  none.decompressSync,
  gzip.decompressSync,
  unsnappy,
  lz4.decompressSync,
  // Only the streaming call notices a frame that is cut short.
  (bytes) => Buffer.concat([...zstd.decodeStreaming([bytes])]),
];
