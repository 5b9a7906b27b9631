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

/** As JavaScript writes it. Java's 1.0E10 and PostgreSQL's 1e+10 are one number. */
export function floatText(text: string): string {
  return String(Number(text));
}

export function hexOfBase64(text: string): string {
  return `\\x${Buffer.from(text, "base64").toString("hex")}`;
}

/** A time or timestamp with a T, a numeric offset, and no zeros at the end of its fraction. */
export function isoTime(text: string): string {
  return text
    .replace(" ", "T")
    .replace(/(?:(\.\d*[1-9])|\.)0*(?!\d)/, "$1")
    .replace(/Z$/, "+00:00");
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
  const storage = type.toLowerCase().replace(/(?<=\d), (?=\d)/g, ",");
  return { name, storage, family: FAMILIES.find(([pattern]) => pattern.test(storage))?.[1] ?? "other" };
}
