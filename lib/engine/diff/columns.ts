// What a diff needs to know of a column, whichever engine it comes from.
import type { WarehouseColumn } from "@/lib/engine/warehouse/warehouse";

export type Kind = "text" | "number" | "boolean" | "instant" | "time" | "zonedTime" | "json" | "binary" | "other";

/** A column, as the engine that compares sees it. */
export interface SideColumn {
  name: string;
  /** As its own side declares it. A text file declares none. */
  declared: string | null;
  kind: Kind;
  value: string;
  /** The type of `value`, in lower case. */
  storage: string;
  /** The value as text, with nothing lost. */
  text: string;
  /** Text for what `value` cannot hold: digits past its precision, or all of a value that does not fit. Else NULL. */
  rest?: string;
  /** `value` is the nearest double, and `text` has the exact number. */
  isRounded?: boolean;
  /** The reader of JSON lines rounds the fractions inside a nested value to doubles. */
  hasRoundedJson?: boolean;
}

const KINDS: [RegExp, Kind][] = [
  [/^(jsonb?|variant)$|\]$|^(array|map|row|struct)\b/, "json"],
  [/^(bytea|blob|(var)?binary)$/, "binary"],
  [/^time(_ns)?(\(\d+\))?( without time zone)?$/, "time"],
  [/^time(tz|(\(\d+\))? with time zone)$/, "zonedTime"],
  [/^uuid$/, "text"],
];

export function kindOf({ family, storage }: Pick<WarehouseColumn, "family" | "storage">): Kind {
  if (family === "integer" || family === "decimal" || family === "float") return "number";
  if (family === "date" || family === "timestamp") return "instant";
  return family === "other" ? (KINDS.find(([pattern]) => pattern.test(storage))?.[1] ?? "other") : family;
}

export function isSingleFloat(storage: string): boolean {
  return storage === "real" || storage === "float";
}

export function isFloat({ storage, isRounded }: SideColumn): boolean {
  return !isRounded && (isSingleFloat(storage) || storage.startsWith("double"));
}

export function hasZone(storage: string): boolean {
  return /with time zone|_ltz|^timestamptz/.test(storage);
}

/** The digits before and after the point that an exact number's type has room for. */
export function digitsOf(storage: string): { whole: number; places: number } {
  const [, precision, places = "0"] = /\((\d+)(?:, ?(-?\d+))?\)/.exec(storage) ?? [];
  if (precision) return { whole: Number(precision) - Number(places), places: Number(places) };
  return { whole: /^u?(tiny|small|big)?int(eger)?$/.test(storage) ? 20 : Number.POSITIVE_INFINITY, places: 0 };
}

const SYNONYMS: [RegExp, string][] = [
  [/^(string|varchar|character varying)$/, "text"],
  [/^character varying/, "varchar"],
  [/^character/, "char"],
  [/^numeric/, "decimal"],
  [/^int$/, "integer"],
  [/^float$/, "real"],
  [/^double precision$/, "double"],
  [/^(bytea|blob|varbinary)$/, "binary"],
  [/^jsonb$/, "json"],
  [/_ntz$| without time zone$/, ""],
  [/(?<=^time(stamp)?)\(6\)| (?=\d)/g, ""],
];

/** One spelling of a type, so that two engines' words for the same thing are no change. */
export function commonName(storage: string): string {
  return SYNONYMS.reduce((name, [pattern, word]) => name.replace(pattern, word), storage);
}
