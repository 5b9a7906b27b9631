import { WELL_FORMED } from "@/lib/model/contract/rules";
import { failedUnitOf } from "@/lib/model/failed-values";
import { counted, formatCount, formatDate, formatDuration, formatList, formatRate } from "@/lib/model/format";
import { ownSentenceOf } from "@/lib/model/schemas/shared-causes";
import { type CheckState, type ChecksByName, DEFAULT_DROP_LIMIT, intervalOf, type Policy } from "./checks";
import { type EpisodeType, isFlag } from "./episodes";
import type { Verdict } from "./judge";
import { type Memory, pooled, usualRate } from "./memory";

function named(checks: CheckState[]): string {
  return formatList(checks.map(({ name }) => name).sort());
}

function extentOf(check: CheckState): string {
  const { kind, passed, failed } = check;
  // A reconciliation counts keys, not rows.
  if (!failed || kind === "accuracy") return "";
  if (passed === null) return ` on ${counted(failed, failedUnitOf(check))}`;
  return ` on ${formatCount(failed)} of ${counted(failed + passed, "row")}`;
}

function explainFailures(failing: CheckState[]): string[] {
  const rules = failing
    .filter(({ kind }) => kind !== "build" && kind !== "freshness")
    .filter((check) => !ownSentenceOf(check));
  const stale = failing.filter(({ kind }) => kind === "freshness");
  const extent = rules.length === 1 && rules[0] ? extentOf(rules[0]) : "";
  return [
    rules.length > 0 ? `${named(rules)} failed${extent}.` : "",
    ...failing.map((check) => ownSentenceOf(check) ?? ""),
    failing.some(({ kind }) => kind === "build") ? "Its build failed." : "",
    stale.length > 0 ? "It is stale." : "",
    stale.length === 1 ? (stale[0]?.message ?? "") : "",
  ];
}

/** A stream's counts are those of a whole hour, and its messages tell of the burst. */
function explainStream(failing: CheckState[]): string[] {
  const [first, ...others] = failing.filter(({ kind }) => kind !== "freshness");
  return [
    first ? `${named([first, ...others])} failed. ${first.message ?? ""}`.trim() : "",
    ...explainFailures(failing.filter(({ kind }) => kind === "freshness")),
  ];
}

/** The rule that most of the last load's removed rows broke. Unknown where small loads were pooled. */
export function dropCauseOf(checks: ChecksByName, memory: Memory): CheckState | undefined {
  if (memory.pool.length > 1) return undefined;
  const [, removed] = pooled(memory);
  const [cause] = [...checks.values()]
    .filter(({ at, action, failed }) => at === memory.poolAt && action !== "warn" && failed && failed <= removed)
    .sort((a, b) => (b.failed ?? 0) - (a.failed ?? 0) || a.name.localeCompare(b.name));
  return cause;
}

/** A rule whose action is unknown may only warn, so its failures are not called drops. */
function explainCause(cause: CheckState | undefined, removed: number): string {
  if (!cause?.failed) return "";
  if (cause.action === null) return `${counted(cause.failed, "row")} broke ${cause.name}.`;
  return `${cause.failed === removed ? "All" : formatRate(cause.failed / removed)} of them broke ${cause.name}.`;
}

export function explainDrops(checks: ChecksByName, memory: Memory, policy: Policy): string[] {
  const [received, removed] = pooled(memory);
  const limit = formatRate(policy.dropLimit ?? DEFAULT_DROP_LIMIT);
  const rounded = formatRate(removed / received);
  const amount = rounded === limit ? formatCount(removed) : rounded;
  const usual = usualRate(memory);
  return [
    `Dropped ${amount} of ${counted(received, "row")}, over its limit of ${limit}${usual === null ? "" : `; usually ${formatRate(usual)}`}.`,
    explainCause(dropCauseOf(checks, memory), removed),
  ];
}

function explainSilence({ overdue, live }: Verdict, policy: Policy): string {
  if (overdue.length === 0) return "";
  const since = formatDate(overdue.reduce((newest, { at }) => Math.max(newest, at ?? 0), 0));
  const who = overdue.length === live ? "Nothing has" : `${named(overdue)} ${overdue.length > 1 ? "have" : "has"} not`;
  return `${who} reported since ${since}; a result is expected at least every ${formatDuration(intervalOf(policy))}.`;
}

/** One sentence for each type, and none for what the dataset's own checks account for. */
function explainEpisodes({ episodes, overLimit, overdue, stopped, failing }: Verdict, flags: boolean): string[] {
  const said: Partial<Record<EpisodeType, boolean>> = {
    stale: stopped || failing.some(({ kind }) => kind === "build" || kind === "freshness"),
    jump: overLimit,
    overdue: overdue.length > 0,
  };
  return episodes
    .filter(({ type }, index) => isFlag(type) === flags && type !== episodes[index - 1]?.type)
    .filter(({ type }) => !said[type])
    .map(({ because }) => because);
}

function explainPassing({ live, warning }: Verdict): string {
  if (warning.length > 0) return `No check fails. ${named(warning)} ${warning.length > 1 ? "warn" : "warns"}.`;
  return live === 1 ? "Its one check passes." : `All ${formatCount(live)} checks pass.`;
}

/** Why a dataset has its health, in sentences with numbers. */
export function explain(verdict: Verdict, checks: ChecksByName, memory: Memory, policy: Policy): string | null {
  const { standing, live, broken } = verdict;
  if (standing === "retired") return "Retired. It comes back if it reports again.";
  const flags = explainEpisodes(verdict, true);
  if (standing === "unmonitored") return flags.join(" ") || null;
  if (standing === "healthy") return [explainPassing(verdict), ...flags].join(" ");
  return [
    verdict.stopped ? "The last load was stopped." : "",
    ...(policy.isStream ? explainStream : explainFailures)(verdict.failing),
    ...explainEpisodes(verdict, false),
    ...(verdict.overLimit ? explainDrops(checks, memory, policy) : []),
    broken.length > 0 ? `${named(broken)} could not be evaluated.` : "",
    broken.length === 1 && broken[0]?.name === WELL_FORMED ? (broken[0].message ?? "") : "",
    ...new Set(broken.map((check) => ownSentenceOf(check) ?? "")),
    standing === "unknown" ? explainSilence(verdict, policy) : "",
    standing === "unknown" && live === 0 && memory.report ? "Its last run reported no checks." : "",
    ...flags,
  ]
    .filter(Boolean)
    .join(" ");
}
