import { setTimeout as sleep } from "node:timers/promises";
import { giveWay } from "@/lib/platform/pace";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { type Statement, sql } from "@/lib/platform/store/statement";
import type { Entry } from "@/lib/services/datasets/catalog";
import { markChanged } from "@/lib/services/health/changes";
import type { Owed } from "@/lib/services/health/owed";
import { changeDatasets } from "@/lib/services/health/refresh";
import { judgeDatasets } from "./judge";

const SLICE = { datasets: 40, ms: 20 };
/** While others are writing, the monitors rest this many times as long as they worked. */
const COURTESY = 4;

interface Slice {
  judged: number[];
  revision: number;
  ms: number;
}

function firstOf(waiting: Set<number>, most: number): number[] {
  const ids: number[] = [];
  for (const id of waiting) if (ids.push(id) === most) break;
  return ids;
}

/** Judges as many of `ids` as there is time for, and takes them off the list. */
async function judgeSlice(ids: number[], waiting: Set<number>, sweeps: boolean): Promise<Slice> {
  const slice = await changeDatasets(async (changes): Promise<Slice> => {
    const started = performance.now();
    const judged = await judgeDatasets(changes, ids, SLICE.ms);
    if (sweeps) for (const id of judged) markChanged(changes, id);
    return { judged, revision: changes.tx.revision, ms: performance.now() - started };
  });
  for (const id of slice.judged) waiting.delete(id);
  return slice;
}

async function findIds(filter: Statement): Promise<Set<number>> {
  const rows = await db().query<{ id: number }>(sql`SELECT id FROM "Dataset" WHERE ${filter} ORDER BY "monitorAt"`);
  return new Set(rows.map(({ id }) => id));
}

/** Whether its stored faults may be behind: a run is not judged yet, or a deadline has passed. */
export function isDue(
  { recheckAt, monitorAt, monitorFrom }: Pick<Entry, "recheckAt" | keyof Owed>,
  now: number,
): boolean {
  return monitorFrom !== null || Math.min(recheckAt ?? Infinity, monitorAt ?? Infinity) <= now;
}

/** The same, for a reader that ignores a learned verdict on a run that has only just come. */
export function isStatedDue(entry: Entry, now: number): boolean {
  if (!isDue(entry, now)) return false;
  const { recheckAt, monitorFrom, statesLimits, faults } = entry;
  const mayClear = faults.some(({ type, learned }) => learned && type === "overdue");
  return statesLimits || mayClear || monitorFrom === null || (recheckAt ?? Infinity) <= now;
}

/** Brings these datasets' faults up to date, without waiting for the jobs. */
export async function judgeNow(datasetIds: Iterable<number>): Promise<void> {
  const waiting = new Set(datasetIds);
  while (waiting.size > 0) await judgeSlice(firstOf(waiting, SLICE.datasets), waiting, true);
}

/** Gives every verdict that is owed, also those that the job would put off. */
export async function runMonitors(): Promise<void> {
  await judgeNow(await findIds(sql`"monitorFrom" IS NOT NULL OR "monitorAt" <= ${Date.now()}`));
}

/** Judges the datasets whose turn has come. Replicas may all do it: a repeat changes nothing. */
export async function judgeDue(stopping: AbortSignal): Promise<void> {
  let lastRevision: number | undefined;
  let most = SLICE.datasets;
  const isTheirTurn = (): Statement => sql`"monitorAt" <= ${Date.now()}`;
  const waiting = await findIds(isTheirTurn());
  while (waiting.size > 0 && !stopping.aborted) {
    const next = firstOf(waiting, most);
    // More of a dataset's history may have come since, which puts its turn off.
    const due = await findIds(sql`id IN ${idList(next)} AND ${isTheirTurn()}`);
    for (const id of next) if (!due.has(id)) waiting.delete(id);
    if (due.size === 0) continue;
    const { judged, revision, ms } = await judgeSlice([...due], waiting, false);
    // What is read for datasets that the slice has no time for is wasted.
    most = Math.min(SLICE.datasets, 2 * judged.length);
    const othersWrote = lastRevision !== undefined && revision > lastRevision + 1;
    lastRevision = revision;
    await (othersWrote ? sleep(COURTESY * ms) : giveWay());
  }
}
