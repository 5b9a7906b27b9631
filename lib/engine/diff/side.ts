// One of the two tables, as the engine that compares them sees it.
import { enclose } from "@/lib/engine/sql";
import type { WarehouseColumn } from "@/lib/engine/warehouse/warehouse";
import { kindOf, type SideColumn } from "./columns";
import type { DiffDialect } from "./dialects";

export interface Side {
  /** What follows FROM. */
  from: string;
  where?: string;
  columns: SideColumn[];
  /** An empty cell of a CSV file is an empty text as much as a NULL. */
  blursEmpty?: boolean;
}

export function rowsOf({ from, where }: Pick<Side, "from" | "where">): string {
  return where ? `${from} WHERE ${enclose(where)}` : from;
}

/** Takes the zeros off the end of a fraction. */
export function withoutTrailingZeros({ replace }: DiffDialect, text: string): string {
  return `CASE WHEN ${text} LIKE '%.%' THEN ${replace(text, "[.]?0*$", "")} ELSE ${text} END`;
}

/** One spelling of a time of day and its offset: 12:00:00.120+02:00 is 12:00:00.12+02. */
function asZonedClock({ replace }: DiffDialect, text: string): string {
  const trimmed = replace(replace(text, "([.][0-9]*[1-9])0*([+-])", "$1$2"), "[.]0+([+-])", "$1");
  return replace(trimmed, "([+-][0-9][0-9]):00$", "$1");
}

const LONGEST_TYPE = 1000;

/** An enum's type lists its values, which may be masked. A Parquet column of NULLs alone has no type. */
function asDeclared(storage: string): string | null {
  return storage === '"null"' ? null : storage.replace(/enum\('.*'\)/s, "enum").slice(0, LONGEST_TYPE);
}

/** A column that is compared in the engine that holds it. */
export function nativeColumn(
  dialect: DiffDialect,
  found: WarehouseColumn,
  value = dialect.quoteName(found.name),
): SideColumn {
  const storage = dialect.respell?.(found.storage) ?? found.storage;
  const kind = kindOf(found);
  const plain = dialect.asText(value);
  const texts: Partial<Record<SideColumn["kind"], string>> = {
    json: dialect.asJson(value, storage),
    binary: `${dialect.quoteText("\\x")} || ${dialect.hex(value)}`,
    time: withoutTrailingZeros(dialect, plain),
    zonedTime: asZonedClock(dialect, plain),
    // The spaces that fill a char(n) are no part of its value.
    text: /^char\(/.test(storage) ? `rtrim(${plain})` : plain,
  };
  return { name: found.name, declared: asDeclared(storage), kind, value, storage, text: texts[kind] ?? plain };
}
