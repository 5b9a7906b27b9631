import { known, newestBy } from "@/lib/model/collections";
import type { Batch, Definition, Run } from "@/lib/model/report";
import { takeTableRows } from "@/lib/services/quarantine/tables/take";
import { withoutThinned } from "@/lib/services/retention/thinned-days";
import { fingerprintRun, newRunsOf, runConflict } from "./conflicts";
import { namesIn, storeDefinitions } from "./definitions";
import { failEarlyUpdates } from "./early-failures";
import { storeEvents } from "./events";
import type { Intake } from "./intake";
import { storeLookups } from "./lookups";
import { resolveNames } from "./names";
import { replaceFoldedRuns } from "./refold";
import { type Arrival, storeRuns } from "./runs";
import { storeUpdates, updateOf } from "./updates";

/** Only now, with names resolved, can one run sent under two aliases be seen to be one. */
function arrivalsOf(intake: Intake, runs: Run[]): Arrival[] {
  const arrivals = new Map<string, Arrival>();
  for (const run of runs) {
    const arrival = { run, datasetId: known(intake.ids, run.dataset), hash: fingerprintRun(run) };
    const key = `${arrival.datasetId} ${run.id}`;
    if ((arrivals.get(key)?.hash ?? arrival.hash) !== arrival.hash) throw runConflict(run);
    arrivals.set(key, arrival);
  }
  return [...arrivals.values()];
}

/** Every run of a job shows the same lineage, and only its newest sighting counts. */
function withoutRepeats(definitions: Definition[]): Definition[] {
  const observed = definitions.filter(({ scope }) => scope === undefined);
  return [
    ...definitions.filter(({ scope }) => scope !== undefined),
    ...newestBy(observed, (definition) => JSON.stringify({ ...definition, at: 0 })),
  ];
}

/** The one door: every source's runs and definitions are stored by this, in one transaction. */
export async function storeSlice(intake: Intake, slice: Batch): Promise<void> {
  const wholeRuns = await newRunsOf(intake.tx, intake.environment, slice);
  await storeLookups(intake, slice.lookups);
  const groups = await storeEvents(intake, slice.events);

  const definitions = [...slice.definitions, ...withoutRepeats(groups.flatMap((group) => group.definitions))];
  const runs = [...wholeRuns, ...groups.flatMap((group) => group.runs)];
  const names = new Set([...definitions.flatMap(namesIn), ...runs.map(({ dataset }) => dataset)]);
  await resolveNames(
    intake,
    names,
    definitions.flatMap(({ datasets = [] }) => datasets),
  );
  await storeDefinitions(intake, definitions);

  const reported = groups.flatMap((group) => group.updates);
  const updateIds = await storeUpdates(
    intake,
    runs.flatMap((run) => updateOf(run) ?? []),
    reported,
  );
  const arrivals = await withoutThinned(intake.tx, arrivalsOf(intake, wholeRuns));
  intake.tally.records.added += arrivals.length;
  intake.tally.records.known += slice.runs.length - arrivals.length;
  await storeRuns(intake, arrivals, updateIds);
  await replaceFoldedRuns(intake, groups, updateIds);
  await failEarlyUpdates(intake, reported, updateIds);
  await takeTableRows(intake, slice.tables);
}
