// Makes two columns comparable, so that equal means the same value and no cast can hide a difference.
import { type Both, both, otherThan, SIDES } from "@/lib/model/diff/schema";
import { digitsOf, hasZone, isFloat, isSingleFloat, type SideColumn } from "./columns";
import type { DiffDialect } from "./dialects";

/** Two values are equal when both parts are. */
export interface Operand {
  value: string;
  rest?: string;
}

export interface Operands extends Both<Operand> {
  /** What the values are, where they can be near each other. */
  scale?: "exact" | "double" | "instant";
}

const TWO_TO_53 = "9007199254740992e0";
const TWO_TO_63 = "9223372036854775808e0";

/** With the nearest double, these settle an exact number whatever its spelling. */
function significantDigits({ replace }: DiffDialect, text: string): string {
  return replace(replace(text, "[eE].*|[^0-9]", ""), "^0+|0+$", "");
}

/** Through text, since not every engine's own cast of a decimal gives the nearest double. */
function nearestDouble({ types, asText }: DiffDialect, column: SideColumn): string {
  const isBinary = isFloat(column) || column.isRounded;
  return `CAST(${isBinary ? column.value : asText(column.value)} AS ${types.double})`;
}

/** A real stands for its shortest text as well as for its own value, so the double 0.1 is the real 0.1. */
function snapToReal({ types, asText }: DiffDialect, double: string): string {
  const real = `CAST(${double} AS real)`;
  return `CASE WHEN abs(${double}) NOT BETWEEN 1e-37 AND 3.4e38 THEN ${double}
    WHEN CAST(${asText(real)} AS ${types.double}) = ${double} THEN CAST(${real} AS ${types.double}) ELSE ${double} END`;
}

function withMisfit({ rest }: SideColumn, digits: string): string {
  return rest ? `coalesce(${rest}, ${digits})` : digits;
}

/** A decimal equals the float nearest to it. Past 2^53 a float skips whole numbers, so there every digit counts. */
function againstFloat(dialect: DiffDialect, columns: Both<SideColumn>): Operands {
  const hasReal = SIDES.some((side) => isSingleFloat(columns[side].storage));
  const areFloats = SIDES.every((side) => isFloat(columns[side]));
  const operands = both((side): Operand => {
    const column = columns[side];
    const double = nearestDouble(dialect, column);
    const value = hasReal && !isSingleFloat(column.storage) ? snapToReal(dialect, double) : double;
    if (areFloats) return { value, rest: column.rest };
    const whole = dialect.asText(
      `CAST(${column.isRounded ? `TRY_CAST(${column.text} AS decimal(38,0))` : column.value} AS bigint)`,
    );
    const digits = `CASE WHEN abs(${double}) >= ${TWO_TO_63} THEN ${significantDigits(dialect, column.text)}
      WHEN abs(${double}) >= ${TWO_TO_53} THEN ${whole} END`;
    return { value, rest: withMisfit(column, digits) };
  });
  return { ...operands, scale: "double" };
}

/** The digits of a decimal that holds every value of both columns. */
export function sharedDigits({ a, b }: Both<SideColumn>): { whole: number; places: number } {
  const [x, y] = [digitsOf(a.storage), digitsOf(b.storage)];
  return { whole: Math.max(x.whole, y.whole), places: Math.max(x.places, y.places) };
}

function asTheyAre(columns: Both<SideColumn>): Both<Operand> {
  return both((side) => ({ value: columns[side].value, rest: columns[side].rest }));
}

function numbers(dialect: DiffDialect, columns: Both<SideColumn>, needsOneSpelling: boolean): Operands {
  const { a, b } = columns;
  if (isFloat(a) || isFloat(b)) return againstFloat(dialect, columns);
  const { whole, places } = sharedDigits(columns);
  const fits = (a.storage === b.storage || whole + places <= dialect.mostDigits) && !a.isRounded && !b.isRounded;
  if (fits && !needsOneSpelling) return { ...asTheyAre(columns), scale: "exact" };
  // No one type holds both, and an engine would round one of them or fail.
  const operands = both((side) => ({
    value: nearestDouble(dialect, columns[side]),
    rest: withMisfit(columns[side], significantDigits(dialect, columns[side].text)),
  }));
  return { ...operands, scale: "double" };
}

