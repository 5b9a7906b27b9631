// Some columns are meant to hold other values each time.
import { wordsOfName } from "@/lib/model/personal";
import { isIdentifierName, isIdName } from "./kept-rules";
import { isWhole } from "./scale";
import { type ColumnProfile, filledIn, isComplete } from "./schema";

export type Role = "id" | "time" | "category" | "measure" | "text";

/** A column in one profile. */
export interface Seen extends ColumnProfile {
  rows: number;
}

const TIME_NAME =
  /\b(at|ts|dt|timestamp|epoch|date|datetime|hour|day|weekday|week|month|quarter|year|period|partition)$/;
/** A length of time, or a rate, ends in the same words. */
const NO_TIME_NAME = /\b(per|by|a) \w+$/;
/** As in orders-20270102.csv or 2027-W01. */
const DATED = /(?<!\d)20\d\d[-/_]?[WQ\d]\d?/;
const ROWS_FOR_EACH_CATEGORY = 3;

function repeats(column: Seen): boolean {
  return filledIn(column, column.rows) >= column.distinct * ROWS_FOR_EACH_CATEGORY;
}

function isCategory(column: Seen): boolean {
  const { values } = column;
  return values !== undefined && !values.sampled && isComplete(values.top, values) && repeats(column);
}

/** Whole numbers that hardly repeat and leave few gaps, or that are large and all alike, as 20270102 and epochs are. */
function isCounter(column: Seen): boolean {
  const [min, max] = [Number(column.values?.min), Number(column.values?.max)];
  const isSerial = column.distinct >= filledIn(column, column.rows) * 0.9 && max - min < column.distinct * 4;
  return isWhole(column) && ((isSerial && column.distinct > 10) || (min > 1e7 && max - min < min / 5));
}

function isDated({ kind, values }: Seen): boolean {
  const tallies = values?.top ?? [];
  return kind === "text" && tallies.length > 0 && tallies.every(({ value }) => DATED.test(value));
}

export function roleOf(before: Seen, after: Seen, isKey: boolean): Role {
  const { name, kind } = after;
  const words = wordsOfName(name);
  const both = (test: (column: Seen) => boolean): boolean => test(before) && test(after);
  if (kind === "time" || (TIME_NAME.test(words) && !NO_TIME_NAME.test(words)) || both(isDated)) return "time";
  if (isKey || isIdName(name) || both(isCounter)) return "id";
  if (kind === "number" && !isIdentifierName(name)) return "measure";
  if (isCategory(before) || isCategory(after)) return "category";
  return isIdentifierName(name) ? "id" : "text";
}
