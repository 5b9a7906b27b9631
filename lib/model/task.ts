// What a task's runs add up to, and how that is said.
import { SluiceError } from "./errors";
import { counted, formatCount, formatList } from "./format";
import { OUTCOMES, type Outcome } from "./views/schedule";

export const MOST_ATTEMPTS = 3;
/** A long stop must not be followed by a long count of the slots it missed. */
export const MOST_SLOTS_COUNTED = 100;

export function noSource(file: string): SluiceError {
  return new SluiceError("invalid", `${file} has no source, and the server needs one to run it.`);
}

/** A run that a task has reported. */
export interface TaskRun {
  id: string;
  delivery?: string;
  outcome: Outcome;
  sentence: string;
}

/** A delivery that a later attempt judges again has one run that counts. */
export function withRun(runs: TaskRun[], run: TaskRun): TaskRun[] {
  return [...runs.filter(({ delivery }) => delivery !== run.delivery), run];
}

export function worseOutcome(a: Outcome, b: Outcome): Outcome {
  return OUTCOMES.indexOf(a) > OUTCOMES.indexOf(b) ? a : b;
}

/** The newest of the worst. */
export function decidingRun(runs: TaskRun[]): TaskRun | undefined {
  const worst = runs.map(({ outcome }) => outcome).reduce(worseOutcome, "ok");
  return runs.findLast(({ outcome }) => outcome === worst);
}

export function describeRuns(runs: TaskRun[]): string {
  const deciding = decidingRun(runs);
  if (!deciding || runs.length === 1) return deciding?.sentence ?? "";
  const bad = runs.flatMap(({ outcome, delivery = "" }) => (outcome === "ok" ? [] : delivery));
  const which = bad.length === 0 ? "All passed" : `${formatCount(bad.length)} did not pass (${formatList(bad, 3)})`;
  return `${counted(runs.length, "delivery", "deliveries")}. ${which}. ${deciding.delivery}: ${deciding.sentence}`;
}
