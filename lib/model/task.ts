// What a task's runs add up to, and how that is said.
import type { Contract } from "./contract/schema";
import { isTopic } from "./contract/source";
import { isSluiceError, SluiceError } from "./errors";
import { counted, formatCount, formatList } from "./format";
import type { Reply, TaskRun } from "./task-protocol";
import { OUTCOMES, type Outcome } from "./views/schedule";

export const MOST_ATTEMPTS = 3;
/** A long stop must not be followed by a long count of the slots it missed. */
export const MOST_SLOTS_COUNTED = 100;

export const NEVER_ENDS =
  "Its source is a topic, which never ends and so is not run on a schedule. `sluice watch` checks it all the time.";

export function requireRunnable(file: string, { source }: Contract): void {
  if (!source) throw new SluiceError("invalid", `${file} has no source, and the server needs one to run it.`);
  if (isTopic(source)) throw new SluiceError("invalid", `${file}: ${NEVER_ENDS}`);
}

/** A refusal goes back to the task, which decides whether it can go on. */
export function replyOf(answering: Promise<unknown>): Promise<Reply> {
  return answering.then(
    (answer) => ({ answer }),
    (error: unknown) => {
      if (!isSluiceError(error)) throw error;
      return { refusal: { code: error.code, message: error.message } };
    },
  );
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
