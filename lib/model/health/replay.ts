import { dayOf } from "@/lib/model/time";
import type { Standing } from "@/lib/model/vocabulary";
import { applyOutcome, type CheckState, type ChecksByName, type Outcome, type Policy } from "./checks";
import { judge, type Verdict, type Watch } from "./judge";
import { byEventTime, isCounted, type Memory, type RunFacts, rememberCounts, rememberRun } from "./memory";

export interface JudgedRun extends RunFacts {
  results: { check: CheckState; outcome: Outcome }[];
}

/** A day on which a dataset ran or changed health. */
export interface Day {
  day: number;
  runs: number;
  stopped: number;
  received: number;
  dropped: number;
  quarantined: number;
  /** Rows that broke each expectation, by check id. */
  failures: Record<number, number>;
  healthBefore: Standing;
  health: Standing;
  healthSince: number | null;
}

/** A dataset as it was at `time`, and the runs after that. */
export interface History {
  time: number;
  checks: ChecksByName;
  memory: Memory;
  /** The day of `time`, if runs up to then have begun it. */
  openDay?: Day;
  runs: JudgedRun[];
}

export interface Replayed {
  verdict: Verdict;
  since: number | null;
  days: Day[];
  changedChecks: Set<CheckState>;
}

function count(day: Day, run: JudgedRun, memory: Memory): void {
  day.runs += 1;
  day.stopped += Number(run.stopped);
  if (!isCounted(run)) return;
  day.received += run.received ?? 0;
  day.dropped += run.dropped ?? 0;
  day.quarantined += run.quarantined ?? 0;
  rememberCounts(memory, run.at, [run.received ?? 0, (run.dropped ?? 0) + (run.quarantined ?? 0)]);
  for (const { check, outcome } of run.results) {
    if (outcome.failed) day.failures[check.id] = (day.failures[check.id] ?? 0) + outcome.failed;
  }
}

/**
 * Plays a dataset's runs in event-time order up to now, updating its checks and memory in place. Health and
 * rollups come from here alone, which is why the order in which runs arrive cannot change them.
 */
export function replay(
  { time, checks, memory, openDay, runs }: History,
  policy: Policy,
  watch: Watch,
  now: number,
): Replayed {
  const days = openDay ? [openDay] : [];
  const changedChecks = new Set<CheckState>();
  let [health, since] = memory.standing;
  let verdict = judge(checks, memory, policy, watch, time);

  function dayAt(at: number): Day {
    const last = days.at(-1);
    if (last?.day === dayOf(at)) return last;
    const counts = { runs: 0, stopped: 0, received: 0, dropped: 0, quarantined: 0, failures: {} };
    const day: Day = { day: dayOf(at), ...counts, healthBefore: health, health, healthSince: since };
    days.push(day);
    return day;
  }

  function judgeAt(at: number): void {
    verdict = judge(checks, memory, policy, watch, at);
    if (verdict.standing === health) return;
    const day = dayAt(at);
    day.health = health = verdict.standing;
    day.healthSince = since = at;
  }

  if (openDay) Object.assign(openDay, { health, healthSince: since });
  runs.sort(byEventTime).forEach((run, index) => {
    while (verdict.until < run.at) judgeAt(verdict.until);
    for (const { check, outcome } of run.results) if (applyOutcome(check, run.at, outcome)) changedChecks.add(check);
    rememberRun(memory, run);
    count(dayAt(run.at), run, memory);
    if (runs[index + 1]?.at === run.at) return;
    judgeAt(run.at);
    memory.standing = [health, since];
  });
  while (verdict.until <= now) judgeAt(verdict.until);
  return { verdict, since, days, changedChecks };
}