/** Against a time with no zone, one that has a zone is read off the clock: the other way is ambiguous for an hour a year. */
function instants(dialect: DiffDialect, columns: Both<SideColumn>): Operands {
  const areZoned = SIDES.every((side) => hasZone(columns[side].storage));
  const areDates = SIDES.every((side) => columns[side].storage === "date");
  const operands = both((side) => {
    const { value, storage, rest } = columns[side];
    const isReady = areDates || areZoned || (storage !== "date" && !hasZone(storage));
    return { value: isReady ? value : dialect.asClockTime(value, storage), rest };
  });
  return { ...operands, scale: areDates ? undefined : "instant" };
}

function haveKinds({ a, b }: Both<SideColumn>, one: SideColumn["kind"], other = one): boolean {
  return (a.kind === one && b.kind === other) || (a.kind === other && b.kind === one);
}

function flagAsNumber(column: SideColumn): SideColumn {
  if (column.kind !== "boolean") return column;
  const value = `CAST(${column.value} AS integer)`;
  return { ...column, kind: "number", storage: "integer", value };
}

export interface Pairing {
  /** Whether a side is a CSV file, which cannot tell an empty text from NULL. */
  blursEmpty: boolean;
  isKey: boolean;
}

function chooseOperands(dialect: DiffDialect, columns: Both<SideColumn>, { blursEmpty, isKey }: Pairing): Operands {
  const { a, b } = columns;
  if (haveKinds(columns, "number")) return numbers(dialect, columns, isKey && Boolean(a.rest ?? b.rest));
  if (haveKinds(columns, "instant")) return instants(dialect, columns);
  if (haveKinds(columns, "boolean")) return asTheyAre(columns);
  if (haveKinds(columns, "boolean", "number")) {
    const flags = both((side) => flagAsNumber(columns[side]));
    return numbers(
      dialect,
      both((side) => ({ ...flags[side], text: dialect.asText(flags[side].value) })),
      false,
    );
  }
  // Engines disagree on whether 12:00+02 is 10:00+00.
  if (a.storage === b.storage && a.kind !== "zonedTime" && dialect.hasEquality(a.storage)) return asTheyAre(columns);
  if (haveKinds(columns, "json") || (haveKinds(columns, "json", "text") && dialect.toleratesBadJson))
    return both((side) => {
      const { text } = columns[side];
      const rest = a.hasRoundedJson || b.hasRoundedJson ? undefined : dialect.longNumbers?.(text);
      return { value: dialect.sortedJson(text), rest };
    });
  return both((side) => {
    const [{ text, declared }, other] = [columns[side], columns[otherThan(side)]];
    // An export of a char(n) has its padding.
    const bare = declared === null && /^(bp)?char(acter)?\(/.test(other.declared ?? "") ? `rtrim(${text})` : text;
    return { value: dialect.bytewise(blursEmpty ? `nullif(${bare}, '')` : bare) };
  });
}

export function operandsOf(dialect: DiffDialect, columns: Both<SideColumn>, pairing: Pairing): Operands {
  const { a, b, scale } = chooseOperands(dialect, columns, pairing);
  if (pairing.isKey && (a.rest ?? b.rest ?? scale === "double")) {
    // A key is one value to join on, and NaN has to meet NaN. Adding zero makes -0 the same text as 0.
    const spell = ({ value, rest = "NULL" }: Operand): Operand => {
      const text = dialect.asText(scale === "double" ? `${value} + 0e0` : value);
      return { value: `nullif(coalesce(${text}, '') || ' ' || coalesce(${rest}, ''), ' ')` };
    };
    return { a: spell(a), b: spell(b) };
  }
  const none = (a.rest ?? b.rest) && dialect.asText("NULL");
  return { a: { ...a, rest: a.rest ?? none }, b: { ...b, rest: b.rest ?? none }, scale };
}
