// What a dataset's runs say about its data, whichever tool reported them.
import { entryOf } from "@/lib/model/collections";
import { type LookVersion, readLookVersion } from "@/lib/model/schemas/look-version";
import type { Status } from "@/lib/model/vocabulary";
import { Polling } from "./polling";

/** A delivery that changes more often than this is one file, overwritten with each export. */
const MOST_RESENDS = 3;

export interface SeenRun {
  id: number;
  at: number;
  mode: string;
  status: Status | null;
  stopped: boolean;
  replaced: boolean;
  received: number | null;
  removed: number | null;
  written: number | null;
  total: number | null;
  delivery: string | null;
  dataVersion: string | null;
  /** The group of events that it is folded from, through which it can grow. */
  foldedIn: number | null;
  /** Its build check's result. */
  build: Status | null;
  /** Its freshness check's result. */
  freshness: Status | null;
}

export interface Reading {
  at: number;
  rows: number;
}

export interface Load extends Reading {
  /** More of it may yet be reported. */
  mayGrow?: boolean;
  foldedIn?: number | null;
  /** What its delivery held each time that it was sent again. */
  resends?: Reading[];
}

export interface Size extends Reading {
  /** The table was written, or had changed. */
  updated: boolean;
}

/** Each list is oldest first. */
export interface Observations {
  /** When the data changed. */
  updates: number[];
  /** When any check reported. */
  reports: number[];
  /** When a freshness check found the data recent. */
  foundFresh: number[];
  loads: Load[];
  sizes: Size[];
  polling: Polling;
}

function rowsLoaded({ mode, received, written }: SeenRun): number | null {
  return (mode === "load" ? received : null) ?? written;
}

function sizeOf({ mode, received, total }: SeenRun): number | null {
  return total ?? (mode === "audit" ? received : null);
}

/** A flow that failed after counting rows had committed them. */
function publishedNothing({ stopped, received, build }: SeenRun): boolean {
  return stopped || (received === null && build !== null && build !== "pass" && build !== "warn");
}

function differs(run: SeenRun, before: SeenRun): boolean {
  if (run.dataVersion !== null && before.dataVersion !== null) return run.dataVersion !== before.dataVersion;
  return rowsLoaded(run) !== rowsLoaded(before) || sizeOf(run) !== sizeOf(before);
}

/** Each delivery's loads, without those that found it as it was. */
function versionsByDelivery(published: SeenRun[]): Map<string, SeenRun[]> {
  const versions = new Map<string, SeenRun[]>();
  for (const run of published) {
    if (run.delivery === null || run.mode !== "load") continue;
    const earlier = entryOf(versions, run.delivery, (): SeenRun[] => []);
    const before = earlier.at(-1);
    if (!before || differs(run, before)) earlier.push(run);
  }
  return versions;
}

/** Takes runs oldest first. */
export function observe(runs: SeenRun[]): Observations {
  const seen: Observations = { updates: [], reports: [], foundFresh: [], loads: [], sizes: [], polling: new Polling() };
  for (const { at, status, freshness, dataVersion } of runs) {
    // A schema monitor reports when it has news, which is no rhythm to hold it to.
    if (status !== "skipped" && !readLookVersion(dataVersion)) seen.reports.push(at);
    if (freshness === "pass") seen.foundFresh.push(at);
  }
  const published = runs.filter((run) => !publishedNothing(run));
  const versions = versionsByDelivery(published);
  let lastVersion: string | null = null;
  let lastLook: SeenRun | undefined;

  function noteLoad(run: SeenRun): boolean {
    const rows = rowsLoaded(run);
    const own = run.delivery === null || run.mode !== "load" ? [run] : (versions.get(run.delivery) ?? []);
    if (own.length > 1 && (versions.size === 1 || own.length > 1 + MOST_RESENDS)) {
      const updated = own.includes(run);
      if (rows !== null) seen.sizes.push({ at: run.at, rows, updated });
      return updated;
    }
    if (run !== own[0] || (run.dataVersion !== null && run.dataVersion === lastVersion && run.delivery === null))
      return false;
    if (rows !== null) {
      const resends =
        own.length > 1 ? own.slice(1).map((each) => ({ at: each.at, rows: rowsLoaded(each) ?? rows })) : undefined;
      const { at, foldedIn, build } = run;
      seen.loads.push({ at, rows, resends, foldedIn, mayGrow: foldedIn !== null && build === null });
    }
    return rows !== 0;
  }

  /** A change that a load since the last look accounts for is not another update. */
  function noteLook(run: SeenRun): boolean {
    return lastLook !== undefined && differs(run, lastLook) && (seen.updates.at(-1) ?? 0) <= lastLook.at;
  }

  function noteSize({ at }: SeenRun, rows: number | null, updated: boolean): void {
    if (rows !== null) seen.sizes.push({ at, rows, updated: updated || rows !== seen.sizes.at(-1)?.rows });
  }

  /** A schema monitor says itself when the data changed, so its looks are not compared with another tool's. */
  function notePoll(run: SeenRun, version: LookVersion): void {
    const updatedAt = seen.polling.noteLook(run.at, version, seen.updates.at(-1));
    if (updatedAt !== undefined) seen.updates.push(updatedAt);
    noteSize(run, run.total, updatedAt !== undefined);
  }

  for (const run of published) {
    const poll = readLookVersion(run.dataVersion);
    if (poll) {
      if (poll === "blind") seen.polling.noteBlindLook(run.at);
      else notePoll(run, poll);
      continue;
    }
    const size = sizeOf(run);
    const isWrite = run.mode === "load" || run.written !== null || run.build !== null;
    const isLook = size !== null || run.dataVersion !== null;
    const updated = isWrite ? noteLoad(run) : isLook && noteLook(run);
    if (updated) seen.updates.push(run.at);
    if (updated || run.freshness === "pass") seen.polling.noteOtherSignOfLife(run.at);
    noteSize(run, size, updated);
    if (isLook && !isWrite) lastLook = run;
    lastVersion = run.dataVersion ?? lastVersion;
  }
  return seen;
}
