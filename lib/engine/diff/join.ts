// The join of the rows that their keys pair. One pass gives every count and the examples.
import { allOf, anyOf } from "@/lib/engine/sql";
import type { Cell } from "@/lib/engine/warehouse/warehouse";
import { chunksOf, sumBy } from "@/lib/model/collections";
import { type Both, both, type DiffColumn, otherThan, type SideName } from "@/lib/model/diff/schema";
import { chooseExamples, type Field, packExample } from "./examples";
import type { Pair, Plan } from "./plan";
import {
  aggregateWhere,
  anyOfMany,
  countWhere,
  hasNullKey,
  haveSameKey,
  isUnequal,
  mismatches,
  partsOf,
  selectRepeatedKeys,
  selectSide,
  textOf,
} from "./rows";

export type Query = (sql: string) => Promise<Cell[][]>;

export interface JoinScope {
  hasNullKeys: boolean;
  hasRepeatedKeys: boolean;
  /** Conditions on the first key's alias that part the rows between them, for an engine to join side by side. */
  slices?: string[];
}

export type Counted = Pick<DiffColumn, "mismatches" | "nullInA" | "nullInB" | "tolerated" | "largestGap" | "examples">;

export interface Joined {
  changed: number;
  only: Both<{ only: number; onlyExamples: Cell[][] }>;
  columns: Map<string, Counted>;
}

/** PostgreSQL gives up to 1,664 values in a row, and a column needs six. */
const COLUMNS_PER_STATEMENT = 250;
/** The differing rows are spread over buckets, and each gives one example of each kind. */
const BUCKETS = { most: 1021, cells: 16_000 };

/** Collects a statement's aggregates, and gives for each a function that reads its values from the answer. */
class Aggregates {
  readonly list: string[] = [];
  answer: Cell[][] = [];

  cells(aggregate: string | undefined): () => Cell[] {
    if (!aggregate) return () => [];
    const index = this.list.push(aggregate) - 1;
    return () => this.answer.map((row) => row[index] ?? null);
  }

  count(condition: string | undefined): () => number {
    const cells = this.cells(condition && countWhere(condition));
    return () => sumBy(cells(), (cell) => Number(cell));
  }

  examples(plan: Plan, fields: Field[], condition: string): () => Cell[][] {
    const packed = packExample(plan, fields);
    const cells = this.cells(packed && aggregateWhere("min", packed, condition));
    return () =>
      chooseExamples(
        plan,
        cells(),
        fields.map(([pair]) => pair),
      );
  }
}

function lacks({ keys: [first] }: Plan, side: SideName): string {
  return `${side}.${first?.alias} IS NULL`;
}

function isPaired(plan: Plan): string {
  return `NOT (${lacks(plan, "a")} OR ${lacks(plan, "b")})`;
}

function keyFields({ keys }: Plan, side: SideName): Field[] {
  return keys.map((pair) => [pair, side]);
}

function countColumn(plan: Plan, pair: Pair, aggregates: Aggregates): () => Counted {
  const { alias, isShown, isWithin, gap } = pair;
  const differs = `${mismatches(pair)} AND ${isPaired(plan)}`;
  const isNull = (side: SideName): string => allOf(partsOf(pair).map((part) => `${side}.${part} IS NULL`));
  const count = aggregates.count(differs);
  const nulls = both((side) => aggregates.count(`${isNull(side)} AND ${differs}`));
  const unequal = aggregates.count(isWithin && `${isUnequal(pair)} AND ${isPaired(plan)}`);
  const gaps = aggregates.cells(
    isShown && gap ? aggregateWhere("max", gap(`a.${alias}`, `b.${alias}`), differs) : undefined,
  );
  const examples = aggregates.examples(plan, [...keyFields(plan, "a"), [pair, "a"], [pair, "b"]], differs);
  return () => {
    const largest = gaps().reduce((most, cell) => Math.max(most, Number(cell)), 0);
    return {
      mismatches: count(),
      nullInA: nulls.a(),
      nullInB: nulls.b(),
      tolerated: isWithin ? unequal() - count() : 0,
      largestGap: largest > 0 ? String(Number(largest.toPrecision(10))) : null,
      examples: examples().map((cells) => ({
        key: cells.slice(0, -2),
        a: cells.at(-2) ?? null,
        b: cells.at(-1) ?? null,
      })),
    };
  };
}

function pairableRows(plan: Plan, side: SideName, scope: JoinScope, slice: string | undefined): string {
  const conditions = [
    slice,
    scope.hasNullKeys && `NOT ${hasNullKey(plan, "r")}`,
    scope.hasRepeatedKeys &&
      `NOT EXISTS (SELECT 1 FROM ${selectRepeatedKeys(plan)} d WHERE ${haveSameKey(plan, "d", "r")})`,
  ];
  return `(SELECT * FROM ${selectSide(plan, side, [...plan.keys, ...plan.values])} r WHERE ${allOf(conditions)}) ${side}`;
}

function selectJoin(plan: Plan, scope: JoinScope, aggregates: string[], columns: number): string {
  const { dialect, keys, values } = plan;
  const slices = scope.slices ?? [undefined];
  const buckets = Math.min(BUCKETS.most, Math.ceil(BUCKETS.cells / (columns + 1)));
  const key = keys
    .map((pair) => `coalesce(${textOf(plan, pair, "a")}, ${textOf(plan, pair, "b")})`)
    .join(" || ',' || ");
  const hasExamples = [...keys, ...values].some(({ isShown }) => isShown);
  // Equal rows end at the WHERE, so that the aggregates cost nothing for them.
  const select = (slice: string | undefined): string => `SELECT ${aggregates.join(",\n")}
    FROM ${pairableRows(plan, "a", scope, slice)} FULL JOIN ${pairableRows(plan, "b", scope, slice)} ON ${haveSameKey(plan, "a", "b")}
    WHERE ${anyOf([lacks(plan, "a"), lacks(plan, "b"), anyOfMany(values.map((pair) => isUnequal(pair)))])}
    ${hasExamples ? `GROUP BY abs(${dialect.hash(key)} % ${buckets})` : ""}`;
  return slices.map(select).join("\nUNION ALL ");
}

async function joinFor(plan: Plan, scope: JoinScope, pairs: Pair[], query: Query): Promise<Joined> {
  const aggregates = new Aggregates();
  const changed = aggregates.count(`${isPaired(plan)} AND ${anyOfMany(plan.values.map((pair) => mismatches(pair)))}`);
  const only = both((side) => {
    const isAlone = lacks(plan, otherThan(side));
    return { count: aggregates.count(isAlone), examples: aggregates.examples(plan, keyFields(plan, side), isAlone) };
  });
  const columns = pairs.map((pair) => ({ name: pair.name, read: countColumn(plan, pair, aggregates) }));
  aggregates.answer = await query(selectJoin(plan, scope, aggregates.list, pairs.length));
  return {
    changed: changed(),
    only: both((side) => ({ only: only[side].count(), onlyExamples: only[side].examples() })),
    columns: new Map(columns.map(({ name, read }) => [name, read()])),
  };
}

export async function joinSides(plan: Plan, scope: JoinScope, query: Query): Promise<Joined> {
  const [first = [], ...others] = chunksOf(plan.values, COLUMNS_PER_STATEMENT);
  const joined = await joinFor(plan, scope, first, query);
  for (const pairs of others)
    for (const [name, counted] of (await joinFor(plan, scope, pairs, query)).columns) joined.columns.set(name, counted);
  return joined;
}
