// A warehouse's table, with the names and types that a contract declares.

import { familyOf, storageOf } from "@/lib/engine/duckdb/dialect";
import { trimmed } from "@/lib/engine/duckdb/read/casts";
import { OWN, type Shape } from "@/lib/engine/duckdb/read/table";
import { describeRetyping, nameFields } from "@/lib/engine/duckdb/read/typed";
import type { PlannedColumn } from "@/lib/engine/plan";
import { DIALECTS } from "@/lib/engine/warehouse/dialects/all";
import type { WarehouseDialect } from "@/lib/engine/warehouse/dialects/dialect";
import { quoteTable, unpadded } from "@/lib/engine/warehouse/names";
import type { Warehouse, WarehouseColumn } from "@/lib/engine/warehouse/warehouse";
import type { Column } from "@/lib/model/contract/schema";
import type { Source, TableSource } from "@/lib/model/contract/source";
import { type ColumnType, parseColumnType } from "@/lib/model/contract/values";
import { alwaysFits, castStored, castText } from "./casts";

export interface TypedColumn extends PlannedColumn {
  /** As the contract spells it. */
  name: string;
  sql: string;
  storage: string;
  stored: WarehouseColumn;
  /** Its typed value, from the stored row. */
  value: string;
  /** Names the stored value as text, if it may not fit. */
  raw?: string;
}

export interface RemoteTable extends Shape<TypedColumn> {
  /** Reads the contract's literals and spellings. */
  dialect: WarehouseDialect;
  from: string;
  /** A relation of the typed rows. `where` is about the stored ones, so that the engine can skip partitions. */
  rows(where?: string): string;
}

export interface Typing {
  source: Source;
  declared: Map<string, Column>;
  mentioned: string[];
  timezone: string;
}

/** The declared type that holds a column's values. */
export function typeHolding({ family, storage }: Pick<TypedColumn, "family" | "storage">): ColumnType | undefined {
  if (family === "decimal") return parseColumnType(storage);
  return family === "other" ? undefined : family === "integer" ? "bigint" : family === "float" ? "double" : family;
}

function dialectFor({ engine }: Warehouse, { source, timezone }: Typing): WarehouseDialect {
  const dialect = DIALECTS[engine];
  return {
    ...dialect,
    asNumber: (text) => castText(dialect, text, "double", { decimal: source.decimal, timezone }),
    // A time names its zone, so that it means the same in any session.
    literal(text, column): string {
      if (column.family !== "timestamp") return dialect.literal(text, column);
      const time = text
        .replace(/^([\d-]+)$/, "$1 00:00")
        .replace(/[T ](\d+:\d+)(:[\d.]+)? ?/, (_, clock, rest = ":00") => ` ${clock}${rest}`);
      if (/:[\d.]+(Z|[+-][\d:]+)$/.test(time)) return dialect.asInstant(dialect.quoteText(time));
      return dialect.zoned.test(column.storage ?? "")
        ? dialect.asInstant(dialect.quoteText(`${time} ${timezone}`))
        : dialect.literal(time, column);
    },
  };
}

export function typeTable(
  warehouse: Warehouse,
  from: string,
  described: WarehouseColumn[],
  typing: Typing,
): RemoteTable {
  const { source, declared, timezone } = typing;
  const dialect = dialectFor(warehouse, typing);
  const { quoteName, quoteText, asText } = dialect;
  const found = described.map(
    (column): WarehouseColumn =>
      column.family === "other" && dialect.wordy?.test(column.storage) ? { ...column, family: "text" } : column,
  );
  const fields = nameFields(
    found.map((column) => ({ ...column, value: quoteName(column.name) })),
    typing,
    source.table ?? "",
  );
  const selected: string[] = [];
  const columns = fields.map(({ name, type, value: plain }, index): TypedColumn => {
    const stored = found[index] as WarehouseColumn;
    // The author's SQL spells a name as the engine does, where the two differ only in case.
    const sql = name.toLowerCase() === stored.name.toLowerCase() ? plain : quoteName(name);
    const bare = unpadded(dialect, stored);
    const given =
      source.nulls && stored.family === "text"
        ? `CASE WHEN ${asText(bare)} NOT IN (${source.nulls.map(quoteText).join(", ")}) THEN ${bare} END`
        : bare;
    if (!type || alwaysFits(stored, type)) {
      selected.push(`${given} AS ${sql}`);
      return { ...stored, name, sql, stored, value: given };
    }
    const dateFormat = declared.get(name)?.dateFormat ?? source.dateFormat;
    const value = castStored(dialect, given, stored, type, { decimal: source.decimal, dateFormat, timezone });
    const storage = dialect.types[type as keyof WarehouseDialect["types"]] ?? type;
    const column = { name, sql, stored, value, storage, family: familyOf(storageOf(type)) };
    const raw = `${OWN}raw_${index}`;
    selected.push(`${value} AS ${sql}`, `${asText(given)} AS ${raw}`);
    // Spaces alone are no value, which is for `required` to judge.
    const mistyped = `CASE WHEN ${sql} IS NULL THEN coalesce(${trimmed(raw)} <> '', false) ELSE false END`;
    return { ...column, raw, mistyped };
  });
  return {
    dialect,
    from,
    columns,
    lacksHeader: false,
    schema: {
      missing: [...declared.keys()].filter((name) => !fields.some((field) => field.name === name)),
      extra: fields.filter(({ isDeclared }) => !isDeclared).map(({ name }) => name),
      retyped: fields.flatMap((field, index) =>
        describeRetyping(field, (found[index] as WarehouseColumn).family, declared.get(field.name)?.looseType),
      ),
    },
    rows(where = "true"): string {
      const select = `SELECT ${selected.join(",\n  ")}\nFROM ${from} WHERE ${where}`;
      return columns.some(({ raw }) => raw) ? dialect.fenced(select) : `(${select})`;
    },
  };
}

export async function openTable(warehouse: Warehouse, typing: Typing & { source: TableSource }): Promise<RemoteTable> {
  const from = quoteTable(warehouse.dialect, typing.source.table);
  return typeTable(warehouse, from, await warehouse.describe(`SELECT * FROM ${from}`), typing);
}
