import { DuckDBInstance } from "@duckdb/node-api";
import { quoteName } from "@/lib/engine/sql";
import { SluiceError } from "@/lib/model/errors";
import { describeBytes, LIMITS } from "@/lib/model/limits";

/** JSON's own numbers would lose a decimal's zeros, and have no NaN. */
function asJson(column: string, storage: string): string {
  if (/^(DECIMAL\([\d,]+\)|BLOB)$/.test(storage)) return `CAST(${column} AS VARCHAR)`;
  if (!/^(FLOAT|DOUBLE)$/.test(storage)) return column;
  return `CASE WHEN isnan(${column}) THEN 'NaN' ELSE replace(CAST(${column} AS VARCHAR), 'inf', 'Infinity') END`;
}

const TEXT_OR_NOT_FINITE = /"(?:[^"\\]|\\.)*"|NaN|-?Infinity/g;

/** DuckDB writes these bare inside a list or a struct. */
function quoteNotFinite(json: string): string {
  if (!/[[,:](NaN|-?Infinity)[,\]}]/.test(json)) return json;
  return json.replace(TEXT_OR_NOT_FINITE, (token) => (token.startsWith('"') ? token : `"${token}"`));
}

/** As JSON lines. With no rows it gives a CSV header, since an empty quarantine table is good news and no error. */
export async function readParquetRows(path: string): Promise<string> {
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
      if (size > LIMITS.wholeFileBytes) break;
      lines.push(quoteNotFinite(text));
    }
    if (size === 0) lines.push(columns.map(([name]) => quoteName(name)).join());
  } catch {
    // DuckDB's own message may quote a value.
    throw new SluiceError("invalid", "It is not a whole Parquet file. Was it cut off?");
  }
  if (size > LIMITS.wholeFileBytes)
    throw new SluiceError(
      "too_large",
      `As JSON, its rows are over the limit of ${describeBytes(LIMITS.wholeFileBytes)}. Send it in smaller pieces.`,
    );
  return lines.join("\n");
}
