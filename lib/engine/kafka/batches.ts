// A partition's record batches: which of them count, and their records, decompressed.
import { SluiceError } from "@/lib/model/errors";
import { describeBytes, STREAM_LIMITS } from "@/lib/model/limits";
import { DECOMPRESS, TOO_LARGE } from "./codecs";
import type { Fetched } from "./fetch";

/** Where each field of a batch's header is. */
const AT = {
  length: 8,
  magic: 16,
  attributes: 21,
  lastDelta: 23,
  time: 27,
  maxTime: 35,
  producer: 43,
  count: 57,
  records: 61,
};
const FLAG = { codec: 0b111, appendTime: 0b1000, transactional: 0b1_0000, control: 0b10_0000 };

export interface RecordBatch {
  offset: number;
  /** The offset after its last, whether or not compaction has left that one. */
  end: number;
  /** What its records' own times are added to. Null if the broker's time stands for all of them. */
  firstTime: number | null;
  maxTime: number;
  /** 0 for a transaction's marker, and for one that was aborted. */
  count: number;
  records: Buffer;
  /** Its records are still where they were fetched to, after those of the batch before. */
  isInPlace: boolean;
  /** Its size as it was fetched. */
  bytes: number;
}

function decompress(batch: Buffer, place: string): Buffer {
  const codec = DECOMPRESS[batch.readInt16BE(AT.attributes) & FLAG.codec];
  try {
    if (codec) return codec(batch.subarray(AT.records));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === TOO_LARGE)
      throw new SluiceError(
        "invalid",
        `The batch at ${place} unpacks to over ${describeBytes(STREAM_LIMITS.batchBytes)}.`,
      );
    throw new SluiceError("invalid", `The batch at ${place} is corrupt, and cannot be decompressed.`);
  }
  throw new SluiceError("invalid", `The batch at ${place} has a compression that Sluice does not know.`);
}

export function* batchesIn({ partition, records, aborted }: Fetched): Iterable<RecordBatch> {
  const toAbort = aborted.toSorted((a, b) => b.from - a.from);
  const aborting = new Set<bigint>();
  for (let start = 0; start + AT.magic < records.length; ) {
    const bytes = AT.length + 4 + records.readInt32BE(start + AT.length);
    if (start + bytes > records.length) return;
    const batch = records.subarray(start, start + bytes);
    start += bytes;
    const offset = Number(batch.readBigInt64BE(0));
    const place = `offset ${offset} of partition ${partition}`;
    if (batch[AT.magic] !== 2)
      throw new SluiceError("invalid", `The messages at ${place} are in a format from before Kafka 0.11.`);
    const end = offset + batch.readInt32BE(AT.lastDelta) + 1;
    const [attributes, producer] = [batch.readInt16BE(AT.attributes), batch.readBigInt64BE(AT.producer)];
    // An aborted transaction lasts from its first offset to its producer's next marker.
    while ((toAbort.at(-1)?.from ?? Infinity) < end) aborting.add(toAbort.pop()?.producer as bigint);
    if (attributes & FLAG.control) aborting.delete(producer);
    const isVoid = attributes & FLAG.control || (attributes & FLAG.transactional && aborting.has(producer));
    const count = isVoid ? 0 : batch.readInt32BE(AT.count);
    yield {
      ...{ offset, end, count, bytes },
      firstTime: attributes & FLAG.appendTime ? null : Number(batch.readBigInt64BE(AT.time)),
      maxTime: Number(batch.readBigInt64BE(AT.maxTime)),
      isInPlace: count === 0 || (attributes & FLAG.codec) === 0,
      records: count === 0 ? batch.subarray(0, 0) : decompress(batch, place),
    };
  }
}
