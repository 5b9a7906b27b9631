// An ODCS property as a column.
import type * as z from "zod";
import { Column } from "@/lib/model/contract/schema";
import type { ColumnType } from "@/lib/model/contract/values";
import type { Entry } from "./entry";
import { KEYS, physicalNameOf } from "./names";
import { physicalLengthOf, typeOf } from "./types";

type ColumnInput = z.input<typeof Column>;

const OCTET = String.raw`(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const TEXT_FORMATS = new Map([
  ["email", String.raw`[^@\s]+@[^@\s]+\.[^@\s]+`],
  ["uuid", "(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"],
  ["ipv4", String.raw`${OCTET}(\.${OCTET}){3}`],
  ["uri", String.raw`[A-Za-z][A-Za-z0-9+.-]*:\S*`],
]);
const OPEN_CLASSES = /^(|public|open|internal|general|unclassified|none)$/;
const STRICT_BOUNDS = {
  minimum: ["min", "above", "exclusiveMinimum"],
  maximum: ["max", "below", "exclusiveMaximum"],
} as const;

/** An ODCS pattern is ECMAScript's and may match anywhere, while Sluice's is RE2's and matches the whole value. */
export function patternOf(entry: Entry): string | undefined {
  const given = entry.text();
  if (given === undefined) return undefined;
  if (/\(\?<?[=!]|\\[1-9k]/.test(given.replaceAll("\\\\", "")))
    return entry.skip("a pattern with lookaround or a backreference cannot be run");
  const pattern = given.replace(/\\\\|\\u([0-9a-f]{4})/gi, (whole, code?: string) => (code ? `\\x{${code}}` : whole));
  return /^\^[^|]*[^\\|]\$$/.test(pattern) ? pattern : `(?s:.*)(?:${pattern})(?s:.*)`;
}

function rangeOfWidth(format: string): ColumnInput | undefined {
  const [, sign, bits] = /^([iu])(8|16|32|64|128)$/.exec(format) ?? [];
  if (!bits) return undefined;
  if (bits === "128" || format === "i64") return sign === "u" ? { min: "0" } : {};
  const size = 2n ** BigInt(bits);
  return sign === "u" ? { min: "0", max: String(size - 1n) } : { min: String(-size / 2n), max: String(size / 2n - 1n) };
}

function fromFormat(entry: Entry, type: ColumnType | undefined, hasPattern: boolean): ColumnInput | undefined {
  const format = entry.word();
  if (type === "date" || type === "timestamp") {
    const date = entry.text()?.split(/(?<![ T'])[ T']+[Hh]/)[0] ?? "";
    return /^y+-m+-d+$/i.test(date) ? {} : { dateFormat: date };
  }
  if (TEXT_FORMATS.has(format) && !hasPattern) return { pattern: TEXT_FORMATS.get(format) };
  return /^f(32|64)$/.test(format) ? {} : (rangeOfWidth(format) ?? entry.skip(`the format ${format} is not checked`));
}

/** 3.0 marks its minimum as exclusive with true, and 3.1 gives the exclusive bound itself. */
function isFlag({ value }: Entry): boolean {
  return typeof value === "boolean";
}

function fromOption(options: Entry, key: string, type: ColumnType | undefined): ColumnInput | undefined {
  const option = options.get(key);
  switch (key) {
    case "minLength":
    case "maxLength":
    case "multipleOf":
      return { [key]: option.text() };
    case "pattern":
      return { pattern: patternOf(option) };
    case "format":
      return fromFormat(option, type, options.get("pattern").isSet);
    case "minimum":
    case "maximum": {
      const [inclusive, strict, flag] = STRICT_BOUNDS[key];
      return { [options.get(flag).value === true ? strict : inclusive]: option.text() };
    }
    case "exclusiveMinimum":
    case "exclusiveMaximum":
      return isFlag(option) ? {} : { [key === "exclusiveMinimum" ? "above" : "below"]: option.text() };
    case "defaultTimezone":
      return {};
    default:
      return option.skip(`the option ${key} is not checked`);
  }
}

function isPersonal(property: Entry): boolean {
  const isTagged = property
    .get("tags")
    .texts()
    .some((tag) => /^(pii|phi|personal|sensitive)\b(?!\W*(false|no)$)/i.test(tag));
  return isTagged || !OPEN_CLASSES.test(property.get("classification").word());
}

function skipNested(parent: Entry, path: string): void {
  for (const nested of [...parent.get("properties").items(), ...parent.get("items").items()]) {
    const name = `${path}.${physicalNameOf(nested) || "items"}`;
    nested.skip(`${name} is nested, and only columns are checked`);
    for (const rule of nested.get("quality").items()) rule.skip(`a rule for the nested ${name} cannot be run`);
    skipNested(nested, name);
  }
}

export function columnOf(property: Entry, datesHaveTimes: boolean): ColumnInput {
  property.skipUnknownKeys(KEYS.property);
  skipNested(property, physicalNameOf(property));
  const type = typeOf(property, datesHaveTimes);
  const options = property.get("logicalTypeOptions");
  if (options.isSet && !options.isMap) options.skip("logicalTypeOptions is not a map of options");
  // The format goes first, so that a stated bound replaces the one that a width implies.
  const fromOptions = options.keys
    .filter((key) => options.get(key).isSet)
    .toSorted((a, b) => Number(b === "format") - Number(a === "format"))
    .map((key) => options.get(key).accept(Column, fromOption(options, key, type) ?? {}));
  const column: ColumnInput = {
    type,
    looseType: true,
    required: property.get("required").flag(),
    unique: property.get("unique").flag(),
    maxLength: physicalLengthOf(property),
    pii: isPersonal(property),
    description: property.get("description").prose(),
    action: "fail",
  };
  return Object.assign(column, ...fromOptions);
}
