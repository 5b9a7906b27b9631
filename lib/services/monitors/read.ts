import type { Actor } from "@/lib/model/actor";
import { episodesAt } from "@/lib/model/health/episodes";
import type { Monitor } from "@/lib/model/monitors";
import type { DayRange } from "@/lib/model/ranges";
import { DAY, isoTime, isoTimeOrNull } from "@/lib/model/time";
import type { HistoryQuery } from "@/lib/model/views/dataset";
import type { MonitorsView, MonitorView } from "@/lib/model/views/monitors";
import { resolveRange, viewRange } from "@/lib/model/views/range";
import type { Findings } from "@/lib/monitors/dataset/findings";
import { db } from "@/lib/platform/store/current";
import { loadDataset, refuseConsumer } from "@/lib/services/datasets/load";
import { readTold, type Told, watch } from "./watch";

const VERDICTS_LISTED = 20;

function viewOf(
  monitor: Monitor,
  findings: Findings,
  told: Told,
  isOff: boolean,
  range: DayRange,
  now: number,
): MonitorView {
  const [open] = episodesAt(findings.episodes, now);
  const [worst] = open;
  const past = findings.episodes
    .filter(
      ({ since, until }) =>
        until !== null && until <= now && until > range.first * DAY && since < (range.last + 1) * DAY,
    )
    .sort((a, b) => b.since - a.since);
  const calm = findings.state === "watching" ? "normal" : findings.state;
  return {
    status: isOff ? "off" : (worst?.type ?? calm),
    because: isOff ? "Turned off for this dataset." : (worst?.because ?? findings.describe()),
    verdicts: [...open, ...past.slice(0, VERDICTS_LISTED)].map(({ type, learned, since, until, because, check }) => {
      return { type, learned, since: isoTime(since), until: isoTimeOrNull(until), because, expectation: check };
    }),
    expected: told.excuses
      .filter((excuse) => excuse.monitor === monitor)
      .map(({ at, by, madeAt }) => ({ at: isoTime(at), by, madeAt: isoTime(madeAt) }))
      .reverse(),
    points: isOff ? [] : findings.chart(range),
  };
}

/** Worked out from the runs on each call, so it never waits for the job. */
export async function readMonitors(actor: Actor, query: HistoryQuery): Promise<MonitorsView> {
  const dataset = await loadDataset(db(), actor, "viewer", query);
  refuseConsumer(dataset, "monitors");
  const now = Date.now();
  const range = resolveRange(query);
  const told = (await readTold(db(), [dataset.id]))(dataset);
  const watched = await watch(db(), dataset, told, Math.min(now, range.first * DAY), now);
  const view = (monitor: Monitor): MonitorView =>
    viewOf(monitor, watched[monitor], told, watched.off.includes(monitor), range, now);
  const { dayOnDay = null, weekOnWeek = null, disabled = [] } = told.settings;
  return {
    range: viewRange(query, range),
    freshness: view("freshness"),
    completeness: { ...view("completeness"), measure: watched.completeness.measure },
    dropRate: view("dropRate"),
    settings: { dayOnDay, weekOnWeek, disabled },
    calendar: told.calendar,
  };
}
