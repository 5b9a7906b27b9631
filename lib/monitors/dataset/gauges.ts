// The range that each period's rows should be in: learned, or stated against an earlier day.
import { counted, formatCount, formatRate, formatShortDate, formatTime } from "@/lib/model/format";
import type { Measure, MonitorSettings } from "@/lib/model/monitors";
import { DAY } from "@/lib/model/time";
import type { Band } from "@/lib/monitors/verdict";
import { judgeVolume, judgeVolumes, type VolumePoint, type VolumeVerdict } from "@/lib/monitors/volume";
import type { Brief } from "./findings";
import { type Counted, type Period, rowsOf } from "./periods";

const VERBS: Record<Measure, string> = { loaded: "received", growth: "grew by", size: "held" };
/** A growing table that loses less than this share of its rows was only tidied. */
const TIDYING = 0.1;

export interface Gauge {
  period: Period;
  /** Null where the period is not judged. */
  band: Band | null;
  judge(rows: number): Pick<VolumeVerdict, "status" | "because">;
}

export function opening({ measure, rolling }: Counted, { day, end }: Period, verb = VERBS[measure]): string {
  if (!rolling || measure === "size") return `On ${formatShortDate(day * DAY)} it ${verb}`;
  return `In the 24 hours to ${formatTime(end)} it ${verb}`;
}

function unjudged(count: Counted, period: Period): Gauge {
  const sentence = (rows: number): string =>
    `${opening(count, period, rows < 0 ? "shrank by" : undefined)} ${counted(Math.abs(rows), "row")}.`;
  return { period, band: null, judge: (rows) => ({ status: "normal", because: sentence(rows) }) };
}

/** Tidying, and the undoing of a fault on the day before, say nothing of how much was loaded. */
function isNotGrowth(period: Period, before: Period | undefined, size: number): boolean {
  const [change, earlier] = [rowsOf(period), before ? rowsOf(before) : 0];
  const undoes = change * earlier < 0 && Math.abs(change + earlier) < Math.abs(change) / 2;
  return undoes || (change < 0 && -change < TIDYING * (size - change));
}

/** The days just before a period that had no load, although the same day a week earlier had. */
function daysMissedBefore(periods: Period[], period: Period): number {
  const last = periods[periods.indexOf(period) - 1]?.day ?? period.day;
  return periods.filter(({ day }) => day + 7 > last && day + 7 < period.day).length;
}

/** `size` is the table's latest. */
export function learnedGauges(count: Counted, size: number, { calendar, excuses }: Brief): Gauge[][] {
  const options = { holidays: calendar.holidays };
  return count.series.map((periods, step) => {
    // A window from noon to noon is neither a holiday nor a working day.
    const isMixed = ({ day }: Period): boolean =>
      step > 0 && [day - 1, day, day + 1].some((each) => options.holidays?.has(each));
    const judged = periods.filter(
      (period, index) =>
        !isMixed(period) && !(count.measure === "growth" && isNotGrowth(period, periods[index - 1], size)),
    );
    const points = judged.map(
      (period): VolumePoint => ({
        at: period.day * DAY,
        rows: Math.max(0, rowsOf(period)),
        share: count.measure === "size" ? undefined : period.share,
        expected: excuses.some((at) => at >= (period.loads[0]?.at ?? 0) && at < period.end),
      }),
    );
    const verdicts = judgeVolumes(points, options);
    let next = 0;
    return periods.map((period): Gauge => {
      if (judged[next] !== period) return unjudged(count, period);
      const index = next++;
      const [point, verdict] = [points[index] as VolumePoint, verdicts[index] as VolumeVerdict];
      const { band } = verdict;
      function judge(found: number): ReturnType<Gauge["judge"]> {
        if (!band) return verdict;
        const rows = Math.max(0, found);
        const { status, because } =
          rows === point.rows ? verdict : judgeVolume([...points.slice(0, index), { ...point, rows }], options);
        const missed = status === "surplus" ? daysMissedBefore(periods, period) : 0;
        if (missed > 0 && rows <= band.high * (1 + missed)) {
          return {
            status: "normal",
            because: `${opening(count, period)} ${counted(rows, "row")}, which makes up for ${counted(missed, "missed day")}.`,
          };
        }
        if (found >= 0) return { status, because: `${opening(count, period)} ${because}` };
        const usually = `it usually grows by ${formatCount(band.expected)}`;
        return { status, because: `${opening(count, period, "shrank by")} ${counted(-found, "row")}; ${usually}.` };
      }
      return { period, band, judge };
    });
  });
}

interface Comparison {
  limit: number;
  name: string;
  earlier(index: number): number;
}

function within(rows: number, base: number, limit: number): boolean {
  return Math.abs(rows - base) <= Number((limit * base).toPrecision(15));
}

function comparedGauge(count: Counted, periods: Period[], index: number, { limit, name, earlier }: Comparison): Gauge {
  const period = periods[index] as Period;
  const [before, beforeThat] = [periods[earlier(index)], periods[earlier(earlier(index))]];
  if (!before || rowsOf(before) === 0) return unjudged(count, period);
  // The return to normal after a bad day is no fault of its own.
  const hasReturned =
    beforeThat &&
    !within(rowsOf(before), rowsOf(beforeThat), limit) &&
    within(rowsOf(period), rowsOf(beforeThat), limit);
  const compared = hasReturned ? beforeThat : before;
  const base = rowsOf(compared);
  return {
    period,
    band: { low: base * (1 - limit), expected: base, high: base * (1 + limit) },
    judge(rows) {
      const change = `${formatRate(Math.abs(rows - base) / base)} ${rows < base ? "fewer" : "more"}`;
      return {
        status: within(rows, base, limit) ? "normal" : rows < base ? "incomplete" : "surplus",
        because: `${opening(count, period)} ${counted(rows, "row")}, ${change} than the ${formatCount(base)} of ${formatShortDate(compared.day * DAY)}; its ${name} limit is ${formatRate(limit)}.`,
      };
    },
  };
}

/** With both limits, a period must be within each. The day before is the last one that had a load. */
export function statedGauges(count: Counted, { dayOnDay, weekOnWeek }: MonitorSettings): Gauge[][] {
  if (dayOnDay === undefined && weekOnWeek === undefined) return [];
  return count.series.map((periods) => {
    const places = new Map(periods.map(({ day }, index) => [day, index]));
    const weekBefore = (index: number): number => places.get((periods[index]?.day ?? 0) - 7) ?? -1;
    const comparisons: Comparison[] = [];
    if (dayOnDay !== undefined)
      comparisons.push({ limit: dayOnDay, name: "day-on-day", earlier: (index) => index - 1 });
    if (weekOnWeek !== undefined) comparisons.push({ limit: weekOnWeek, name: "week-on-week", earlier: weekBefore });
    return periods.map((period, index): Gauge => {
      const [first, second] = comparisons
        .map((each) => comparedGauge(count, periods, index, each))
        .filter(({ band }) => band);
      if (!first?.band || !second?.band) return first ?? unjudged(count, period);
      const [low, high] = [Math.max(first.band.low, second.band.low), Math.min(first.band.high, second.band.high)];
      return {
        period,
        band: { ...first.band, low, high },
        judge: (rows) => (first.judge(rows).status === "normal" ? second : first).judge(rows),
      };
    });
  });
}
