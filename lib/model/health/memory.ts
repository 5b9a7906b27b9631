import { share } from "@/lib/model/ledger";
import { dayOf } from "@/lib/model/time";
import type { Standing, Status } from "@/lib/model/vocabulary";

/** Small loads are pooled up to this many rows, so that one bad row in ten is not a 10% drop rate. */
export const POOL_ROWS = 100;
export const USUAL_DAYS = 21;

/** What health needs to know of a run, apart from its results. */
export interface RunFacts {
  at: number;
  mode: string;
  /** The worst of its results. */
  status: Status | null;
  stopped: boolean;
  replaced: boolean;
  received: number | null;
  dropped: number | null;
  quarantined: number | null;
  total: number | null;
}

type Counts = [received: number, removed: number];

/** All that judging the next run needs from the runs before it. It is stored on every write, so it is kept small. */
export interface Memory {
  /** The newest run that said anything, and whether its list of checks was empty. */
  report?: [at: number, blank: boolean];
  load?: [at: number, stopped: boolean];
  /** The newest loads with counts, oldest first: just enough of them to reach POOL_ROWS. */
  pool: Counts[];
  poolAt?: number;
  /** The newest day with counts, and the drop rates of the days before it. */
  day?: [day: number, ...Counts];
  rates: number[];
  /** Its health just after its newest run. */
  standing: [Standing, since: number | null];
}

export function emptyMemory(): Memory {
  return { pool: [], rates: [], standing: ["unmonitored", null] };
}

/** Whether a run's rows are in drop rates and totals. */
export function isCounted(run: RunFacts): boolean {
  return !run.stopped && !run.replaced && (run.received ?? 0) > 0;
}

function removedBy(run: RunFacts): number {
  return (run.dropped ?? 0) + (run.quarantined ?? 0);
}

/** Event-time order. At a tie the worse comes last, and so counts as the newer. */
export function byEventTime(a: RunFacts, b: RunFacts): number {
  return (
    a.at - b.at ||
    Number(a.stopped) - Number(b.stopped) ||
    removedBy(a) / (a.received || 1) - removedBy(b) / (b.received || 1) ||
    (a.received ?? 0) - (b.received ?? 0) ||
    Number(a.status !== null) - Number(b.status !== null)
  );
}

/** Takes runs in `byEventTime` order. */
export function rememberRun(memory: Memory, run: RunFacts): void {
  const hasLedger = run.stopped || run.received !== null;
  const onlyMeasures = run.status === null && run.total !== null;
  if (!hasLedger && (run.status === "skipped" || onlyMeasures)) return;
  memory.report = [run.at, run.status === null || run.status === "skipped"];
  if (run.mode === "load") memory.load = [run.at, run.stopped];
  if (!isCounted(run)) return;
  memory.poolAt = run.at;
  memory.pool.push([run.received ?? 0, removedBy(run)]);
  let [rows] = pooled(memory);
  while (memory.pool[0] && rows - memory.pool[0][0] >= POOL_ROWS) rows -= memory.pool.shift()?.[0] ?? 0;
}

/** Takes counts in time order. */
export function rememberCounts(memory: Memory, at: number, [received, removed]: Counts): void {
  if (memory.day?.[0] !== dayOf(at)) {
    if (memory.day)
      memory.rates = [...memory.rates, Number((memory.day[2] / memory.day[1]).toPrecision(3))].slice(-USUAL_DAYS);
    memory.day = [dayOf(at), 0, 0];
  }
  memory.day[1] += received;
  memory.day[2] += removed;
}

export function pooled({ pool }: Memory): Counts {
  return pool.reduce<Counts>((sum, load) => [sum[0] + load[0], sum[1] + load[1]], [0, 0]);
}

export function latestRate(memory: Memory): number | null {
  const [received, removed] = pooled(memory);
  return share(removed, received);
}

/** The rate of the middle day, so that a bad week does not become the usual. */
export function usualRate({ rates }: Memory): number | null {
  return rates.toSorted((a, b) => a - b)[Math.floor((rates.length - 1) / 2)] ?? null;
}
