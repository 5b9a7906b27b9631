// The drop rate of one dataset's loads, each against those before it.
import { groupBy, sumBy } from "@/lib/model/collections";
import { formatCount } from "@/lib/model/format";
import type { DayRange } from "@/lib/model/ranges";
import { DAY, dayOf, HOUR, isoDay } from "@/lib/model/time";
import type { MonitorPoint } from "@/lib/model/views/monitors";
import {
  DROP_RATE_HISTORY,
  type DropPoint,
  type DropRateVerdict,
  judgeDropRate,
  judgeDropRates,
} from "@/lib/monitors/drop-rate";
import { type Brief, episodesOf, type Findings, type Moment, nothingToWatch } from "./findings";
import type { SeenRun } from "./observe";

/** With more loads than this in a week, an hour's loads are judged together, so that history reaches back for days. */
const MOST_LOADS_A_WEEK = 7 * 48;
const POINTS_WITH_FAILURES = 11;

interface Point extends DropPoint {
  at: number;
  runs: SeenRun[];
}

/** Rows that broke each expectation that removes rows, by run id. */
export type ReadFailures = (runIds: number[]) => Promise<{ runId: number; name: string; failed: number }[]>;

function pointsOf(runs: SeenRun[], excuses: number[]): Point[] {
  const counted = runs.filter(
    ({ mode, stopped, replaced, received }) => mode === "load" && !stopped && !replaced && received,
  );
  const isBusy = (counted.at(-MOST_LOADS_A_WEEK)?.at ?? -Infinity) > (counted.at(-1)?.at ?? 0) - 7 * DAY;
  const groups = isBusy
    ? [...groupBy(counted, ({ at }) => Math.floor(at / HOUR)).values()]
    : counted.map((run) => [run]);
  return groups.map((own) => {
    const at = own[0]?.at ?? 0;
    const received = sumBy(own, (run) => run.received ?? 0);
    const removed = sumBy(own, (run) => run.removed ?? 0);
    return { at, runs: own, received, removed, expected: excuses.includes(at) };
  });
}

function verdictsFrom(points: Point[], first: number, end = points.length): DropRateVerdict[] {
  const beforeAndAt = (index: number): Point[] => points.slice(Math.max(0, index - DROP_RATE_HISTORY), index + 1);
  if (end - first <= 3)
    return points.slice(first, end).flatMap((_, place) => judgeDropRates(beforeAndAt(first + place)).slice(-1));
  const start = Math.max(0, first - DROP_RATE_HISTORY);
  return judgeDropRates(points.slice(start, end)).slice(first - start);
}

async function withCause(points: Point[], readFailures: ReadFailures): Promise<DropRateVerdict> {
  const recent = points.slice(-POINTS_WITH_FAILURES);
  const byRun = groupBy(
    await readFailures(recent.flatMap(({ runs }) => runs.map(({ id }) => id))),
    ({ runId }) => runId,
  );
  const explained = recent.map((point): Point => {
    const failures = new Map<string, number>();
    for (const { name, failed } of point.runs.flatMap(({ id }) => byRun.get(id) ?? []))
      failures.set(name, (failures.get(name) ?? 0) + failed);
    return { ...point, failures: Object.fromEntries(failures) };
  });
  return judgeDropRate([...points.slice(0, -POINTS_WITH_FAILURES), ...explained]);
}

/** A day's band is that of its loads, weighted by their rows as its rate is. */
function chartOf(points: Point[], { first, last }: DayRange): MonitorPoint[] {
  const start = points.findIndex(({ at }) => dayOf(at) >= first);
  if (start < 0) return [];
  const verdicts = verdictsFrom(
    points,
    start,
    Math.max(start, points.findLastIndex(({ at }) => dayOf(at) <= last) + 1),
  );
  const judged = verdicts.map(({ status, band }, place) => {
    const { at, received, removed } = points[start + place] as Point;
    return { at, received, removed, status, band };
  });
  return Array.from(
    groupBy(judged, ({ at }) => dayOf(at)),
    ([day, own]) => {
      const received = sumBy(own, (point) => point.received);
      const mean = (of: (point: (typeof own)[number]) => number | undefined): number =>
        sumBy(own, (point) => (of(point) ?? 0) * point.received) / received;
      const band = { low: 0, expected: mean(({ band }) => band?.expected), high: mean(({ band }) => band?.high) };
      return {
        day: isoDay(day),
        value: mean((point) => point.removed / point.received),
        band: own.every((point) => point.band) ? band : null,
        flagged: own.some(({ status }) => status === "jump"),
        partial: false,
      };
    },
  );
}

/** Only a jump that still stands names its cause, which costs a query. */
export async function watchDropRate(runs: SeenRun[], brief: Brief, readFailures: ReadFailures): Promise<Findings> {
  const points = brief.learns ? pointsOf(runs, brief.excuses) : [];
  if (points.length === 0) return nothingToWatch("No load says how many rows it removed.");
  const first = Math.max(
    0,
    points.findLastIndex(({ at }) => at < brief.since),
  );
  const verdicts = verdictsFrom(points, first);
  if (verdicts.at(-1)?.status === "jump") verdicts.splice(-1, 1, await withCause(points, readFailures));
  const moments = verdicts.map((verdict, place): Moment => {
    const at = points[first + place]?.at ?? 0;
    if (verdict.status !== "jump") return { at };
    return { at, finding: { type: "jump", because: verdict.because, about: at, check: verdict.expectation } };
  });
  const latest = verdicts.at(-1) as DropRateVerdict;
  const isLearning = latest.status === "learning";
  return {
    episodes: episodesOf(moments, true),
    state: isLearning ? "learning" : "watching",
    describe: () => (isLearning ? `${latest.because} It has seen ${formatCount(points.length)}.` : latest.because),
    chart: (range) => chartOf(points, range),
  };
}
