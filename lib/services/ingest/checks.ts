import { known } from "@/lib/model/collections";
import type { CheckState } from "@/lib/model/health/checks";
import type { CheckTraits, Run } from "@/lib/model/report";
import { insertForIds, updateRows } from "@/lib/platform/store/bulk";
import { loadChecks } from "@/lib/services/health/changes";
import type { Intake } from "./intake";

export const TRAITS = { kind: "text", action: "text", column: "text", description: "text", build: "text" } as const;
const TRAIT_NAMES = Object.keys(TRAITS) as (keyof typeof TRAITS)[];

type NewCheck = CheckState & { datasetId: number };

function blankCheck(datasetId: number, name: string): NewCheck {
  const traits = { kind: null, action: null, column: null, description: null, build: null };
  const result = { at: null, status: null, passed: null, failed: null, message: null };
  return { id: 0, datasetId, name, ...traits, omittedAt: null, retiredAt: null, ...result };
}

/** The newest result restates what it names. An older one only fills gaps. */
function takeTraits(check: CheckState, traits: CheckTraits, isNewest: boolean): boolean {
  let changed = false;
  for (const name of TRAIT_NAMES) {
    const value = traits[name];
    if (value === undefined || value === check[name] || (!isNewest && check[name] !== null)) continue;
    Object.assign(check, { [name]: value });
    changed = true;
  }
  return changed;
}

/** Makes sure that `intake.checks` has every check of these runs. */
export async function resolveChecks(intake: Intake, runs: { datasetId: number; run: Run }[]): Promise<void> {
  await loadChecks(
    intake,
    runs.map(({ datasetId }) => datasetId),
  );
  const created: NewCheck[] = [];
  const changed = new Set<CheckState>();
  for (const { datasetId, run } of runs.toSorted((a, b) => a.run.at - b.run.at)) {
    const checks = known(intake.checks, datasetId);
    for (const result of run.checks) {
      let check = checks.get(result.name);
      if (!check) {
        const blank = blankCheck(datasetId, result.name);
        check = blank;
        checks.set(result.name, blank);
        created.push(blank);
      }
      if (takeTraits(check, result, run.at >= (check.at ?? 0)) && check.id !== 0) changed.add(check);
    }
  }
  // In dataset order, so that a dataset's checks share a page of the store.
  created.sort((a, b) => a.datasetId - b.datasetId);
  const ids = await insertForIds(intake.tx, "Check", { datasetId: "int", name: "text", ...TRAITS }, created);
  for (const [index, check] of created.entries()) {
    check.id = ids[index] as number;
    intake.tally.meet("checks", `${check.datasetId} ${check.name}`, true);
  }
  if (created.length > 0) intake.tx.bump("layout");
  await updateRows(intake.tx, "Check", TRAITS, [...changed]);
}
