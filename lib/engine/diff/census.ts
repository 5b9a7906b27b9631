// Counts each side's rows and the faults of its key. It comes before the join, which a repeated key would multiply.
import { type Both, both, type DiffSide, SIDES, type SideName } from "@/lib/model/diff/schema";
import type { Query } from "./join";
import type { Plan } from "./plan";
import { countWhere, hasNullKey, keyNames, selectSide } from "./rows";

export type Census = Pick<DiffSide, "rows" | "nullKeys" | "duplicateKeys" | "surplusRows">;

function selectCensus(plan: Plan, side: SideName, isUnique: boolean): string {
  const rows = `${selectSide(plan, side, plan.keys)} r`;
  if (isUnique) return `SELECT '${side}', count(*), ${countWhere(hasNullKey(plan, "r"))}, 0, 0 FROM ${rows}`;
  const isRepeated = `n > 1 AND NOT ${hasNullKey(plan, "g")}`;
  return `SELECT '${side}', sum(n), sum(n) FILTER (WHERE ${hasNullKey(plan, "g")}), ${countWhere(isRepeated)},
    sum(n - 1) FILTER (WHERE ${isRepeated}) FROM (SELECT ${keyNames(plan)}, count(*) AS n FROM ${rows} GROUP BY ${keyNames(plan)}) g`;
}

/** `unique` says where the catalog has already proved that no key is repeated. */
export async function takeCensus(plan: Plan, unique: Both<boolean> | undefined, query: Query): Promise<Both<Census>> {
  const answer = await query(
    SIDES.map((side) => selectCensus(plan, side, unique?.[side] ?? false)).join(" UNION ALL "),
  );
  return both((side) => {
    const counts = answer.find(([name]) => name === side)?.slice(1) ?? [];
    const [rows = 0, nullKeys = 0, duplicateKeys = 0, surplusRows = 0] = counts.map(Number);
    return { rows, nullKeys, duplicateKeys, surplusRows };
  });
}
