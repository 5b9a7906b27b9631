// What the commands are given. Everything grows with the rows.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { stringify } from "yaml";
import type { RunRecordInput } from "@/lib/model/run-record";
import { dayOf } from "@/lib/model/time";
import { runOf } from "../workload";

export const DATASET = "bench.orders";
const NIGHTS = 10;

const RULES = {
  dataset: DATASET,
  key: "id",
  columns: { id: "bigint", amount: "decimal(12,2)", currency: "text", ordered_at: "timestamp" },
  expectations: [{ name: "known_currency", column: "currency", allowed: ["EUR", "USD"], action: "quarantine" }],
};

export interface Inputs {
  csv: string;
  /** Quarantines one of the file's rows in 25. It has no target, so released rows wait for a pull. */
  fileContract: string;
  tableContract: string;
  /** Two versions of a contract, with a column for each 1,000 rows. */
  versions: [string, string];
  /** One for each 100 rows. */
  runs: RunRecordInput[];
}

function wideContract(columns: number, max: number): object {
  const named = Array.from({ length: columns }, (_, index) => [`amount_${index}`, { type: "bigint", min: 0, max }]);
  return { dataset: "bench.wide", source: { path: "orders.csv" }, columns: Object.fromEntries(named) };
}

async function fillTable(url: string, rows: number): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(`DROP TABLE IF EXISTS orders; CREATE UNLOGGED TABLE orders AS
    SELECT id::bigint, (id % 9973 / 100.0)::numeric(12,2) AS amount, 'EUR' AS currency, now() AS ordered_at
    FROM generate_series(1, ${rows}) id; ANALYZE orders`);
  await client.end();
}

/** The table is made in the PostgreSQL at `url`. */
export async function makeInputs(folder: string, url: string, rows: number): Promise<Inputs> {
  function write(name: string, content: string | object): string {
    writeFileSync(join(folder, name), typeof content === "string" ? content : stringify(content));
    return join(folder, name);
  }
  const lines = Array.from({ length: rows }, (_, id) => {
    const at = new Date(1_790_000_000_000 + id * 1000).toISOString();
    return `${id},${(id % 9973) / 100},${id % 25 ? "EUR" : "eur"},${at}\n`;
  });
  await fillTable(url, rows);
  const lastNight = dayOf(Date.now()) - 1;
  return {
    csv: write("orders.csv", `${Object.keys(RULES.columns)}\n${lines.join("")}`),
    fileContract: write("file.yml", { ...RULES, source: { path: "orders.csv" } }),
    tableContract: write("table.yml", { ...RULES, mode: "load", source: { connection: "bench", table: "orders" } }),
    versions: [write("old.yml", wideContract(rows / 1000, 10)), write("new.yml", wideContract(rows / 1000, 20))],
    runs: Array.from({ length: rows / 100 }, (_, index) =>
      runOf(Math.floor(index / NIGHTS), lastNight - NIGHTS + (index % NIGHTS), false),
    ),
  };
}
