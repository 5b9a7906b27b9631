// One spelling of values and one reading of types' names, for every engine.
import type { Cell, WarehouseColumn } from "@/lib/engine/warehouse/warehouse";

/** From an engine's text for a value to a `Cell`'s. */
export type Respell = (text: string) => string;

/** Changes the rows in place. A column without a function is spelt rightly already. */
export function respell(rows: Cell[][], columns: (Respell | undefined)[]): Cell[][] {
  columns.forEach((spell, index) => {
    if (!spell) return;
    for (const row of rows) {
      const text = row[index];
      if (typeof text === "string") row[index] = spell(text);
    }
  });
  return rows;
}

const FAMILIES: [RegExp, WarehouseColumn["family"]][] = [
  [/^(text|string|name|citext|bpchar|(var)?char(acter( varying)?)?)(\(\d+\))?( collate \w+)?$/, "text"],
  [/^(tinyint|smallint|int|integer|bigint)$/, "integer"],
  [/^(numeric|decimal)(\([-\d, ]+\))?$/, "decimal"],
  [/^(real|float|double( precision)?)$/, "float"],
  [/^boolean$/, "boolean"],
  [/^date$/, "date"],
  [/^timestamp(_ntz|_ltz)?(\(\d+\))?( with(out)? time zone)?$/, "timestamp"],
];

export function columnOf(name: string, type: string): WarehouseColumn {
  const storage = type.toLowerCase();
  return { name, storage, family: FAMILIES.find(([pattern]) => pattern.test(storage))?.[1] ?? "other" };
}
