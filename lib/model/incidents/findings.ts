// A fault, in words that may leave Sluice. They are made from counts: a check's own message can quote a row.

import type { Comparison } from "@/lib/model/comparison";
import { failedUnitOf } from "@/lib/model/failed-values";
import { counted, formatCount, formatList, formatRate } from "@/lib/model/format";
import type { CheckState } from "@/lib/model/health/checks";
import type { Fault } from "@/lib/model/health/faults";
import { ownSentenceOf } from "@/lib/model/schemas/shared-causes";

export interface Finding extends Pick<Fault, "type" | "check" | "cause" | "learned"> {
  isBuild?: boolean;
  /** `because` names a cause that strikes many datasets at once. */
  isShared?: boolean;
  because: string;
  /** The event time of the result that it rests on. */
  at: number;
  /** When it began, if that is not `at`. */
  since?: number;
  /** False for what was already old when it arrived. */
  isNews: boolean;
}

export function isSilence({ type }: Pick<Finding, "type">): boolean {
  return type === "overdue" || type === "stale";
}

/** A stale dataset goes on to be overdue, which is the same fault. */
export function keyOf({ type, check }: Pick<Finding, "type" | "check">): string {
  if (isSilence({ type })) return "silence";
  return check === undefined ? type : `${type} ${check}`;
}

/**
 * Leaves out what only follows from another finding, so that it neither alerts by itself nor escapes a silence: the
 * stop that a check caused, and the staleness of a dataset that publishes nothing.
 */
export function withoutEchoes<Item extends Finding>(findings: Item[]): Item[] {
  const hasBadCheck = findings.some(({ type }) => type === "failed" || type === "broken");
  const isHalted = findings.some(({ type, isBuild }) => type === "stopped" || isBuild);
  return findings.filter(({ type }) => !(hasBadCheck && type === "stopped") && !(isHalted && type === "stale"));
}

export const STOPPED = "The load was stopped, and published nothing.";

const MEASURES_SHOWN = 3;
const AGE = String.raw`[\d,.]+ (minute|hour|day|year)s?`;
const ROWS = String.raw`[\d,]+ rows?`;

/** The messages that Sluice itself writes for checks without counts, where they hold only sizes and ages. */
const OWN_MESSAGE = new RegExp(
  `^(${[
    String.raw`${ROWS}; it should be (at least |at most |from )?[\d,]+( to [\d,]+)?`,
    `The newest row (is|was) ${AGE} old(; the limit is ${AGE})?`,
    String.raw`[\d,]+ of ${ROWS} removed \([\d.]+%\); the limit is [\d.]+%`,
  ].join("|")})\\.$`,
);

/** Totals only: the keys that differ are values of rows. */
function describeDifference({ name, failed, passed }: Failure, { totals }: Comparison): string {
  const keys = (failed ?? 0) + (passed ?? 0);
  const where = keys > 1 ? ` for ${formatCount(failed ?? 0)} of ${counted(keys, "key")}` : "";
  const off = totals
    .filter(({ difference }) => Number(difference) !== 0)
    .slice(0, MEASURES_SHOWN)
    .map(({ measure, expected, loaded }) => `${measure} should be ${expected ?? 0} and is ${loaded ?? 0}`);
  return `${name} differs${where}${off.length > 0 ? `: ${off.join("; ")}` : ""}.`;
}

/** Takes these reconciliations' totals out of a text, or of JSON, that has sentences of `describeDifference`. */
export function withoutTotals(text: string, checks: string[]): string {
  const names = checks.flatMap((name) => [name, JSON.stringify(name).slice(1, -1)]);
  return text.replace(/ differs( for [\d,]+ of [\d,]+ keys)?: .*?\.(?=[ "]|$)/g, (whole, where = "", at: number) =>
    names.some((name) => text.endsWith(name, at)) ? ` differs${where}.` : whole,
  );
}

export type Failure = Pick<CheckState, "name" | "kind" | "passed" | "failed" | "message">;

export function describeFailure(check: Failure, comparison?: Comparison): string {
  const { name, kind, passed, failed, message } = check;
  if (kind === "build") return "Its build failed.";
  if (comparison) return describeDifference(check, comparison);
  const told = ownSentenceOf(check);
  if (told) return told;
  if (message && OWN_MESSAGE.test(message)) return `${name} failed: ${message.replace(/^The/, "the")}`;
  if (!failed) return `${name} failed.`;
  if (passed === null) return `${name} failed on ${counted(failed, failedUnitOf(check))}.`;
  const judged = failed + passed;
  return `${name} failed on ${formatCount(failed)} of ${counted(judged, "row")} (${formatRate(failed / judged)}).`;
}

const HEADLINES: Partial<Record<Fault["type"], string>> = {
  stopped: "its last load was stopped",
  overLimit: "its drop rate is over its limit",
  stale: "it is stale",
  incomplete: "it is incomplete",
  overdue: "its results are overdue",
};

/** To follow a dataset's name: "unique_id and has_email failed". */
export function headlineOf(findings: readonly Finding[]): string {
  const named = (wanted: Fault["type"]): string =>
    formatList(findings.flatMap(({ type, check }) => (type === wanted ? (check ?? []) : [])));
  const [shared] = findings.filter(({ isShared }) => isShared);
  if (shared && findings.every(({ type, isShared }) => isShared || type !== "failed"))
    return shared.because.charAt(0).toLowerCase() + shared.because.slice(1, -1);
  if (named("failed")) return `${named("failed")} failed`;
  const [, stated] = Object.entries(HEADLINES).find(([type]) => findings.some((each) => each.type === type)) ?? [];
  return named("broken") ? `${named("broken")} could not be evaluated` : (stated ?? "it fails");
}
