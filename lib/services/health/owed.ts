import { DAY } from "@/lib/model/time";
import type { Mark } from "./changes";

/** Old history arrives in pieces, and a dataset looks stale until the last of them. */
const BACKFILL_PAUSE = 2000;

/** What the monitors owe a dataset. */
export interface Owed {
  /** When they next judge it. */
  monitorAt: number | null;
  /** The earliest event time that has changed since they last did. */
  monitorFrom: number | null;
}

/** Ingest only leaves this note, so that monitors cost it nothing. */
export function owedAfter(
  dataset: Owed & { monitorRestUntil: number | null },
  from: Mark["from"] | undefined,
  lastRunAt: number | null,
  now: number,
): Owed {
  const { monitorAt, monitorFrom, monitorRestUntil } = dataset;
  if (from === undefined) return { monitorAt, monitorFrom };
  const isBackfill = lastRunAt !== null && lastRunAt < now - DAY;
  const restUntil = from === 0 ? 0 : (monitorRestUntil ?? 0);
  return {
    monitorAt: Math.max(isBackfill ? now + BACKFILL_PAUSE : now, restUntil),
    monitorFrom: Math.min(monitorFrom ?? from, from),
  };
}
