// Rows whose key has a NULL, or is repeated on either side. Each is matched whole with at most one equal row.
import { type Both, both, type Diff, type DiffSide, SIDES, type SideName } from "@/lib/model/diff/schema";
import { type Field, packExample, unpackExample } from "./examples";
import type { JoinScope, Query } from "./join";
import type { Pair, Plan } from "./plan";
import {
  aggregateWhere,
  anyOfMany,
  countWhere,
  hasNullKey,
  haveSameKey,
  keyNames,
  mismatches,
  partsOf,
  selectRepeatedKeys,
  selectSide,
} from "./rows";

export type Unpaired = Pick<DiffSide, "unpaired" | "unmatched">;

/** Both sides' rows, each with its `side`. */
function selectUnpaired(
  plan: Plan,
  { hasNullKeys, hasRepeatedKeys }: JoinScope,
  pairs: Pair[],
  values: string,
): string {
  const selects = SIDES.flatMap((side) => {
    const select = `SELECT '${side}' AS side, ${values} FROM ${selectSide(plan, side, pairs)} r`;
    return [
      hasNullKeys && `${select} WHERE ${hasNullKey(plan, "r")}`,
      hasRepeatedKeys && `${select} JOIN ${selectRepeatedKeys(plan)} d ON ${haveSameKey(plan, "d", "r")}`,
    ];
  });
  return `(${selects.filter(Boolean).join(" UNION ALL ")})`;
}

function inRow(names: string[]): string {
  return names.map((name) => `r.${name}`).join(", ");
}

/** Rows that agree in the exact columns are numbered by the others, and the nth of A meets the nth of B. */
export async function matchUnpaired(plan: Plan, scope: JoinScope, query: Query): Promise<Both<Unpaired>> {
  if (!scope.hasNullKeys && !scope.hasRepeatedKeys) return both(() => ({ unpaired: 0, unmatched: 0 }));
  const pairs = [...plan.keys, ...plan.values];
  const tolerant = plan.values.filter(({ isWithin }) => isWithin);
  const exact = pairs
    .filter((pair) => !tolerant.includes(pair))
    .flatMap(partsOf)
    .join(", ");
  const near = tolerant.flatMap(partsOf);
  const rows = selectUnpaired(plan, scope, pairs, inRow(pairs.flatMap(partsOf)));
  const numbered = `(SELECT u.*, row_number() OVER (PARTITION BY side, ${exact} ORDER BY ${near.join(", ") || "side"}) AS nth FROM ${rows} u)`;
  const ofSide = (side: SideName): string[] => [
    `${countWhere(`side = '${side}'`)} AS in_${side}`,
    ...near.map((part) => `${aggregateWhere("max", part, `side = '${side}'`)} AS ${side}_${part}`),
  ];
  const isMatch = `in_a = in_b AND NOT ${anyOfMany(tolerant.map((pair) => mismatches(pair, "a_", "b_")))}`;
  const [counts = []] = await query(`SELECT sum(in_a), sum(in_b), ${countWhere(isMatch)}
    FROM (SELECT ${SIDES.flatMap(ofSide).join(", ")} FROM ${numbered} n GROUP BY ${exact}, nth) m`);
  const [a = 0, b = 0, matched = 0] = counts.map(Number);
  return { a: { unpaired: a, unmatched: a - matched }, b: { unpaired: b, unmatched: b - matched } };
}

/** The keys that are repeated most. */
export async function listDuplicates(plan: Plan, scope: JoinScope, query: Query): Promise<Diff["duplicateExamples"]> {
  const { keys, examples } = plan;
  const packed = packExample(
    plan,
    keys.map((pair): Field => [pair, "r"]),
  );
  if (!packed || !scope.hasRepeatedKeys) return [];
  const values = `${inRow(keys.flatMap(partsOf))}, ${packed} AS example`;
  const answer = await query(`SELECT min(example), ${SIDES.map((side) => countWhere(`side = '${side}'`)).join(", ")}
    FROM ${selectUnpaired(plan, { ...scope, hasNullKeys: false }, keys, values)} u
    GROUP BY ${keyNames(plan)} ORDER BY count(*) DESC, min(example) LIMIT ${examples}`);
  return answer.map(([key, a, b]) => ({ key: unpackExample(key ?? "", keys), a: Number(a), b: Number(b) }));
}
