import { setTimeout as sleep } from "node:timers/promises";
import { printProgress } from "@/cli/terminal";
import { isSluiceError, type SluiceError } from "@/lib/model/errors";
import { CONCERN_WORDS } from "@/lib/model/gate/terms";
import type { GateView } from "@/lib/model/views/gate";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;
/** Asking again cannot mend these. A server that restarts during a long wait is waited for. */
const LASTING = ["invalid", "unauthenticated", "forbidden", "not_found"];

function describeObstacle(outcome: GateView | SluiceError): string {
  if (isSluiceError(outcome)) return outcome.message;
  const reason = outcome.reasons.find(({ type }) => type === "awaited") ?? outcome.reasons[0];
  return reason ? `${reason.dataset} ${CONCERN_WORDS[reason.type]}.` : "";
}

/** Gives the first final answer, or else the one at the deadline. */
export async function waitForAnswer(
  ask: () => Promise<GateView>,
  isFinal: (answer: GateView) => boolean,
  waitMs: number,
): Promise<GateView> {
  const deadline = performance.now() + waitMs;
  let said = "";
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const outcome = await ask().catch((error: unknown) => {
      if (!isSluiceError(error) || LASTING.includes(error.code) || performance.now() >= deadline) throw error;
      return error;
    });
    const left = deadline - performance.now();
    if (!isSluiceError(outcome) && (isFinal(outcome) || left <= 0)) return outcome;
    const obstacle = describeObstacle(outcome);
    if (obstacle !== said) printProgress(`Waiting: ${obstacle}`);
    said = obstacle;
    await sleep(Math.max(0, Math.min(pause, left)));
  }
}
