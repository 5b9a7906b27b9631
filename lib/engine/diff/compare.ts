// Runs a plan in whichever engine holds both sides.

import { type Both, both, type Diff, type DiffColumn, type DiffSide, SIDES } from "@/lib/model/diff/schema";
import { SluiceError } from "@/lib/model/errors";
import { DIFF_LIMITS } from "@/lib/model/limits";
import { takeCensus } from "./census";
import { type Joined, joinSides, type Query } from "./join";
import type { Plan } from "./plan";
import { listDuplicates, matchUnpaired } from "./unpaired";

export interface Venue {
  query: Query;
  announce(doing: string): void;
  /** Where the catalog proves that no key is repeated. */
  unique?: Both<boolean>;
  /** Readies the engine for the join, and may give slices for it. */
  prepareJoin?(): Promise<string[] | undefined>;
}

export type Compared = Pick<Diff, "same" | "changed" | "columns" | "duplicateExamples"> &
  Both<Omit<DiffSide, "label" | "engine" | "table" | "where">>;

function withCounts({ columns }: Plan, joined: Joined): DiffColumn[] {
  const counted = columns.map((column) => ({ ...column, ...joined.columns.get(column.name) }));
  const byMismatches = counted.toSorted((x, y) => y.mismatches - x.mismatches);
  for (const column of byMismatches.slice(DIFF_LIMITS.columnsWithExamples)) column.examples = [];
  return counted;
}

export async function compare(plan: Plan, { query, announce, unique, prepareJoin }: Venue): Promise<Compared> {
  announce("Counting the keys");
  const census = await takeCensus(plan, unique, query);
  const scope = {
    hasNullKeys: SIDES.some((side) => census[side].nullKeys > 0),
    hasRepeatedKeys: SIDES.some((side) => census[side].duplicateKeys > 0),
  };
  announce("Matching the rows with duplicate or NULL keys");
  const unpaired = await matchUnpaired(plan, scope, query);
  const duplicateExamples = await listDuplicates(plan, scope, query);
  announce("Comparing the rows");
  const slices = scope.hasRepeatedKeys ? undefined : await prepareJoin?.();
  const joined = await joinSides(plan, { ...scope, slices }, query);

  const sides = both((side) => ({ ...census[side], ...unpaired[side], ...joined.only[side] }));
  const paired = both((side) => sides[side].rows - sides[side].unpaired - sides[side].only);
  if (paired.a !== paired.b || paired.a < joined.changed)
    throw new SluiceError(
      "conflict",
      "The rows changed while they were being compared, so the counts do not add up. Try again, or keep to settled rows with --where.",
    );
  const { changed } = joined;
  return { ...sides, same: paired.a - changed, changed, columns: withCounts(plan, joined), duplicateExamples };
}
