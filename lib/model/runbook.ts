import type { Fault, FaultType } from "./health/faults";

/** The key of a contract's `runbook` whose step is for the whole dataset. */
export const WHOLE_DATASET = "default";

/** Steps by check name. Null is the whole dataset. */
export type Runbook = ReadonlyMap<string | null, string>;

export interface FirstStep {
  /** Null when it is the whole dataset's step. */
  check: string | null;
  step: string;
}

/** A fault that no check reported takes the step of the contract's check that asks the same question. */
const SAME_QUESTION: Partial<Record<FaultType, string>> = {
  overLimit: "drop_rate",
  stale: "freshness",
  incomplete: "row_count",
  surplus: "row_count",
  jump: "drop_rate",
};

/** The step of the first fault that has its own, or else the dataset's. */
export function firstStepFor(faults: readonly Fault[], runbook: Runbook): FirstStep | undefined {
  if (faults.length === 0) return undefined;
  const named = faults.flatMap(({ type, check, cause }) => [check ?? SAME_QUESTION[type], cause]);
  for (const check of [...named.filter((name) => name !== undefined), null]) {
    const step = runbook.get(check);
    if (step) return { check, step };
  }
  return undefined;
}
