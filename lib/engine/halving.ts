import { isSluiceError } from "@/lib/model/errors";

/** Whether a rule is to blame, and not the machine or the engine. */
export function isRuleFault(error: unknown): error is Error {
  if (isSluiceError(error)) return error.code === "invalid" || error.code === "not_found";
  return error instanceof Error && error.name === "QueryError";
}

/** Evaluates rules together. If that fails they are halved, until the one at fault stands alone. */
export async function halving<Each>(
  rules: Each[],
  evaluate: (rules: Each[]) => Promise<unknown>,
  blame: (rule: Each, error: Error) => unknown,
): Promise<void> {
  if (rules.length === 0) return;
  try {
    await evaluate(rules);
  } catch (error) {
    if (!isRuleFault(error)) throw error;
    const half = Math.ceil(rules.length / 2);
    if (rules.length === 1) await blame(rules[0] as Each, error);
    else for (const some of [rules.slice(0, half), rules.slice(half)]) await halving(some, evaluate, blame);
  }
}
