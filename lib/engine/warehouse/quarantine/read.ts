// Reads what is new in a pipeline's own quarantine table.
import * as z from "zod";
import { textList } from "@/lib/engine/sql";
import { quoteTable } from "@/lib/engine/warehouse/names";
import type { Cell, Warehouse, WarehouseColumn } from "@/lib/engine/warehouse/warehouse";
import type { WarehouseEngine } from "@/lib/model/connection";
import { columnKey, suggest } from "@/lib/model/contract/faults";
import type { QuarantineFrom } from "@/lib/model/contract/sections/target";
import { SluiceError } from "@/lib/model/errors";
import { REASON_KEYS } from "@/lib/model/quarantine/table-rows";
import { DAY, HOUR } from "@/lib/model/time";

/** Rows this recent are read again by the next pull, as their neighbours may not have been committed yet. */
const OVERLAP = HOUR;
const NO_TIME = "none";

/** Trino has no JSON for a time with a zone, which DQX's reasons hold. */
function trinoJson(value: string, storage: string): string {
  const fields = [...REASON_KEYS, "run_id", "run_time"].filter((name) =>
    new RegExp(`[(,] ?"?${name}"? `).test(storage),
  );
  if (!storage.startsWith("array(row(") || fields.length === 0) return `json_format(CAST(${value} AS json))`;
  const isTime = (name: string): boolean => new RegExp(`${name}"? timestamp`).test(storage);
  const texts = fields.map((name) => (isTime(name) ? `to_iso8601(e."${name}")` : `CAST(e."${name}" AS varchar)`));
  return `json_format(CAST(transform(${value}, e -> map(ARRAY[${textList(fields)}], ARRAY[${texts.join(", ")}])) AS json))`;
}

/** A struct's own text has no field names. */
const AS_JSON: Record<WarehouseEngine, (value: string, storage: string) => string> = {
  postgresql: (value) => `CAST(to_json(${value}) AS text)`,
  trino: trinoJson,
  databricks: (value) => `to_json(${value})`,
};

const Memory = z.object({
  /** The connection, table and columns that it is about. */
  of: z.string(),
  edge: z.int(),
  /** For each day, the number and the summed times of its rows before the edge. */
  days: z.record(z.string(), z.string()),
});
type Memory = z.output<typeof Memory>;

export interface TableReading {
  /** In the order of a row's cells, after the first, which is its time in milliseconds. */
  names: string[];
  columns: { reasons: string; id?: string; time?: string };
  /** Oldest first, and twins together. */
  pages: AsyncIterable<Cell[][]>;
  /** What to tell the next pull, once the rows before `at` are stored. */
  memoryBefore(at: number): string;
}

function columnNamed(
  columns: WarehouseColumn[],
  { table }: QuarantineFrom,
  key: string,
  name: string,
): WarehouseColumn {
  const found =
    columns.find((column) => column.name === name) ??
    columns.find((column) => columnKey(column.name) === columnKey(name));
  if (found) return found;
  const names = columns.map((column) => column.name);
  throw new SluiceError(
    "invalid",
    `quarantineFrom.${key} names "${name}", but ${table} has no such column.${suggest(name, names)}`,
  );
}

/**
 * Beside the overlap it reads each day whose rows are not those that the last pull counted, so a row is found however
 * late it comes. The counts are taken first, so that a row which comes meanwhile shows as a difference next time.
 */
export async function readQuarantineTable(
  warehouse: Warehouse,
  from: QuarantineFrom,
  remembered: string | null,
  now: number,
): Promise<TableReading> {
  const { quoteName, epochMs, asText } = warehouse.dialect;
  const table = quoteTable(warehouse.dialect, from.table);
  const all = await warehouse.describe(`SELECT * FROM ${table}`);
  const reasons = columnNamed(all, from, "reasons", from.reasons);
  const [id, time] = (["id", "time"] as const).map((key) =>
    from[key] === undefined ? undefined : columnNamed(all, from, key, from[key]),
  );
  if (time && !["timestamp", "date", "text"].includes(time.family))
    throw new SluiceError(
      "invalid",
      `quarantineFrom.time names ${time.name}, which is a ${time.storage} and not a time.`,
    );

  const of = JSON.stringify([warehouse.name, from.table, reasons.name, id?.name, time?.name]);
  const stored = Memory.safeParse(JSON.parse(remembered ?? "null")).data;
  const last = stored?.of === of ? stored : undefined;
  const ms = `CAST(${time ? epochMs(quoteName(time.name)) : "NULL"} AS bigint)`;
  const edge = now - OVERLAP;
  const before = (at: number): string => {
    const weight = `CASE WHEN ms IS NULL THEN 0 WHEN ms < ${at} THEN ms % ${DAY} END`;
    return `count(${weight}), sum(${weight})`;
  };
  const counts = await warehouse.query(`
    SELECT ms - ms % ${DAY}, ${before(last?.edge ?? 0)}, ${before(edge)} FROM (SELECT ${ms} AS ms FROM ${table}) times GROUP BY 1`);
  const days: Memory["days"] = {};
  const changed: string[] = [];
  for (const [start, oldRows, oldSum, rows, sum] of counts) {
    const day = start ?? NO_TIME;
    if (rows !== "0") days[day] = `${rows} ${sum}`;
    if (oldRows !== "0" && last?.days[day] !== `${oldRows} ${oldSum}`) changed.push(day);
  }
  const dated = changed.filter((day) => day !== NO_TIME);
  const wanted = [
    `${ms} >= ${last?.edge}`,
    ...(changed.includes(NO_TIME) ? [`${ms} IS NULL`] : []),
    ...(dated.length > 0 ? [`${ms} - ${ms} % ${DAY} IN (${dated.join(", ")})`] : []),
  ];

  const cellOf = ({ name, storage }: WarehouseColumn): string =>
    name === reasons.name && /\b(row|struct|map)\b/.test(storage)
      ? AS_JSON[warehouse.engine](quoteName(name), storage)
      : quoteName(name);
  const sortable = all.filter(({ family }) => family !== "other");
  const order = (id ? [id] : sortable).map(({ name, family }) =>
    family === "other" ? asText(`q.${quoteName(name)}`) : `q.${quoteName(name)}`,
  );
  return {
    names: all.map(({ name }) => name),
    columns: { reasons: reasons.name, id: id?.name, time: time?.name },
    pages: warehouse.stream(`
      SELECT ${[ms, ...all.map(cellOf)].map((cell, index) => `${cell} AS sluice_${index}`).join(", ")} FROM ${table} q
      ${last ? `WHERE ${wanted.join(" OR ")}` : ""} ORDER BY ${["sluice_0 NULLS LAST", ...order].join(", ")}`),
    memoryBefore(at): string {
      const done = Object.entries(days).filter(([day]) => at === Infinity || Number(day) + DAY <= at);
      return JSON.stringify({ of, edge, days: Object.fromEntries(done) } satisfies Memory);
    },
  };
}
