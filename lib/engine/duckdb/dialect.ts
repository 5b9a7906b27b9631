import type { Dialect, PlannedColumn } from "@/lib/engine/plan";
import { quoteText } from "@/lib/engine/sql";
import type { ColumnType } from "@/lib/model/contract/values";

export const DUCKDB: Dialect = {
  asText: (value) => `CAST(${value} AS VARCHAR)`,
  matches: (text, pattern) => `regexp_full_match(${text}, ${quoteText(pattern)})`,
  isNaN: (value) => `isnan(${value})`,
};

export const TIMESTAMP = "TIMESTAMP WITH TIME ZONE";

/** As DuckDB itself spells it. */
export function storageOf(type: ColumnType): string {
  return type === "text" ? "VARCHAR" : type === "timestamp" ? TIMESTAMP : type.toUpperCase();
}

const FAMILIES: [RegExp, PlannedColumn["family"]][] = [
  [/\]$/, "other"],
  [/^(VARCHAR|ENUM|UUID)/, "text"],
  [/^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$/, "integer"],
  [/^DECIMAL/, "decimal"],
  [/^(FLOAT|DOUBLE)$/, "float"],
  [/^BOOLEAN$/, "boolean"],
  [/^DATE$/, "date"],
  [/^TIMESTAMP/, "timestamp"],
];

export function familyOf(storage: string): PlannedColumn["family"] {
  return FAMILIES.find(([pattern]) => pattern.test(storage))?.[1] ?? "other";
}
