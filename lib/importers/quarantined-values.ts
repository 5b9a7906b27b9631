import { parse as parseLossless } from "lossless-json";
import type { QuarantinedRow } from "@/lib/model/report";
import { isObject, type JsonObject } from "./documents";

// JSON.parse is quick but rounds numbers. When a row's values need it, the document is read again into a twin of the
// same shape that holds each number as it was written.

/** The document with every number as its source text. */
export function parseDigits(text: string): unknown {
  return parseLossless(text, null, { parseNumber: String, onDuplicateKey: ({ newValue }) => newValue });
}

export function stepInto(twin: unknown, ...path: (string | number)[]): unknown {
  return path.reduce((node, step) => (node as JsonObject | null | undefined)?.[step], twin);
}

function jsonText(value: unknown, twin: unknown): string {
  if (typeof value === "number") return String(twin ?? value);
  if (Array.isArray(value)) return `[${value.map((item, index) => jsonText(item, stepInto(twin, index))).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const members = Object.keys(value).map(
    (key) => `${JSON.stringify(key)}:${jsonText(value[key], stepInto(twin, key))}`,
  );
  return `{${members.join(",")}}`;
}

/** A row's values as text. The twin is asked for only when a value is not text already. */
export function valuesAsText(values: JsonObject, twin: () => unknown): QuarantinedRow["values"] {
  return Object.fromEntries(
    Object.entries(values).map(([column, value]): [string, string | null] => {
      if (value == null || typeof value === "string") return [column, value ?? null];
      return [column, typeof value === "boolean" ? String(value) : jsonText(value, stepInto(twin(), column))];
    }),
  );
}
