import { hash } from "node:crypto";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { quoteText } from "@/lib/engine/sql";
import type { Case } from "./cases";
import { tableOf } from "./tables";

export const CACHE = resolve(".cache/bench/checks");

async function firstValue(sql: string): Promise<unknown> {
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  try {
    return (await connection.runAndReadAll(sql)).getRows()[0]?.[0];
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

export async function countRows(parquet: string): Promise<number> {
  return Number(await firstValue(`SELECT count(*) FROM read_parquet(${quoteText(parquet)})`));
}

/** Made once, and named after the SQL that made it. */
export async function dataFile(subject: Case): Promise<string> {
  const { rows, format } = subject;
  const columns = tableOf(subject).map(({ name, type, sql }) => `(${sql})::${type} AS ${name}`);
  const select = `SELECT ${columns.join(", ")} FROM range(${rows}) numbers(i)`;
  const file = join(CACHE, "data", `${rows}-${hash("sha1", select, "hex").slice(0, 8)}.${format}`);
  if (!existsSync(file)) {
    console.error("  Making the data…");
    mkdirSync(join(CACHE, "data"), { recursive: true });
    await firstValue(`COPY (${select}) TO ${quoteText(`${file}.unfinished`)} (FORMAT ${format})`);
    renameSync(`${file}.unfinished`, file);
  }
  return file;
}
