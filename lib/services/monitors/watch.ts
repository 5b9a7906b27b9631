import { groupBy } from "@/lib/model/collections";
import type { Monitor, MonitorSettings } from "@/lib/model/monitors";
import type { CalendarView } from "@/lib/model/views/monitors";
import type { Kind } from "@/lib/model/vocabulary";
import { type Completeness, watchCompleteness } from "@/lib/monitors/dataset/completeness";
import type { Brief, Findings } from "@/lib/monitors/dataset/findings";
import { watchDropRate } from "@/lib/monitors/dataset/jumps";
import { type Lateness, watchFreshness } from "@/lib/monitors/dataset/lateness";
import { observe } from "@/lib/monitors/dataset/observe";
import type { MonitorExcuse, MonitorSetting } from "@/lib/platform/generated/sqlite/client";
import type { Db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { holidaysAround } from "./calendars";
import { failuresIn, readSeenRuns, type Subject } from "./history";

/** All that people have told a dataset's monitors. */
export interface Told {
  settings: MonitorSettings;
  calendar: CalendarView | null;
  /** Oldest first. */
  excuses: MonitorExcuse[];
}

export interface Watched {
  freshness: Lateness;
  completeness: Completeness;
  dropRate: Findings;
  /** Disabled, and with no stated limit to apply. */
  off: Monitor[];
  /** The kinds of check that they now stand for. */
  kinds: Kind[];
  runsRead: number;
  /** The oldest run that was read. */
  firstAt: number;
}

export async function readTold(db: Db, datasetIds: number[]): Promise<(dataset: Subject) => Told> {
  const ids = idList(datasetIds);
  const stored = await db.query<MonitorSetting>(sql`SELECT * FROM "MonitorSetting" WHERE "datasetId" IN ${ids}`);
  const excuses = await db.query<MonitorExcuse>(
    sql`SELECT * FROM "MonitorExcuse" WHERE "datasetId" IN ${ids} ORDER BY at`,
  );
  const calendars = await db.query<CalendarView>(sql`SELECT * FROM "TeamCalendar"`);
  const excusesOf = groupBy(excuses, ({ datasetId }) => datasetId);
  return ({ id, owner }) => {
    const { stated = "{}", byHand = "{}" } = stored.find(({ datasetId }) => datasetId === id) ?? {};
    const calendar = calendars.find(({ team }) => team === owner?.toLowerCase());
    return {
      settings: { ...JSON.parse(stated), ...JSON.parse(byHand) },
      calendar: owner === null ? null : { country: null, timezone: null, ...calendar, team: owner },
      excuses: excusesOf.get(id) ?? [],
    };
  };
}

/** Runs a dataset's monitors over its history. Nothing is stored. */
export async function watch(db: Db, dataset: Subject, told: Told, since: number, time: number): Promise<Watched> {
  // Nothing more arrives for the sample, so its clock stops. Otherwise all of it would be stale by morning.
  const now = dataset.sample ? Math.min(time, dataset.heardAt ?? time) : time;
  const { settings, excuses } = told;
  const { country, timezone } = told.calendar ?? {};
  const holidays = country ? await holidaysAround(country, dataset.lastRunAt ?? now) : undefined;
  const briefFor = (monitor: Monitor): Brief => ({
    now,
    since,
    settings,
    calendar: { timezone: timezone ?? settings.timezone, holidays },
    learns: !settings.disabled?.includes(monitor),
    excuses: excuses.filter((each) => each.monitor === monitor).map(({ at }) => at),
  });
  const runs = await readSeenRuns(db, dataset);
  const seen = observe(runs);
  const findings = {
    freshness: watchFreshness(seen, dataset.intervalHours, briefFor("freshness")),
    completeness: watchCompleteness(seen, briefFor("completeness")),
    dropRate: await watchDropRate(runs, briefFor("dropRate"), failuresIn(db)),
  };
  for (const each of [findings.freshness, findings.completeness]) each.episodes = seen.polling.temper(each.episodes);
  if (dataset.sample)
    for (const each of Object.values(findings)) each.episodes = each.episodes.filter(({ since }) => since <= now);
  const stated = {
    freshness: dataset.intervalHours,
    completeness: settings.dayOnDay ?? settings.weekOnWeek,
    dropRate: null,
  };
  const off = (settings.disabled ?? []).filter((monitor) => stated[monitor] == null);
  return {
    ...findings,
    off,
    kinds: (["freshness", "completeness"] as const).filter(
      (kind) => findings[kind].state === "watching" && !off.includes(kind),
    ),
    runsRead: runs.length,
    firstAt: runs[0]?.at ?? 0,
  };
}
