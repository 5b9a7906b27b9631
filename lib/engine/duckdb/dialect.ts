import type { Dialect, PlannedColumn } from "@/lib/engine/plan";
import { quoteName, quoteText, textList } from "@/lib/engine/sql";
import type { Column } from "@/lib/model/contract/schema";
import { type ColumnType, parseColumnType } from "@/lib/model/contract/values";

export const DUCKDB: Dialect = {
  quoteName,
  quoteText,
  asText: (value) => `CAST(${value} AS VARCHAR)`,
  matches: (text, pattern) => `regexp_full_match(${text}, ${quoteText(pattern)})`,
  asNumber: (text) => `TRY_CAST(${text} AS DOUBLE)`,
  isNaN: (value) => `isnan(${value})`,
  isNotTrue: (condition) => `(${condition} IS NOT TRUE)`,
  number: (digits) => digits,
  literal: quoteText,
};

export const TIMESTAMP = "TIMESTAMP WITH TIME ZONE";

/** As DuckDB itself spells it. */
export function storageOf(type: ColumnType): string {
  return type === "text" ? "VARCHAR" : type === "timestamp" ? TIMESTAMP : type.toUpperCase();
}

/** The type that makes another source's column comparable with one of ours. */
export function comparableWith(storage = ""): Column {
  if (/^U?(TINY|SMALL)INT$|^U?INTEGER$/.test(storage)) return { type: "bigint" };
  return { type: storage === TIMESTAMP ? "timestamp" : parseColumnType(storage) };
}

/** DuckDB's readers take every path for a pattern. This one matches the path alone. */
export function patternOf(path: string): string {
  return path.replace(/[*?[]/g, "[$&]");
}

export function readParquet(paths: string[]): string {
  return `read_parquet([${textList(paths.map(patternOf))}], union_by_name = true, hive_partitioning = false)`;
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
