// The client writes the request, but its reading of the answer is not used: that makes several objects of every
// message, lets aborted transactions through, and has no zstd on Node 20.
import { type Connection, fetchV12, fetchV13, ProtocolError, type Reader } from "@platformatic/kafka";

export const READ_COMMITTED = 1;
/** Best first. 13 names a topic by its id, so offsets cannot be taken for those of a topic made again. */
export const FETCH_VERSIONS = [13, 12];

const FETCH_API = 1;
const RESPONSE_BYTES = 8 * 1024 * 1024;
/** The next survey sorts these out: the offset is gone, or the partition has moved or been deleted. */
const OUTDATED = /OFFSET_OUT_OF_RANGE|LEADER|UNKNOWN_TOPIC|INCONSISTENT_TOPIC_ID|REPLICA_NOT_AVAILABLE/;

export interface Wanted {
  partition: number;
  offset: number;
  /** The first batch of a request's first partition comes whole, even if it is larger. */
  bytes: number;
}

export interface Fetched {
  partition: number;
  /** The offset after the last committed message. */
  end: number;
  aborted: { producer: bigint; from: number }[];
  /** Record batches. The last may be cut short. */
  records: Buffer;
}

function skipTags(reader: Reader): void {
  for (let tags = reader.readUnsignedVarInt(); tags > 0; tags--) {
    reader.readUnsignedVarInt();
    reader.skip(reader.readUnsignedVarInt());
  }
}

function readList<Item>(reader: Reader, readItem: () => Item): Item[] {
  return Array.from({ length: Math.max(0, reader.readUnsignedVarInt() - 1) }, () => {
    const item = readItem();
    skipTags(reader);
    return item;
  });
}

function readPartition(reader: Reader): Fetched[] {
  const [partition, errorCode] = [reader.readInt32(), reader.readInt16()];
  const [_highWatermark, end, _logStart] = [reader.readInt64(), Number(reader.readInt64()), reader.readInt64()];
  const aborted = readList(reader, () => ({ producer: reader.readInt64(), from: Number(reader.readInt64()) }));
  const [_preferredReplica, records] = [reader.readInt32(), reader.readBytes()];
  if (errorCode === 0) return [{ partition, end, aborted, records }];
  const error = new ProtocolError(errorCode);
  if (OUTDATED.test(error.apiId)) return [];
  throw error;
}

function readResponse(_correlation: number, _api: number, version: number, reader: Reader): Fetched[] {
  const [_throttleMs, errorCode, _session] = [reader.readInt32(), reader.readInt16(), reader.readInt32()];
  if (errorCode !== 0) throw new ProtocolError(errorCode);
  return readList(reader, () => {
    const _topic = version === 12 ? reader.readString() : reader.readUUID();
    return readList(reader, () => readPartition(reader));
  }).flat(2);
}

export function fetchFrom(
  connection: Connection,
  bestVersion: number,
  topic: { name: string; id: string | undefined },
  wanted: Wanted[],
): Promise<Fetched[]> {
  const [version, { createRequest }, topicId] =
    bestVersion > 12 && topic.id ? [13, fetchV13, topic.id] : [12, fetchV12, topic.name];
  const partitions = wanted.map(({ partition, offset, bytes }) => {
    return {
      partition,
      fetchOffset: BigInt(offset),
      partitionMaxBytes: bytes,
      currentLeaderEpoch: -1,
      lastFetchedEpoch: -1,
    };
  });
  // No waiting, and no fetch session.
  const request = (): ReturnType<typeof createRequest> =>
    createRequest(0, 0, RESPONSE_BYTES, READ_COMMITTED, 0, -1, [{ topicId, partitions }], [], "");
  return new Promise((resolve, reject) =>
    connection.send(FETCH_API, version, request, readResponse, true, true, (error, fetched) =>
      error ? reject(error) : resolve(fetched as Fetched[]),
    ),
  );
}
