import { dropRate } from "./ledger";
import type { FlowCell } from "./views/pipelines";
import type { Status } from "./vocabulary";

/** What became of a flow in an update, worst first. A run with no checks is `unchecked`, which is not green. */
export const OUTCOMES = ["stopped", "fail", "error", "warn", "pass", "unchecked", "skipped"] as const;
export type FlowOutcome = (typeof OUTCOMES)[number];

export interface FlowRun {
  key: string;
  at: number;
  status: Status | null;
  stopped: boolean;
  received: number | null;
  dropped: number | null;
  quarantined: number | null;
  written: number | null;
}

function outcomeOf({ stopped, status }: FlowRun): FlowOutcome {
  return stopped ? "stopped" : (status ?? "unchecked");
}

function worstFirst(a: FlowRun, b: FlowRun): number {
  return OUTCOMES.indexOf(outcomeOf(a)) - OUTCOMES.indexOf(outcomeOf(b)) || b.at - a.at;
}

/** One flow's runs in one update. A stopped run published nothing, so it is in none of the counts. */
export function sumRuns(runs: FlowRun[]): FlowCell | null {
  const [worst] = runs.toSorted(worstFirst);
  if (!worst) return null;
  const published = runs.filter(({ stopped }) => !stopped);
  const sum = (count: "received" | "dropped" | "quarantined" | "written"): number | null =>
    published.reduce<number | null>((total, run) => (run[count] === null ? total : (total ?? 0) + run[count]), null);
  const received = sum("received");
  const removed = { dropped: sum("dropped") ?? 0, quarantined: sum("quarantined") ?? 0 };
  const rows =
    received === null ? null : { received, accepted: received - removed.dropped - removed.quarantined, ...removed };
  return {
    outcome: outcomeOf(worst),
    run: worst.key,
    runs: runs.length,
    rows,
    dropRate: rows && dropRate(rows),
    written: sum("written"),
  };
}
