// The small kinds of value that a contract is written in.
import * as z from "zod";
import { DAY, HOUR, MINUTE } from "@/lib/model/time";

export const TYPE_NAMES = ["text", "integer", "bigint", "double", "boolean", "date", "timestamp"] as const;
export type ColumnType = (typeof TYPE_NAMES)[number] | `decimal(${number},${number})`;

const SYNONYMS = new Map<string, ColumnType>([
  ["string", "text"],
  ["varchar", "text"],
  ["int", "integer"],
  ["long", "bigint"],
  ["float", "double"],
  ["bool", "boolean"],
  ["datetime", "timestamp"],
  ["timestamptz", "timestamp"],
]);

export function parseColumnType(text: string): ColumnType | undefined {
  const name = text.toLowerCase().replaceAll(" ", "");
  const [, precision, scale = "0"] = /^(?:decimal|numeric)\((\d+)(?:,(\d+))?\)$/.exec(name) ?? [];
  if (!precision) return TYPE_NAMES.find((known) => known === name) ?? SYNONYMS.get(name);
  const [digits, places] = [Number(precision), Number(scale)];
  return digits >= 1 && digits <= 38 && places <= digits ? `decimal(${digits},${places})` : undefined;
}

/** Digits after the point, for an exact number. Undefined for any other type. */
export function scaleOf(type: ColumnType): number | undefined {
  if (type === "integer" || type === "bigint") return 0;
  return type.startsWith("decimal") ? Number(/(\d+)\)$/.exec(type)?.[1]) : undefined;
}

export function isNumeric(type: ColumnType): boolean {
  return type === "double" || scaleOf(type) !== undefined;
}

export const Type = z
  .string()
  .meta({ examples: [...TYPE_NAMES, "decimal(12,2)"] })
  .transform((text, context) => {
    const type = parseColumnType(text);
    if (type) return type;
    const message = /^(decimal|numeric)/i.test(text)
      ? 'write a decimal with its digits, up to 38, and its places, in quotes: "decimal(12,2)"'
      : undefined;
    context.addIssue(message ?? { code: "invalid_value", values: [...TYPE_NAMES, "decimal(12,2)"], input: text });
    return z.NEVER;
  });

export const PLAIN_NUMBER = /^[+-]?(\d+(?:\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** A value to compare with. It is kept as text, so that no digit is lost. */
export const Literal = z.union([z.string(), z.number(), z.boolean()], "must be a single value").transform(String);

export const NumberText = Literal.refine((text) => PLAIN_NUMBER.test(text), "must be a number");

/** YAML has dropped yes and no, but people have not. */
export const Flag = z.preprocess(
  (value) => (typeof value === "string" && /^(yes|no|true|false)$/i.test(value) ? /^[yt]/i.test(value) : value),
  z.boolean(),
);

const PERCENT = /^\d+([.,]\d+)? ?%$/;

/** Rounded only to undo the error of dividing by 100, so that exactly 1.1% is not over 1.1%. */
function fractionOf(percent: string): number {
  return Number((Number.parseFloat(percent.replace(",", ".")) / 100).toPrecision(15));
}

export const Percent = z
  .string("must be a percentage, like 5%")
  .regex(PERCENT, "must be a percentage, like 5%")
  .transform(fractionOf)
  .refine((share) => share <= 1, "cannot be over 100%");

/** `amount` is text, to keep a decimal exact. */
export type Tolerance = { amount: string } | { share: number };

export function tolerance(amount: RegExp, message: string): z.ZodType<Tolerance, string | number> {
  return z
    .union([z.string(), z.number()], message)
    .transform(String)
    .refine((text) => amount.test(text) || PERCENT.test(text), message)
    .transform((text) => (text.endsWith("%") ? { share: fractionOf(text) } : { amount: text }));
}

const UNITS: Record<string, number> = { s: 1000, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };
const DURATION = /^(\d+(?:\.\d+)?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?|w|weeks?)$/;
const DURATION_HINT = "must be a length of time, like 90m, 26h or 7d";

/** In milliseconds. */
export const Duration = z
  .string(DURATION_HINT)
  .regex(DURATION, DURATION_HINT)
  .transform((text) => Number.parseFloat(text) * (UNITS[DURATION.exec(text)?.[2]?.[0] ?? ""] ?? 0));

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone })) && !/^[+-]/.test(timeZone);
  } catch {
    return false;
  }
}

export const TimeZone = z.string().refine(isTimeZone, "is not a time zone's name, like Europe/Paris");

const DATE_TOKENS: Record<string, string> = {
  YYYY: "%Y",
  YY: "%y",
  MMMM: "%B",
  MMM: "%b",
  MM: "%m",
  M: "%m",
  DD: "%d",
  D: "%d",
};

/** The date's part of a spelling, as a strptime format. A time after it is read in any of the usual ways. */
export const DateFormat = z
  .string()
  .meta({ examples: ["DD/MM/YYYY", "MM/DD/YYYY", "DD.MM.YY"] })
  .transform((text) => {
    const date = text.replace(/[ T'](%-?[HI]|h).*$/i, "");
    return date.includes("%") ? date : date.replace(/Y+|M+|D+/gi, (token) => DATE_TOKENS[token.toUpperCase()] ?? token);
  })
  .refine(
    (format) => [/%y/i, /%[mbB]/, /%d/].every((part) => part.test(format)),
    "needs a day, month and year, like DD/MM/YYYY",
  );
