// Each side's rows under the plan's aliases, and what can be asked of one column in them.
import { allOf, anyOf } from "@/lib/engine/sql";
import { SIDES, type SideName } from "@/lib/model/diff/schema";
import type { Pair, Plan } from "./plan";
import { rowsOf } from "./side";

/** The names of the parts that decide whether two of its values are equal. */
export function partsOf({ alias, operands }: Pair): string[] {
  return operands.a.rest ? [alias, `${alias}_rest`] : [alias];
}

export function keyNames({ keys }: Plan): string {
  return keys.map(({ alias }) => alias).join(", ");
}

/** A join carries a value's text only where that is wanted, and cannot be had from the value. */
function carriesText({ isShown, isKey, columns, operands }: Pair): boolean {
  const isPlain = (side: SideName): boolean => {
    const { kind, value, rest, isRounded } = columns[side];
    return /number|instant|boolean/.test(kind) && operands[side].value === value && !rest && !isRounded;
  };
  const areTexts = SIDES.every((side) => columns[side].kind === "text");
  return (isShown || isKey) && !areTexts && !SIDES.every(isPlain);
}

/** `row` is the name of a relation that `selectSide` gave. */
export function textOf({ dialect }: Plan, pair: Pair, row: string): string {
  return carriesText(pair) ? `${row}.${pair.alias}_text` : dialect.asText(`${row}.${pair.alias}`);
}

export function selectSide({ sides }: Plan, side: SideName, pairs: Pair[]): string {
  const values = pairs.flatMap((pair) => {
    const { alias, operands, columns } = pair;
    const { value, rest } = operands[side];
    return [
      `${value} AS ${alias}`,
      ...(rest ? [`${rest} AS ${alias}_rest`] : []),
      ...(carriesText(pair) ? [`${columns[side].text} AS ${alias}_text`] : []),
    ];
  });
  return `(SELECT ${values.join(", ")} FROM ${rowsOf(sides[side])})`;
}

export function hasNullKey({ keys }: Plan, row: string): string {
  return anyOf(keys.map(({ alias }) => `${row}.${alias} IS NULL`));
}

export function haveSameKey({ keys }: Plan, one: string, other: string): string {
  return allOf(keys.map(({ alias }) => `${one}.${alias} = ${other}.${alias}`));
}

/** The keys without a NULL that either side has more than once. */
export function selectRepeatedKeys(plan: Plan): string {
  const ofSide = (side: SideName): string => `SELECT ${keyNames(plan)} FROM ${selectSide(plan, side, plan.keys)} r
    WHERE NOT ${hasNullKey(plan, "r")} GROUP BY ${keyNames(plan)} HAVING count(*) > 1`;
  return `(${SIDES.map(ofSide).join(" UNION ")})`;
}

/** `a` and `b` begin the names of each side's parts. */
export function isUnequal(pair: Pair, a = "a.", b = "b."): string {
  return anyOf(partsOf(pair).map((part) => `${a}${part} IS DISTINCT FROM ${b}${part}`));
}

export function mismatches(pair: Pair, a = "a.", b = "b."): string {
  const { isWithin, alias } = pair;
  const unequal = isUnequal(pair, a, b);
  return isWithin ? `(${unequal} AND NOT coalesce(${isWithin(a + alias, b + alias)}, false))` : unequal;
}

/** Not FILTER, with which DuckDB's memory grows with the square of the number of aggregates. */
export function aggregateWhere(aggregate: string, value: string, condition: string): string {
  return `${aggregate}(CASE WHEN ${condition} THEN ${value} END)`;
}

export function countWhere(condition: string): string {
  return aggregateWhere("count", "1", condition);
}

/** Engines limit how deeply an expression may nest, which a chain of a thousand ORs passes. */
export function anyOfMany(predicates: string[]): string {
  const half = predicates.length >> 1;
  return half < 8
    ? anyOf(predicates)
    : anyOf([anyOfMany(predicates.slice(0, half)), anyOfMany(predicates.slice(half))]);
}
