// Completeness for one dataset: each day's rows against its learned range and its stated limits.
import { groupBy } from "@/lib/model/collections";
import { counted, formatCount, formatTime } from "@/lib/model/format";
import type { Measure } from "@/lib/model/monitors";
import type { DayRange } from "@/lib/model/ranges";
import { isoDay } from "@/lib/model/time";
import type { MonitorPoint } from "@/lib/model/views/monitors";
import { type Brief, episodesOf, type Findings, type Moment, nothingToWatch } from "./findings";
import { type Gauge, learnedGauges, statedGauges } from "./gauges";
import type { Observations, Reading } from "./observe";
import { countReported, countTelling, rowsOf } from "./periods";

/** A verdict lasts into the periods after its own, so this many earlier ones are judged too. */
const PERIODS_BACK = 3;

export interface Completeness extends Findings {
  measure: Measure | null;
}

/** The counts at which a period's verdict can change. Before it is due, too few rows are no verdict. */
function turnsOf({ period: { readings, dueAt }, band }: Gauge): Reading[] {
  const sideOf = ({ rows }: Reading): number => (!band ? 0 : rows < band.low ? -1 : Number(rows > band.high));
  const early = readings.filter(({ at }) => at < dueAt);
  const atDue = early.slice(-1).map(({ rows }) => ({ at: dueAt, rows }));
  const turns: Reading[] = [];
  for (const reading of [...early.filter((each) => sideOf(each) >= 0), ...atDue, ...readings.slice(early.length)]) {
    const last = turns.at(-1);
    if (last && sideOf(last) === sideOf(reading)) last.rows = reading.rows;
    else turns.push({ at: reading.at, rows: reading.rows });
  }
  return turns;
}

function momentsOf(gauge: Gauge): Moment[] {
  const { period, band, judge } = gauge;
  const about = period.loads.at(-1)?.at ?? 0;
  const moments = turnsOf(gauge).map(({ at, rows }): Moment => {
    if (!band || (rows >= band.low && rows <= band.high)) return { at };
    const { status, because } = judge(rows);
    return status === "incomplete" || status === "surplus" ? { at, finding: { type: status, because, about } } : { at };
  });
  const isShort = band && moments.at(-1)?.finding?.type === "incomplete";
  const catchUp = isShort && period.catchUps().find(({ rows }) => rows >= band.low);
  return catchUp ? [...moments, { at: catchUp.at }] : moments;
}

/** A newer period speaks for the dataset from its first verdict on, whatever is resent for an older one. */
function timelineOf(gauges: Gauge[], since: number): Moment[] {
  const first = gauges.findLastIndex(({ period }) => period.end < since) - PERIODS_BACK;
  const moments: Moment[] = [];
  for (const gauge of gauges.slice(Math.max(0, first))) {
    const own = momentsOf(gauge);
    while ((moments.at(-1)?.at ?? -Infinity) >= (own[0]?.at ?? Infinity)) moments.pop();
    moments.push(...own);
  }
  return moments;
}

function inOrder(series: Gauge[][]): Gauge[] {
  // `flat` is many times slower.
  return ([] as Gauge[]).concat(...series).sort((a, b) => a.period.end - b.period.end);
}

function isFlagged({ period, band, judge }: Gauge, now: number): boolean {
  const status = band && judge(rowsOf(period)).status;
  return (
    (status === "surplus" && (period.readings.at(-1)?.at ?? 0) <= now) ||
    (status === "incomplete" && period.dueAt <= now)
  );
}

/** Of a day's rolling windows it shows one that was flagged, or else the one from midnight. */
function chartOf(series: Gauge[][], { first, last }: DayRange, now: number): MonitorPoint[] {
  const shown = series.flat().filter(({ period: { day } }) => day >= first && day <= last);
  return [...groupBy(shown, ({ period }) => period.day)]
    .sort(([a], [b]) => a - b)
    .flatMap(([day, gauges]) => {
      const flagged = gauges.find((gauge) => isFlagged(gauge, now));
      const gauge = flagged ?? gauges.find((each) => series[0]?.includes(each));
      if (!gauge) return [];
      const { period, band } = gauge;
      return { day: isoDay(day), value: rowsOf(period), band, flagged: Boolean(flagged), partial: period.dueAt > now };
    });
}

function describe(series: Gauge[][], now: number): string {
  const gauges = inOrder(series);
  const latest = gauges.findLast(({ period }) => period.dueAt <= now) ?? gauges.at(-1);
  if (!latest) return "Learning the usual row count. It has not seen a whole day yet.";
  const { status, because } = latest.judge(rowsOf(latest.period));
  const earlier = Math.max(...series.map((own) => own.indexOf(latest)));
  if (status === "learning") return `${because} It has ${counted(earlier, "day")} to compare with.`;
  const next = gauges.find(({ period }) => period.dueAt > now && period !== latest.period)?.period;
  const isFilling = next !== undefined && (next.readings[0]?.at ?? 0) <= now;
  return isFilling
    ? `${because} ${formatCount(rowsOf(next))} since then, to be judged by ${formatTime(next.dueAt)}.`
    : because;
}

export function watchCompleteness(seen: Observations, brief: Brief): Completeness {
  const { now, since, settings, learns, calendar } = brief;
  const reported = countReported(seen, calendar.timezone);
  if (!reported) {
    return {
      ...nothingToWatch("No run has a row count. It needs the rows loaded, or the table's size."),
      measure: null,
    };
  }
  const telling = learns ? countTelling(seen, reported, calendar.timezone) : reported;
  const learned = learns ? learnedGauges(telling, seen.sizes.at(-1)?.rows ?? 0, brief) : [];
  const stated = statedGauges(reported, settings);
  const hasBands = (series: Gauge[][]): boolean => series.some((gauges) => gauges.some(({ band }) => band));
  const showsStated = !learns || (!hasBands(learned) && hasBands(stated));
  const shown = showsStated ? stated : learned;
  return {
    episodes: [
      ...episodesOf(timelineOf(inOrder(stated), since), false),
      ...episodesOf(timelineOf(inOrder(learned), since), true),
    ],
    state: hasBands(shown) ? "watching" : "learning",
    measure: (showsStated ? reported : telling).measure,
    describe: () => describe(shown, now),
    chart: (range) => chartOf(shown, range, now),
  };
}
