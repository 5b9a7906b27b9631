import { type DuckDBConnection, DuckDBInstance, type DuckDBType, DuckDBTypeId } from "@duckdb/node-api";
import { quoteName } from "@/lib/engine/sql";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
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

const FILE = "read_parquet($path, hive_partitioning = false)";

/** SQL for the least that a value takes as JSON. */
function leastBytes(value: string, type: DuckDBType): string {
  const ofItems = (list: string, item: DuckDBType): string =>
    `coalesce(list_sum(list_transform(${list}, lambda item: ${leastBytes("item", item)})), 0)`;
  switch (type.typeId) {
    case DuckDBTypeId.VARCHAR:
      return `coalesce(strlen(${value}), 0)`;
    case DuckDBTypeId.BLOB:
      return `coalesce(octet_length(${value}), 0)`;
    case DuckDBTypeId.LIST:
      return ofItems(value, type.valueType);
    case DuckDBTypeId.MAP:
      return `${ofItems(`map_keys(${value})`, type.keyType)} + ${ofItems(`map_values(${value})`, type.valueType)}`;
    case DuckDBTypeId.STRUCT:
      return type.entryTypes
        .map((entry, index) => leastBytes(`struct_extract_at(${value}, ${index + 1})`, entry))
        .join(" + ");
    default:
      return "1";
  }
}

/** A dictionary lets a kilobyte stand for gigabytes in one chunk of rows, outside the heap that is limited. */
async function isSurelyTooLarge(connection: DuckDBConnection, path: string): Promise<boolean> {
  async function passesLimit(bytes: string, from: string): Promise<boolean> {
    const sum = await connection.runAndReadAll(`SELECT sum(${bytes}) > ${LIMITS.wholeFileBytes} FROM ${from}`, {
      path,
    });
    return sum.value(0, 0) === true;
  }
  const shape = await connection.run(`FROM ${FILE} LIMIT 0`, { path });
  const cells = shape.columnTypes().map((type, index) => leastBytes(quoteName(shape.columnName(index)), type));
  return (
    (await passesLimit("greatest(total_uncompressed_size, num_values)", "parquet_metadata($path)")) ||
    passesLimit(`list_sum([${cells.join(", ")}])`, FILE)
  );
}

const WATCH_MS = 100;

/** DuckDB copies the text in a list as it reads it, and meters none of that. The parent names the limit. */
function dieIfOverMemory(): void {
  if (process.memoryUsage.rss() > LIMITS.parseMemoryMib * 2 ** 20) process.kill(process.pid, "SIGKILL");
}

function tooLarge(): SluiceError {
  const limit = describeBytes(LIMITS.wholeFileBytes);
  return new SluiceError("too_large", `As JSON, its rows are over the limit of ${limit}. Send it in smaller pieces.`);
}

/** As JSON lines. With no rows it gives a CSV header, since an empty quarantine table is good news and no error. */
export async function readParquetRows(path: string): Promise<string> {
  const settings = { autoinstall_known_extensions: "false", temp_directory: `${path}.spill` };
  const connection = await (await DuckDBInstance.create(":memory:", settings)).connect();
  const lines: string[] = [];
  let size = 0;
  const watch = setInterval(dieIfOverMemory, WATCH_MS);
  try {
    await connection.run("SET TimeZone = 'UTC'");
    if (await isSurelyTooLarge(connection, path)) throw tooLarge();
    const columns = (await connection.runAndReadAll(`DESCRIBE FROM ${FILE}`, { path })).getRowsJS() as [
      string,
      string,
    ][];
    const fields = columns.map(([name, storage]) => `${quoteName(name)} := ${asJson(quoteName(name), storage)}`);
    const result = await connection.stream(
      `SELECT CAST(to_json(struct_pack(${fields.join(", ")})) AS VARCHAR) FROM ${FILE}`,
      { path },
    );
    for await (const chunk of result) {
      const text = chunk.getColumnValues(0).join("\n");
      size += text.length;
      if (size > LIMITS.wholeFileBytes) throw tooLarge();
      lines.push(quoteNotFinite(text));
    }
    if (size === 0) lines.push(columns.map(([name]) => quoteName(name)).join());
  } catch (error) {
    if (isSluiceError(error)) throw error;
    // DuckDB's own message may quote a value.
    throw new SluiceError("invalid", "It is not a whole Parquet file. Was it cut off?");
  } finally {
    clearInterval(watch);
  }
  return lines.join("\n");
}
