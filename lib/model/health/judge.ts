import { isOverLimit } from "@/lib/model/ledger";
import { HEALTHS, type Health, type Kind, type Standing } from "@/lib/model/vocabulary";
import { type CheckState, type ChecksByName, DEFAULT_DROP_LIMIT, type Policy, standingOf } from "./checks";
import { type Episode, episodesAt, FAILED_KINDS } from "./episodes";
import { latestRate, type Memory } from "./memory";

export interface Verdict {
  standing: Standing;
  failing: CheckState[];
  broken: CheckState[];
  overdue: CheckState[];
  warning: CheckState[];
  /** Checks that have run and are not retired. */
  live: number;
  stopped: boolean;
  overLimit: boolean;
  /** The monitors' verdicts that stand, worst first. */
  episodes: Episode[];
  kinds: Partial<Record<Kind, Health>>;
  /** When time alone next changes this. */
  until: number;
}

/** What the monitors add to a dataset's own checks. */
export interface Watch {
  episodes: readonly Episode[];
  /** The kinds of check that they stand for. */
  kinds: readonly Kind[];
}

function worseHealth(a: Health | undefined, b: Health): Health {
  return a && HEALTHS.indexOf(a) < HEALTHS.indexOf(b) ? a : b;
}

/** A dataset's health at a time, given all that it had reported by then. Silence and errors are never green. */
export function judge(checks: ChecksByName, memory: Memory, policy: Policy, watch: Watch, time: number): Verdict {
  const [episodes, episodesUntil] = episodesAt(watch.episodes, time);
  const verdict: Verdict = {
    standing: "healthy",
    failing: [],
    broken: [],
    overdue: [],
    warning: [],
    live: 0,
    stopped: memory.load?.[1] ?? false,
    overLimit: !policy.isStream && isOverLimit(latestRate(memory), policy.dropLimit ?? DEFAULT_DROP_LIMIT),
    episodes,
    kinds: {},
    until: episodesUntil,
  };
  for (const check of checks.values()) {
    if (check.at === null) continue;
    const { status, retired, overdue, until } = standingOf(check, checks, policy, time);
    if (retired) continue;
    verdict.live += 1;
    verdict.until = Math.min(verdict.until, until);
    if (status === "fail") verdict.failing.push(check);
    else if (status === "error") verdict.broken.push(check);
    else if (overdue) verdict.overdue.push(check);
    if (status === "warn") verdict.warning.push(check);
    const health = status === "fail" ? "unhealthy" : status === "error" || overdue ? "unknown" : "healthy";
    if (check.kind) verdict.kinds[check.kind] = worseHealth(verdict.kinds[check.kind], health);
  }
  for (const kind of watch.kinds) verdict.kinds[kind] ??= "healthy";
  const failedKinds = episodes.flatMap(({ type }) => FAILED_KINDS[type] ?? []);
  for (const kind of failedKinds) verdict.kinds[kind] = "unhealthy";
  const isSilent = episodes.some(({ type }) => type === "overdue");

  const [reportedAt, blank] = memory.report ?? [0, false];
  const retiresAt = Math.min(
    ...[policy.omittedAt, policy.retiredAt].map((at) => (at !== null && at >= reportedAt ? at : Infinity)),
  );
  if (retiresAt > time) verdict.until = Math.min(verdict.until, retiresAt);

  if (verdict.live === 0 && retiresAt <= time) verdict.standing = "retired";
  else if (verdict.failing.length > 0 || verdict.stopped || verdict.overLimit || failedKinds.length > 0)
    verdict.standing = "unhealthy";
  else if (verdict.broken.length > 0 || verdict.overdue.length > 0 || isSilent) verdict.standing = "unknown";
  else if (verdict.live === 0) verdict.standing = blank ? "unknown" : "unmonitored";
  return verdict;
}
