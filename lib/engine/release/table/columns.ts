// Which of a batch's columns go where in a table, and each value as text that its engine reads without loss.
import { tzOffset } from "@date-fns/tz/tzOffset";
import { storageOf } from "@/lib/engine/duckdb/dialect";
import type { Stored } from "@/lib/engine/release/typing";
import { typeHolding } from "@/lib/engine/warehouse/check/table";
import type { WarehouseColumn } from "@/lib/engine/warehouse/warehouse";
import { columnKey } from "@/lib/model/contract/faults";
import { MINUTE, parseTime } from "@/lib/model/time";

export function columnLike<Column extends { name: string }>(columns: Column[], name: string): Column | undefined {
  return columns.find((each) => each.name === name) ?? columns.find((each) => columnKey(each.name) === columnKey(name));
}

/** Times stay text, since DuckDB would drop a column's nanoseconds. */
export function asDuckDb(columns: WarehouseColumn[]): Stored {
  return columns.map((column) => ({
    name: column.name,
    storage: storageOf((column.family === "timestamp" ? undefined : typeHolding(column)) ?? "text"),
  }));
}

const INTEGER_BITS: Record<string, bigint> = { tinyint: 7n, smallint: 15n, int: 31n, integer: 31n };
const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d?:\d\d)(?:(:\d\d)(?:\.(\d+))?)?)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?$/;
const NOT_FINITE: Record<string, string> = { nan: "NaN", "-nan": "NaN", inf: "Infinity", "-inf": "-Infinity" };

function sizesOf(storage: string): number[] {
  return /\((\d+)(?:, ?(\d+))?\)/.exec(storage)?.slice(1).filter(Boolean).map(Number) ?? [];
}

function asExact(text: string, { family, storage }: WarehouseColumn): string | undefined {
  const [digits, places = 0] = family === "integer" ? [19] : sizesOf(storage);
  if (digits === undefined) return text;
  const [, sign = "", whole, fraction = ""] = /^([+-]?)0*(\d*)(?:\.(\d*?)0*)?$/.exec(text) ?? [];
  if (whole === undefined || !/\d/.test(text) || whole.length > digits - places || fraction.length > places)
    return undefined;
  const exact = `${sign}${whole || "0"}${fraction && `.${fraction}`}`;
  const bound = 1n << (INTEGER_BITS[storage] ?? 63n);
  return family === "decimal" || (BigInt(exact) >= -bound && BigInt(exact) < bound) ? exact : undefined;
}

function asFloat(text: string, storage: string): string | undefined {
  if (Object.hasOwn(NOT_FINITE, text)) return NOT_FINITE[text];
  const single = Math.fround(Number(text));
  const survives = [6, 7, 8, 9].some((digits) => Number(single.toPrecision(digits)) === Number(text));
  return survives || !/^(real|float)$/.test(storage) ? text : undefined;
}

function asTime(
  text: string,
  { family, storage }: WarehouseColumn,
  isZoned: boolean,
  timezone: string,
): string | undefined {
  const [, date, minutes = "00:00", seconds = ":00", fraction = "", zone] = TIME.exec(text) ?? [];
  if (!date) return /^-?infinity$/.test(text) ? text : undefined;
  const digits = fraction.replace(/0+$/, "");
  const instant = parseTime(`${date}T${minutes.padStart(5, "0")}${seconds}${zone ?? ""}`, "utc");
  if (instant === undefined || digits.length > (sizesOf(storage)[0] ?? 6)) return undefined;
  // A column without a zone has the contract's wall clock, and an engine's cast would only drop the offset.
  const shift = zone && !isZoned ? tzOffset(timezone, new Date(instant)) * MINUTE : 0;
  const clock = new Date(instant + shift).toISOString().slice(0, 19).replace("T", " ") + (digits && `.${digits}`);
  if (family === "date") return clock.endsWith(" 00:00:00") ? clock.slice(0, 10) : undefined;
  return zone && isZoned ? `${clock}+00:00` : clock;
}

/** Undefined where the engine's cast would round the value or cut it short. */
export function textFor(text: string, column: WarehouseColumn, isZoned: boolean, timezone: string): string | undefined {
  const { family, storage } = column;
  if (family === "integer" || family === "decimal") return asExact(text, column);
  if (family === "float") return asFloat(text, storage);
  if (family === "timestamp" || family === "date") return asTime(text, column, isZoned, timezone);
  const [length = Infinity] = family === "text" ? sizesOf(storage) : [];
  return text.length <= length || [...text].length <= length ? text : undefined;
}
