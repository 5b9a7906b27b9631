// The orders are being moved to a new job. Its copy agreed last week, and its latest version rounds amounts.
import type { DiffColumn, DiffSide, SentDiff } from "@/lib/model/diff/schema";
import { MASK } from "@/lib/model/masking";
import { DAY, HOUR, isoTime } from "@/lib/model/time";
import { ORDERS } from "./orders";

const ROWS = 1_284_310;

function side(table: string, engine: DiffSide["engine"], counts: Partial<DiffSide> = {}): DiffSide {
  const label = `${engine === "trino" ? "lake" : "warehouse"}:${table}`;
  const none = { only: 0, nullKeys: 0, duplicateKeys: 0, surplusRows: 0, unpaired: 0, unmatched: 0 };
  return { label, engine, table, where: null, rows: ROWS, onlyExamples: [], ...none, ...counts };
}

function column(name: string, type: string | null, found: Partial<DiffColumn> = {}): DiffColumn {
  const none = { mismatches: 0, nullInA: 0, nullInB: 0, tolerated: 0, largestGap: null, examples: [] };
  return { name, nameInB: null, typeA: type, typeB: type, change: null, tolerance: null, ...none, ...found };
}

function examples(...rows: [string, string | null, string | null][]): DiffColumn["examples"] {
  return rows.map(([key, a, b]) => ({ key: [key], a, b }));
}

export function sampleDiffs(now: number): SentDiff[] {
  const shared = {
    dataset: ORDERS,
    key: ["order_id"],
    leftOut: ["loaded_at"],
    cleared: ["order_id", "created_at", "amount", "currency"],
    notes: [],
  };
  const [id, createdAt] = [column("order_id", "bigint"), column("created_at", "timestamp with time zone")];
  const copy: SentDiff = {
    ...shared,
    id: "sample-copy",
    at: isoTime(now - 6 * DAY),
    seconds: 14.2,
    method: "streamed",
    a: side("sales.orders", "postgresql", { rows: 1_203_877 }),
    b: side("iceberg.sales.orders", "trino", { rows: 1_203_877 }),
    same: 1_203_877,
    changed: 0,
    columns: [id, createdAt, column("amount", "numeric(12,2)"), column("currency", "text"), column("email", "text")],
    duplicateExamples: [],
  };
  const rewrite: SentDiff = {
    ...shared,
    id: "sample-rewrite",
    at: isoTime(now - 3 * HOUR),
    seconds: 2.6,
    method: "pushdown",
    a: side("sales.orders", "postgresql", {
      only: 212,
      unpaired: 3,
      onlyExamples: ["100482", "101977", "104315", "108840", "113006"].map((key) => [key]),
    }),
    b: side("sales.orders_v2", "postgresql", {
      rows: ROWS - 212 + 3,
      duplicateKeys: 3,
      surplusRows: 3,
      unpaired: 6,
      unmatched: 3,
    }),
    same: ROWS - 212 - 3 - 18_903,
    changed: 18_903,
    columns: [
      id,
      { ...createdAt, tolerance: "±0.001 s", tolerated: 40_118 },
      column("amount", "numeric(12,2)", {
        typeB: "numeric(14,4)",
        change: "type",
        mismatches: 18_442,
        largestGap: "0.01",
        examples: examples(
          ["100031", "59.99", "60.0000"],
          ["100118", "12.35", "12.3400"],
          ["100164", "104.85", "104.8400"],
          ["100290", "7.15", "7.1400"],
          ["100377", "230.45", "230.4400"],
        ),
      }),
      column("currency", "text", {
        mismatches: 431,
        nullInB: 388,
        examples: examples(
          ["100907", "GBP", null],
          ["102264", "GBP", null],
          ["103518", "EUR", "EUR "],
          ["105731", "GBP", null],
          ["109052", "USD", "usd"],
        ),
      }),
      column("email", "text", {
        mismatches: 37,
        examples: examples(
          ...["117340", "152981", "208466", "231907", "274113"].map((key): [string, string, string] => [
            key,
            MASK,
            MASK,
          ]),
        ),
      }),
      column("channel", null, { typeB: "text", change: "onlyB" }),
    ],
    duplicateExamples: ["640112", "640113", "640114"].map((key) => ({ key: [key], a: 1, b: 2 })),
  };
  return [copy, rewrite];
}
