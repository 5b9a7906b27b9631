// The benchmark's messages and contracts.

import { type Admin, type Connection, produceV9, Writer } from "@platformatic/kafka";
import { stringify } from "yaml";
import { sumBy } from "@/lib/model/collections";

export const PARTITIONS = 4;
/** About the 16 KiB that Java's producer sends at a time. */
const BATCH_MESSAGES = 80;
const DIFFERENT_BATCHES = 1250;
const IN_FLIGHT = 5;

/** One in a thousand has no customer, and is quarantined. */
export function orderOf(index: number, at: number): Buffer {
  const order = {
    order_id: 1_000_000_000 + index,
    customer_id: index % 1000 === 999 ? null : (index * 7919) % 100_000,
    order_ts: new Date(at).toISOString(),
    amount: ((index * 31) % 50_000) / 100,
    currency: ["EUR", "USD", "GBP"][index % 3],
    email: `user${(index * 7) % 90_000}@example.com`,
    status: ["placed", "paid"][index % 2],
    quantity: 1 + (index % 9),
    country: ["DE", "FR", "US", "GB", "NL"][index % 5],
    sku: `SKU-${10_000 + (index % 5000)}`,
  };
  return Buffer.from(JSON.stringify(order));
}

/** Batches are encoded once and sent many times, since the client's producer would take minutes. Gives the messages' bytes. */
export async function fillTopic(admin: Admin, topic: string, messages: number): Promise<number> {
  const [socket] = (await admin.connectToBrokers()).values();
  const batches = Array.from({ length: DIFFERENT_BATCHES }, (_, batch) => {
    const records = Array.from({ length: BATCH_MESSAGES }, (_, position) => {
      const index = batch * BATCH_MESSAGES + position;
      return { topic, partition: batch % PARTITIONS, value: orderOf(index, Date.now() - index) };
    });
    const bytes = sumBy(records, ({ value }) => value.length);
    return { bytes, request: produceV9.createRequest(1, 30_000, records).buffer };
  });
  let [sent, bytes] = [0, 0];
  async function sendOn(connection: Connection): Promise<void> {
    while (sent < messages / BATCH_MESSAGES) {
      const batch = batches[sent++ % DIFFERENT_BATCHES] as (typeof batches)[number];
      bytes += batch.bytes;
      const request = (): Writer => Writer.create().append(batch.request);
      await new Promise((resolve, reject) =>
        connection.send(produceV9.api.key, 9, request, produceV9.parseResponse, true, true, (error) =>
          error ? reject(error) : resolve(null),
        ),
      );
    }
  }
  await Promise.all(Array.from({ length: IN_FLIGHT }, () => sendOn(socket as Connection)));
  return bytes;
}

const COLUMNS = {
  ...{ order_id: "bigint", customer_id: "bigint", order_ts: "timestamp", amount: "decimal(12,2)", currency: "text" },
  ...{ email: "text", status: "text", quantity: "integer", country: "text", sku: "text" },
};

const RULES = [
  { column: "customer_id", required: true, action: "quarantine" },
  ...["order_id", "order_ts", "amount", "currency", "email", "sku"].map((column) => ({ column, required: true })),
  { column: "currency", allowed: ["EUR", "USD", "GBP"] },
  { column: "status", allowed: ["placed", "paid", "shipped"] },
  { column: "country", minLength: 2, maxLength: 2 },
  { column: "amount", min: 0, max: 10_000 },
  { column: "quantity", min: 1, max: 100 },
  { column: "order_id", min: 1 },
  { column: "sku", pattern: "SKU-\\d{5}" },
  { column: "email", maxLength: 254 },
  { condition: "email LIKE '%@%'", action: "drop" },
  { condition: "amount / quantity < 450" },
  { condition: "country <> 'US' OR currency <> 'JPY'" },
  { condition: "order_ts > TIMESTAMPTZ '2020-01-01'" },
  { condition: "status <> 'paid' OR amount >= 0", action: "fail" },
];

export interface Shape {
  rules: number;
  /** Only the field of the first rule is declared, and so read. */
  isNarrow?: boolean;
  source?: object;
}

export function contractOf(dataset: string, topic: string, { rules, isNarrow, source }: Shape): string {
  return stringify({
    dataset,
    source: { connection: "bench", topic, eventTime: isNarrow ? undefined : "order_ts", ...source },
    columns: isNarrow ? { customer_id: COLUMNS.customer_id } : COLUMNS,
    expectations: RULES.slice(0, rules).map((rule, index) => ({ name: `rule_${index + 1}`, ...rule })),
  });
}
