import { compareText } from "@/lib/model/collections";
import { NO_VERDICT } from "@/lib/model/databricks";
import type { CheckState, ChecksByName } from "./checks";
import { dropCauseOf } from "./explain";
import type { Verdict } from "./judge";
import type { Memory } from "./memory";

/** `stale`, `incomplete`, `surplus`, `jump` and `drift` are monitors' verdicts. The last three leave health as it is. */
export const FAULT_TYPES = [
  ...(["failed", "stopped", "overLimit", "broken", "overdue"] as const),
  ...(["stale", "incomplete", "surplus", "jump", "drift"] as const),
] as const;
export type FaultType = (typeof FAULT_TYPES)[number];

/** One thing that is wrong with a dataset now. Incidents and the gate read these, and nothing else of its health. */
export interface Fault {
  type: FaultType;
  /** The check that failed, broke or is overdue, or the expectation behind a jump. */
  check?: string;
  /** The rule behind a drop rate that is over its limit. Unlike `check`, it can change while the fault stays the same. */
  cause?: string;
  /** Judged against the dataset's own history, and not by anything that someone stated. */
  learned?: boolean;
  /** Another tool's monitor has no verdict yet, which nobody on call can mend. */
  undecided?: boolean;
  /** A monitor's sentence. */
  because?: string;
  /** When a monitor's verdict began, in event time. */
  since?: number;
}

function isUndecided({ message }: CheckState): boolean {
  return message?.startsWith(NO_VERDICT) ?? false;
}

/** In a fixed order, so that equal faults have equal text. */
export function faultsOf(verdict: Verdict, checks: ChecksByName, memory: Memory): Fault[] {
  const { standing, failing, broken, overdue, stopped, overLimit, episodes } = verdict;
  if (standing === "retired") return [];
  const each = (type: FaultType, states: CheckState[]): Fault[] =>
    states.map(({ name }) => ({ type, check: name })).sort((a, b) => compareText(a.check, b.check));
  return [
    ...each("failed", failing),
    ...(stopped ? [{ type: "stopped" } as const] : []),
    ...(overLimit ? [{ type: "overLimit", cause: dropCauseOf(checks, memory)?.name } as const] : []),
    ...each(
      "broken",
      broken.filter((check) => !isUndecided(check)),
    ),
    ...each("broken", broken.filter(isUndecided)).map((fault) => ({ ...fault, undecided: true })),
    ...each("overdue", overdue),
    ...episodes.map(({ type, check, learned, because, since }) => ({
      type,
      check: check ?? undefined,
      learned,
      because,
      since,
    })),
  ];
}

export function parseFaults(stored: string | null): Fault[] {
  return stored === null ? [] : JSON.parse(stored);
}
