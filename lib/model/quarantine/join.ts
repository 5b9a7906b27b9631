// Which load a row of a pipeline's own quarantine table came from, and what the rows do to that load's counts.
import { entryOf, groupBy } from "@/lib/model/collections";
import { DAY, dayOf, HOUR, isoDay, MINUTE } from "@/lib/model/time";
import { OWN_PREFIX, SUMMARY_PREFIX, summaryPrefixOf } from "./table-rows";

/** A job may write its bad rows just after its good ones. */
const GRACE = 15 * MINUTE;
/** How long a load may have run, where its neighbours suggest nothing longer. */
const REACH = 3 * HOUR;
/** A table that shrank is rewritten or deleted from, so its growth is not what was written to it. */
const DOUBT_AFTER_SHRINKING = 30 * DAY;

export interface ReportedLoad {
  id: number;
  key: string;
  at: number;
  written: number | null;
  updateId: number | null;
  updateAt: number | null;
  updateState: string | null;
}

/** A run that holds rows. One without an id is Sluice's own, and is made when it is needed. */
export interface Place {
  id?: number;
  key: string;
  at: number;
  written?: number;
}

/** It takes the rows after `from`, up to and with `until`. */
export interface Window extends Place {
  from: number;
  until: number;
  /** The load that holds them, where that is another flow of its update. */
  holder?: Window;
}

function updateKey({ updateId, at }: ReportedLoad): string | undefined {
  return updateId === null ? undefined : `${updateId} ${dayOf(at)}`;
}

/**
 * Nothing says which of an update's flows a row was kept out of. A small flow's rate would be swollen, and health
 * goes by the newest loads, so the last of the large ones holds them all.
 */
function shareHolders(loads: ReportedLoad[], windows: Window[]): void {
  const inUpdates = loads.flatMap((load, index) =>
    load.updateId === null ? [] : { load, own: windows[index] as Window },
  );
  for (const flows of groupBy(inUpdates, ({ load }) => updateKey(load)).values()) {
    // A flow with a ledger of its own may have counted its rows, so they stay with it.
    if (flows.some(({ load }) => load.written === null)) continue;
    const largest = flows.reduce((most, { load }) => Math.max(most, load.written ?? 0), 0);
    const holder = flows.findLast(({ load }) => (load.written ?? 0) * 2 >= largest)?.own;
    for (const { own } of flows) if (own !== holder) own.holder = holder;
  }
}

/** Takes loads oldest first. Rows from a stretch in which no load was reported join none, as they would swell its rate. */
export function windowsOfLoads(loads: ReportedLoad[]): Window[] {
  let previousUntil = -Infinity;
  const windows = loads.map((load, index): Window => {
    const { id, key, at, updateId, updateAt, updateState } = load;
    const [previous, next] = [loads[index - 1], loads[index + 1]];
    const goesOn = updateId !== null && next?.updateId === updateId;
    const end = goesOn ? at : Math.min(Math.max(at, updateAt ?? 0), next?.at ?? Infinity);
    const [before, after] = [previous && at - previous.at, next && next.at - at];
    const until = end + (goesOn ? 0 : Math.min(GRACE, (next ? next.at - end : (before ?? Infinity)) / 10));
    const usual = Math.min(before ?? after ?? REACH, after ?? Infinity);
    // A continuous update never completes, and has one run for each day.
    const sinceMidnight = updateState !== null && updateState !== "completed" ? (at % DAY) + 1 : 0;
    const reach = Math.max(previous || goesOn ? REACH : 0, usual, sinceMidnight);
    const followsOn = updateId !== null && previous && updateKey(previous) === updateKey(load);
    const from = followsOn ? previousUntil : Math.max(previousUntil, at - reach);
    previousUntil = until;
    return { id, key, at, from, until };
  });
  shareHolders(loads, windows);
  return windows;
}

/** Takes the audits at which a table's size changed, oldest first. What it gained stands in for a load. */
export function windowsOfGrowth(audits: { key: string; at: number; total: number }[]): Window[] {
  let shrankAt = -Infinity;
  return audits.flatMap(({ key, at, total }, index) => {
    const previous = audits[index - 1];
    const written = total - (previous?.total ?? 0);
    if (written < 0) shrankAt = at;
    if (written <= 0 || at - shrankAt < DOUBT_AFTER_SHRINKING) return [];
    return { key: OWN_PREFIX + key, at, written, from: previous?.at ?? -Infinity, until: at };
  });
}

export type PlaceOf = (at: number, run?: string | null) => Place;

/**
 * Rows with no load wait in a run for their day, which has no counts. Two times give the very same object only if
 * every time between them does.
 */
export function placer(windows: Window[]): PlaceOf {
  const summaries = groupBy(
    windows.filter(({ key }) => key.startsWith(SUMMARY_PREFIX)),
    ({ key }) => key.slice(0, key.lastIndexOf("/") + 1),
  );
  const waiting = new Map<string, Place>();

  function firstToEndAfter(at: number): number {
    let [low, high] = [0, windows.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((windows[middle] as Window).until < at) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  function byRun(at: number, run: string): Window | undefined {
    const own = summaries.get(summaryPrefixOf(run)) ?? [];
    return own.find((each) => dayOf(each.at) === dayOf(at)) ?? own.find((each) => Math.abs(each.at - at) < DAY);
  }

  return (at, run) => {
    const position = firstToEndAfter(at);
    const byTime = at > (windows[position]?.from ?? Infinity) ? windows[position] : undefined;
    return (
      (run && summaries.size > 0 ? byRun(at, run) : (byTime?.holder ?? byTime)) ??
      entryOf(waiting, `${dayOf(at)} ${position}`, () => ({ key: OWN_PREFIX + isoDay(dayOf(at)), at }))
    );
  };
}

export interface Counts {
  received: number | null;
  dropped: number | null;
  quarantined: number | null;
}

export interface Joining {
  /** As the load reported them. */
  own: Counts;
  written: number | null;
  /** Rows that the load sent itself. */
  sent: number;
  rows: number;
  /** Those of `rows` that broke one of the load's own rules, which has therefore seen them. */
  seen: number;
}

/** Only the rows that a load has not counted in some way already add to what it received. */
export function joinCounts({ own, written, sent, rows, seen }: Joining): Counts {
  if (own.received === null) return { received: (written ?? 0) + sent + rows, dropped: 0, quarantined: sent + rows };
  const [dropped, quarantined] = [own.dropped ?? 0, own.quarantined ?? 0];
  const external = Math.min(rows, Math.max(0, quarantined - sent));
  const recounted = Math.min(Math.max(0, seen - external), own.received - quarantined);
  return {
    received: own.received + rows - external - recounted,
    dropped: Math.max(0, dropped - recounted),
    quarantined: quarantined + rows - external,
  };
}
