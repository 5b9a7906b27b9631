// Freshness for one dataset: against its stated limit, or else against its own rhythm.
import { groupBy } from "@/lib/model/collections";
import { formatCount, formatDuration, formatTime } from "@/lib/model/format";
import { DEFAULT_INTERVAL } from "@/lib/model/health/checks";
import type { DayRange } from "@/lib/model/ranges";
import { DAY, dayOf, HOUR, isoDay, MINUTE } from "@/lib/model/time";
import type { MonitorPoint } from "@/lib/model/views/monitors";
import { type Forecast, forecastUpdate, judgeFreshness, type Update } from "@/lib/monitors/freshness";
import { quantile } from "@/lib/monitors/statistics";
import { type Brief, type Findings, type Found, nothingToWatch } from "./findings";
import type { Observations } from "./observe";

/** Each costs a forecast, so of imported history only this many of the longest silences are judged. */
const MOST_GAPS_JUDGED = 100;
const LEAST_GRACE = { share: 0.1, time: 30 * MINUTE };
const RECENT_GAPS = 12;

export interface Lateness extends Findings {
  /** How long checks may stay silent, where that is over the default. */
  learnedHours: number | null;
}

interface Limit {
  expectedAt: number | null;
  deadline: number;
  because: string;
}

/** The silence after each of `times`, and what was allowed for it. */
class Gaps {
  constructor(
    readonly times: number[],
    private readonly now: number,
    readonly limitAfter: (index: number) => Limit | null,
  ) {}

  endOf(index: number): number {
    return this.times[index + 1] ?? this.now;
  }

  lengthOf(index: number): number {
    return Math.max(0, this.endOf(index) - (this.times[index] ?? this.now));
  }

  episodes(indexes: number[], type: "stale" | "overdue", learned: boolean): Found[] {
    return indexes.flatMap((index) => {
      const limit = this.limitAfter(index);
      const until = this.times[index + 1] ?? null;
      if (!limit || limit.deadline >= (until ?? Infinity)) return [];
      const { deadline, because } = limit;
      return { type, learned, since: deadline, until, because, check: null, about: deadline };
    });
  }

  /** For each day, the longest wait that ended in it, or that is overdue now. */
  chart({ first, last }: DayRange): MonitorPoint[] {
    const open = this.times.length - 1;
    const isLate = (this.limitAfter(open)?.deadline ?? Infinity) <= this.now;
    const shown = [...this.times.keys()].filter((index) => index < open || isLate);
    return [...groupBy(shown, (index) => dayOf(this.endOf(index)))]
      .filter(([day]) => day >= first && day <= last)
      .map(([day, indexes]) => {
        const longest = indexes.reduce((a, b) => (this.lengthOf(b) > this.lengthOf(a) ? b : a));
        const index = indexes.includes(open) ? open : longest;
        const from = this.times[index] ?? 0;
        const limit = this.limitAfter(index);
        return {
          day: isoDay(day),
          value: this.lengthOf(index) / HOUR,
          band: limit && {
            low: 0,
            expected: limit.expectedAt && (limit.expectedAt - from) / HOUR,
            high: (limit.deadline - from) / HOUR,
          },
          flagged: limit !== null && limit.deadline < this.endOf(index),
          partial: index === open,
        };
      });
  }
}

function watchStated(
  { updates, foundFresh, polling }: Observations,
  limit: number,
  { now, settings }: Brief,
): Findings {
  const times = [...updates, ...foundFresh].sort((a, b) => a - b);
  // A table that has not changed since it was first looked at is at least that old.
  if (polling.firstAt !== undefined && polling.firstAt < (times[0] ?? Infinity)) times.unshift(polling.firstAt);
  const lastAt = times.at(-1);
  const stated = `It must update at least every ${formatDuration(limit)}`;
  if (lastAt === undefined)
    return nothingToWatch(`${stated}, but no run has shown an update. Its checks are held to that interval.`);
  const gaps = new Gaps(times, now, (index) => {
    const from = times[index] ?? 0;
    return { expectedAt: null, deadline: from + limit, because: `${stated}; nothing since ${formatTime(from)}.` };
  });
  const long = [...times.keys()].filter((index) => index === times.length - 1 || gaps.lengthOf(index) > limit);
  return {
    episodes: settings.freshnessWarns ? [] : gaps.episodes(long, "stale", false),
    state: "watching",
    describe: () =>
      settings.freshnessWarns
        ? `Its contract only warns when it is over ${formatDuration(limit)} old. It was last fresh on ${formatTime(lastAt)}.`
        : `${stated}; the next update is due by ${formatTime(lastAt + limit)}.`,
    chart: (range) => gaps.chart(range),
  };
}

