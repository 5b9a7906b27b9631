// `bare.ts BROKER TOPIC MESSAGES stream|fetch`: counts a topic's messages with the client alone, and prints how long that took.
import { randomUUID } from "node:crypto";
import { Consumer } from "@platformatic/kafka";

/** It took the least CPU time of 64 KiB, 256 KiB and 1 MiB. */
const FETCH_BYTES = 256 * 1024;

const [broker = "", topic = "", expected = "", way] = process.argv.slice(2);
const consumer = new Consumer({
  clientId: "bare",
  groupId: randomUUID(),
  bootstrapBrokers: [broker],
  maxBytes: FETCH_BYTES,
  maxWaitTime: 10,
});
let count = 0;

async function countByStream(): Promise<void> {
  const stream = await consumer.consume({ topics: [topic], mode: "earliest", autocommit: false });
  await new Promise((resolve) => stream.on("data", () => ++count === Number(expected) && resolve(null)));
}

/** Below the client's stream, with no group and no message objects, and with a request in flight for each partition. */
async function countByFetch(): Promise<void> {
  const { id = "", partitions = [] } = (await consumer.metadata({ topics: [topic] })).topics.get(topic) ?? {};
  const counting = partitions.map(async ({ leader }, partition) => {
    for (let fetchOffset = 0n, end = 1n; fetchOffset < end; ) {
      const wanted = {
        partition,
        fetchOffset,
        partitionMaxBytes: FETCH_BYTES,
        currentLeaderEpoch: -1,
        lastFetchedEpoch: -1,
      };
      const { responses } = await consumer.fetch({ node: leader, topics: [{ topicId: id, partitions: [wanted] }] });
      const { records = [], highWatermark = 0n } = responses[0]?.partitions[0] ?? {};
      for (const batch of records) {
        count += batch.records.length;
        fetchOffset = batch.firstOffset + BigInt(batch.lastOffsetDelta + 1);
      }
      end = highWatermark;
    }
  });
  await Promise.all(counting);
}

const started = performance.now();
await (way === "stream" ? countByStream() : countByFetch());
console.log(JSON.stringify({ count, ms: performance.now() - started }));
process.exit();
