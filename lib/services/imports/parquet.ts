import { quoteName } from "@/lib/engine/sql";
import { SluiceError } from "@/lib/model/errors";
import { describeBytes, LIMITS } from "@/lib/model/limits";

/** JSON's own numbers would lose a decimal's zeros, and have no NaN. */
function asJson(column: string, storage: string): string {
  if (/^(DECIMAL\([\d,]+\)|BLOB)$/.test(storage)) return `CAST(${column} AS VARCHAR)`;
  if (!/^(FLOAT|DOUBLE)$/.test(storage)) return column;
  return `CASE WHEN isnan(${column}) THEN 'NaN' ELSE replace(CAST(${column} AS VARCHAR), 'inf', 'Infinity') END`;
}

/** A Parquet file's rows as JSON lines. Only the parser's child process calls it, so the server never loads DuckDB. */
export async function parquetAsJsonLines(path: string): Promise<string> {
  const { DuckDBInstance } = await import("@duckdb/node-api");
  const settings = { autoinstall_known_extensions: "false", temp_directory: `${path}.spill` };
  const connection = await (await DuckDBInstance.create(":memory:", settings)).connect();
  const lines: string[] = [];
  let size = 0;
  try {
    await connection.run("SET TimeZone = 'UTC'");
    const file = "read_parquet($path, hive_partitioning = false)";
    const columns = (await connection.runAndReadAll(`DESCRIBE FROM ${file}`, { path })).getRowsJS() as [
      string,
      string,
    ][];
    const fields = columns.map(([name, storage]) => `${quoteName(name)} := ${asJson(quoteName(name), storage)}`);
    const result = await connection.stream(
      `SELECT CAST(to_json(struct_pack(${fields.join(", ")})) AS VARCHAR) FROM ${file}`,
      { path },
    );
    for await (const chunk of result) {
      const text = chunk.getColumnValues(0).join("\n");
      size += text.length;
      if (size > LIMITS.uploadBytes) break;
      lines.push(text);
    }
  } catch {
    // DuckDB's own message may quote a value.
    throw new SluiceError("invalid", "It is not a whole Parquet file. Was it cut off?");
  }
  if (size > LIMITS.uploadBytes)
    throw new SluiceError(
      "too_large",
      `As JSON, its rows are over the limit of ${describeBytes(LIMITS.uploadBytes)}. Send it in smaller pieces.`,
    );
  if (lines.length === 0) throw new SluiceError("invalid", "It has no rows.");
  return lines.join("\n");
}
