// Reading a partition, from record batches made here.

import { gzipSync } from "node:zlib";
import { createRecordsBatch } from "@platformatic/kafka";
import { expect, test } from "vitest";
import { DECOMPRESS, TOO_LARGE } from "@/lib/engine/kafka/codecs";
import { TopicReader } from "@/lib/engine/kafka/reader";
import { bytesIn, messagesIn } from "@/lib/engine/kafka/stretch";
import { bytesOf, times } from "../support/streams";

/** A topic of one partition, which answers as a broker does. Each of `batches` is a list of messages. */
function topicOf(batches, compression = "none") {
  const encoded = new Map();
  let end = 0;
  const log = batches.map((values) => {
    if (!encoded.has(values)) {
      const records = values.map((value) => ({ topic: "", value: bytesOf(value) }));
      encoded.set(values, createRecordsBatch(records, { compression }).buffer);
    }
    const bytes = Buffer.from(encoded.get(values));
    bytes.writeBigInt64BE(BigInt(end));
    end += values.length;
    return { end, bytes };
  });
  const all = Buffer.concat(log.map(({ bytes }) => bytes));
  log.reduce((position, batch) => Object.assign(batch, { position }).position + batch.bytes.length, 0);
  const topic = { name: "clicks", id: "t", leaders: [0], extents: [{ partition: 0, first: 0, end }] };
  const cluster = {
    fetched: 0,
    survey: async () => topic,
    async fetch(_topic, [{ offset, bytes }]) {
      const first = log.find((batch) => batch.end > offset);
      if (!first) return [];
      const records = all.subarray(first.position, first.position + Math.max(bytes, first.bytes.length));
      cluster.fetched += records.length;
      return [{ partition: 0, end, aborted: [], records }];
    },
  };
  return { cluster, topic, end, size: all.length };
}

const gather = (reader) =>
  reader.gather({ until: Date.now() + 60_000, signal: new AbortController().signal, stopsWhenCaughtUp: true });

test("a sample favours no producer for the size of its batches", async () => {
  const [good, bad] = [times(50, () => "good"), ["bad"]];
  const { cluster, topic, end, size } = topicOf(times(20_000, () => [good, ...times(10, () => bad)]).flat());
  const reader = new TopicReader(cluster, topic, 0.01);
  reader.cursors.set(0, 0);
  const stretches = [];
  // A little at a time, as on a live topic.
  for (let arrived = 3000; arrived <= end; arrived += 3000) {
    topic.extents[0].end = arrived;
    stretches.push(...(await gather(reader)).stretches);
  }
  const lines = stretches.flatMap(({ text, starts }) => text.toString("utf8", starts[0], starts.at(-1)).split("\n"));
  expect(lines.filter((line) => line === "bad").length / messagesIn(stretches)).toBeCloseTo(1 / 6, 1);
  expect(messagesIn(stretches) / end).toBeCloseTo(0.01, 2);
  expect(cluster.fetched / size).toBeLessThan(0.05);
});

test.each([
  ["gzip", 1, Buffer.concat(Array(300).fill(gzipSync(Buffer.alloc(2 ** 20))))],
  // A frame of blocks that each repeat one byte 128 KiB times.
  ["zstd", 4, Buffer.from(`28b52ffd0058${"02001000".repeat(2400)}03001000`, "hex")],
])("a %s batch stops being unpacked at the limit", (_, codec, bomb) => {
  expect(() => DECOMPRESS[codec](bomb)).toThrow(expect.objectContaining({ code: TOO_LARGE }));
});

test("messages that compress very well make no larger a window", async () => {
  const batch = ["x".repeat(1_000_000)];
  const { cluster, topic } = topicOf(
    times(120, () => batch),
    "gzip",
  );
  const reader = new TopicReader(cluster, topic, undefined);
  reader.cursors.set(0, 0);
  const { stretches } = await gather(reader);
  expect(stretches.reduce((sum, each) => sum + bytesIn(each), 0)).toBeLessThan(52 * 1024 * 1024);
  expect(reader.cursors.get(0)).toBe(messagesIn(stretches));
});
