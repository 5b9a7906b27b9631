import { readFile } from "node:fs/promises";
import { SluiceError } from "@/lib/model/errors";

/** A Parquet file's rows as JSON lines. Only the parser's child process calls it, so the server never loads DuckDB. */
export async function parquetAsJsonLines(path: string): Promise<string> {
  const { DuckDBInstance } = await import("@duckdb/node-api");
  const connection = await (await DuckDBInstance.create(":memory:")).connect();
  const lines = `${path}.jsonl`;
  try {
    await connection.run("COPY (FROM read_parquet($path)) TO $lines (FORMAT json)", { path, lines });
  } catch {
    // DuckDB's own message may quote a value.
    throw new SluiceError("invalid", "It is not a whole Parquet file. Was it cut off?");
  }
  return readFile(lines, "utf8");
}
