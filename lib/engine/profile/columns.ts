// How the values of each type are counted, ordered and written as text.

import { DUCKDB, TIMESTAMP } from "@/lib/engine/duckdb/dialect";
import type { TableColumn } from "@/lib/engine/duckdb/read/table";
import { quoteName } from "@/lib/engine/sql";
import { storable } from "@/lib/model/fields";
import { PROFILE_LIMITS } from "@/lib/model/limits";
import type { ColumnProfile, Kind } from "@/lib/model/profile/schema";

export interface ProfiledColumn extends Pick<ColumnProfile, "name" | "type" | "kind"> {
  stored: TableColumn;
  /** SQL for the value, which is NULL where it is not finite. */
  value: string;
  showsValues: boolean;
}

const KINDS: Record<TableColumn["family"], Kind> = {
  integer: "number",
  decimal: "number",
  float: "number",
  date: "time",
  timestamp: "time",
  boolean: "boolean",
  text: "text",
  other: "other",
};

function usableValue({ name, family }: TableColumn): string {
  const value = quoteName(name);
  // Adding 0 makes one value of 0.0 and -0.0.
  if (family === "float") return `CASE WHEN isfinite(${value}) THEN ${value} + 0 END`;
  if (KINDS[family] === "time") return `CASE WHEN isfinite(${value}) THEN ${value} END`;
  return family === "text" || family === "other" ? DUCKDB.asText(value) : value;
}

/** A type's own text can list an enum's values, or a struct's keys. */
function typeOf({ family, storage }: TableColumn): string {
  if (family === "text" || family === "timestamp") return family;
  return family === "other"
    ? storage.endsWith("]")
      ? "list"
      : storage.toLowerCase().replace(/\(.*|"/gs, "")
    : storage.toLowerCase();
}

export function toProfiled(stored: TableColumn, showsValues: boolean): ProfiledColumn {
  const name = storable(stored.name);
  return { name, type: typeOf(stored), kind: KINDS[stored.family], stored, value: usableValue(stored), showsValues };
}

export function isTextual({ kind }: ProfiledColumn): boolean {
  return kind === "text" || kind === "other";
}

/** What is collected of a value. Long text is cut, and a hash of the whole keeps it apart from others. */
export function keyOf(column: ProfiledColumn): string {
  const { value } = column;
  const most = PROFILE_LIMITS.valueLength;
  if (!isTextual(column)) return value;
  return `CASE WHEN strlen(${value}) > ${most} AND length(${value}) > ${most} THEN left(${value}, ${most}) || '… #' || hex(hash(${value})) ELSE ${value} END`;
}

/** Times are in UTC, as ISO 8601. */
export function textOf({ stored }: ProfiledColumn, key: string): string {
  if (stored.family !== "timestamp") return DUCKDB.asText(key);
  const utc = stored.storage === TIMESTAMP ? `make_timestamp(epoch_us(${key}))` : key;
  return `replace(${DUCKDB.asText(utc)}, ' ', 'T') || 'Z'`;
}
