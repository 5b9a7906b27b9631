// The user's choices, checked against the columns' names before any row is moved.
import { type Both, both, type Diff } from "@/lib/model/diff/schema";
import type { Compared } from "./compare";
import type { DiffDialect } from "./dialects";
import { type Matching, matchColumns, requireName } from "./match";
import { type Plan, planDiff } from "./plan";
import type { DiffRequest } from "./request";
import type { Side } from "./side";

type Chosen = Pick<Diff, "key" | "leftOut" | "cleared">;

export type Outcome = Compared & Chosen & Pick<Diff, "notes">;

export interface Prepared {
  matching: Matching;
  chosen: Chosen;
  planFor(dialect: DiffDialect, sides: Both<Side>): Plan;
}

export function prepare(request: DiffRequest, names: Both<string[]>): Prepared {
  const matching = matchColumns(
    names,
    both((side) => request[side].label),
    request,
  );
  const all = [...matching.chosen, ...matching.leftOut].map(({ name }) => name);
  const own = Array.from(
    request.tolerances.columns,
    ([name, tolerance]) => [requireName("--tolerance", name, all), tolerance] as const,
  );
  const tolerances = { ...request.tolerances, columns: new Map(own) };
  const shown = request.chooseShown(all);
  return {
    matching,
    chosen: { key: matching.key, leftOut: matching.leftOut.map(({ name }) => name), cleared: shown },
    planFor: (dialect, sides) => planDiff(dialect, sides, matching, { tolerances, shown, examples: request.examples }),
  };
}
