import { hash } from "node:crypto";
import * as z from "zod";
import { Count, Label, storable } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { normaliseName } from "@/lib/model/names";
import type { Kind } from "@/lib/model/vocabulary";

// Other tools do not know our limits, so their descriptive text is made to fit instead of failing the import.

export function digest(text: string): string {
  return hash("sha256", text, "base64url").slice(0, 22);
}

/** A name that we put together, cut to the limit without becoming equal to another. */
export function fitName(name: string): string {
  if (name.length <= LIMITS.nameLength) return name;
  return `${storable(name.slice(0, LIMITS.nameLength - 23))}~${digest(name).toLowerCase()}`;
}

/** A name that is only a pair of quotes would be empty, and its dataset could not be opened. */
export function datasetNamed(name: string): string {
  return fitName(normaliseName(name)) || "(unnamed)";
}

/** Absent for null and for anything that does not fit: use it only where the field is a nicety. */
function ifValid<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema
    .nullish()
    .catch(undefined)
    .transform((value) => value ?? undefined)
    .optional();
}

export const LooseLabel = ifValid(Label);
export const LooseCount = ifValid(Count);
export const LooseUrl = ifValid(Label.pipe(z.url({ protocol: /^https?$/ })));
export const Prose = ifValid(
  z.string().transform((text) => storable(text.trim().slice(0, LIMITS.textLength)) || undefined),
);

const KIND_HINTS: [RegExp, Kind][] = [
  [/unique|duplicate/i, "uniqueness"],
  [/fresh|recen(t|cy)/i, "freshness"],
  [/relationship|foreign_key|equal_?rowcount|equality|other_table/i, "consistency"],
  [/null|row_?count|at_least_one|missing|not_empty/i, "completeness"],
];

/** The kind of a test whose type is, say, `not_null` or `expect_column_values_to_be_unique`. */
export function kindOfTest(type: string): Kind {
  return KIND_HINTS.find(([hint]) => hint.test(type))?.[1] ?? "validity";
}

// Only at the very start: further in, the message quotes rows and SQL.
const BRACKETED_CLASS =
  /^\s*(?:[\w.$]{1,200}(?:Exception|Error): ){0,3}\[([A-Z][A-Z_0-9]{2,80}(?:\.[A-Z_0-9]{1,80})?)\]/;
const DBT_CLASS = /^\s*((?:Database|Runtime|Compilation|Parsing|Dependency) Error)\b/;
const EXCEPTION_CLASS = /^\s*(?:[\w$]{1,60}\.){0,12}([A-Z]\w{0,80}(?:Exception|Error))(?::|\s*$)/;

/** All that is kept of another tool's error: its class, from the first of the texts that has one. */
export function errorClassOf(texts: (string | null | undefined)[]): string | undefined {
  for (const pattern of [BRACKETED_CLASS, DBT_CLASS, EXCEPTION_CLASS]) {
    for (const text of texts) {
      const found = pattern.exec(text ?? "")?.[1];
      if (found) return found;
    }
  }
  return undefined;
}

/** "The flow failed (CAST_INVALID_INPUT)." */
export function sentenceWithClass(what: string, errorClass: string | undefined): string {
  return errorClass ? `${what} (${errorClass}).` : `${what}.`;
}