function forecaster(times: number[], { excuses, calendar }: Brief): (index: number) => Forecast | null {
  const excuseAfter = (index: number): number | undefined =>
    excuses.findLast((at) => at > (times[index] ?? Infinity) && at < (times[index + 1] ?? Infinity));
  const updates = times.map(
    (at, index): Update => ({ at, expected: excuses.length > 0 && excuseAfter(index - 1) !== undefined }),
  );
  const forecasts = new Map<number, Forecast | null>();
  return (index) => {
    if (!forecasts.has(index))
      forecasts.set(index, forecastUpdate(updates.slice(0, index + 1), { ...calendar, excusedAt: excuseAfter(index) }));
    return forecasts.get(index) ?? null;
  };
}

/** No forecast allows less than the shortest of the last few gaps and a little, so most gaps need none. */
function suspectGaps(gaps: Gaps, since: number): number[] {
  const open = gaps.times.length - 1;
  const suspects: number[] = [];
  for (let index = open - 1; index >= 3 && gaps.endOf(index) >= since; index--) {
    const shortest = Math.min(gaps.lengthOf(index - 1), gaps.lengthOf(index - 2), gaps.lengthOf(index - 3));
    if (gaps.lengthOf(index) > shortest + Math.max(LEAST_GRACE.time, LEAST_GRACE.share * shortest))
      suspects.push(index);
  }
  return [...suspects.sort((a, b) => gaps.lengthOf(b) - gaps.lengthOf(a)).slice(0, MOST_GAPS_JUDGED), open];
}

/** In whole days, since a change replays the dataset's history. Months differ, so the recent gaps count too. */
function hoursOfSilence(gaps: Gaps, { lastAt, deadline }: Forecast): number | null {
  const recent = [...gaps.times.keys()].slice(-RECENT_GAPS - 1, -1).map((index) => gaps.lengthOf(index));
  const allowed = Math.max(deadline - lastAt, quantile(recent, 0.75) * (1 + LEAST_GRACE.share));
  return allowed > DEFAULT_INTERVAL ? Math.ceil(allowed / DAY) * 24 : null;
}

function watchRhythm(times: number[], type: "stale" | "overdue", brief: Brief): Lateness | undefined {
  const forecastAfter = forecaster(times, brief);
  const forecast = forecastAfter(times.length - 1);
  if (!forecast) return undefined;
  const usually = type === "stale" ? "Usually updates" : "Its checks usually run";
  const gaps = new Gaps(times, brief.now, (index) => {
    const each = forecastAfter(index);
    return each && { ...each, because: `${usually} ${each.rhythm}; nothing since ${formatTime(each.lastAt)}.` };
  });
  return {
    episodes: brief.learns ? gaps.episodes(suspectGaps(gaps, brief.since), type, true) : [],
    state: "watching",
    describe: () => `${usually} ${forecast.rhythm}; the next is due by ${formatTime(forecast.deadline)}.`,
    chart: (range) => gaps.chart(range),
    learnedHours: hoursOfSilence(gaps, forecast),
  };
}

function stillLearning({ updates, polling }: Observations, now: number): Findings {
  if (updates.length === 0 && polling.firstAt === undefined)
    return nothingToWatch("No run has shown an update. A load, a build, or a row count that has changed is one.");
  return {
    episodes: [],
    state: "learning",
    describe: () => `${judgeFreshness(null, now).because} It has seen ${formatCount(updates.length)}.`,
    chart: (range) => new Gaps(updates, now, () => null).chart(range),
  };
}

/** Without updates to go by, it watches whether the dataset's checks keep running. */
export function watchFreshness(seen: Observations, statedHours: number | null, brief: Brief): Lateness {
  if (statedHours !== null) return { ...watchStated(seen, Math.round(statedHours * HOUR), brief), learnedHours: null };
  return (
    watchRhythm(seen.updates, "stale", brief) ??
    watchRhythm(seen.reports, "overdue", brief) ?? { ...stillLearning(seen, brief.now), learnedHours: null }
  );
}
