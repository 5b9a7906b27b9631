// Contracts for a topic, and windows made of plain values.
import { createRecordsBatch } from "@platformatic/kafka";
import { stringify as toYaml } from "yaml";
import { batchesIn } from "@/lib/engine/kafka/batches";
import { stretchOf } from "@/lib/engine/kafka/stretch";

export const dataset = "shop.clicks";

export const contractText = ({ source = {}, ...rest } = {}) =>
  toYaml({
    dataset,
    source: { connection: "events", topic: "clicks", ...source },
    columns: { id: { type: "bigint", required: true }, page: "text" },
    ...rest,
  });

/** Text and bytes are sent as they are, null is a tombstone, and anything else is written as JSON. */
export const bytesOf = (value) =>
  value === null || Buffer.isBuffer(value)
    ? value
    : Buffer.from(typeof value === "string" ? value : JSON.stringify(value));

/** As Kafka would hand them out, from offset 0. */
export function stretchWith(values, partition = 0) {
  const records = createRecordsBatch(values.map((value) => ({ topic: "", value: bytesOf(value) }))).buffer;
  return stretchOf({ partition, from: 0, to: values.length }, [
    ...batchesIn({ partition, end: 0, aborted: [], records }),
  ]);
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
