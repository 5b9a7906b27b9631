// What a stronger action would have done to past runs. It asks the engine's own verdicts, so the two cannot drift.
import { judgeRows } from "@/lib/engine/verdicts";
import type { Rule } from "@/lib/model/contract/rules";
import { POOL_ROWS } from "@/lib/model/health/memory";
import { isOverLimit, share } from "@/lib/model/ledger";
import type { StrongerAction } from "@/lib/model/promotion/terms";
import type { Effect, Span } from "@/lib/model/views/promotions";
import type { Status } from "@/lib/model/vocabulary";

/** The check's result in a run that counts. */
export interface PastResult {
  mode: string;
  status: Status;
  passed: number | null;
  failed: number | null;
  received: number | null;
  removed: number;
}

export interface Terms {
  /** Undefined for another tool's rule. */
  rule: Rule | undefined;
  maxDropRate: number | null;
  dropLimit: number;
}

interface Fate {
  /** 0 or 1. */
  stopped: Span;
  removed: Span;
  overLimit: Span;
}

const NONE: Span = { least: 0, most: 0 };
const ROW_TESTS = ["values", "condition", "unique", "references"];

function spanOf(least: boolean, most: boolean): Span {
  return { least: Number(least), most: Number(most) };
}

export function judgesRows(rule: Rule): boolean {
  return ROW_TESTS.includes(rule.test);
}

/** The broken rows that the other rules left in. */
function remainingBroken({ failed, received, removed }: PastResult): Span {
  const most = Math.min(failed ?? 0, received === null ? Infinity : received - removed);
  return { least: Math.min(most, Math.max(0, (failed ?? 0) - removed)), most };
}

/** `fail` judges only the rows that remain, so its count and its share both depend on the overlap. */
function wouldFail(result: PastResult, rule: Rule | undefined): Span {
  const { status, passed, failed, received, removed } = result;
  const warned = status === "warn";
  if (removed === 0 || failed === null || (rule && !judgesRows(rule))) return spanOf(warned, warned);
  const { least, most } = remainingBroken(result);
  if (!rule?.tolerate && !rule?.failures) return spanOf(warned && least > 0, warned && most > 0);
  const { min, above, outside } = rule.failures ?? {};
  // With a lower bound, fewer broken rows can be the failure, and the two ends no longer speak for what is between.
  if (min !== undefined || above !== undefined || outside) return spanOf(false, true);
  const judged = (passed ?? 0) + failed;
  const fails = (broken: number, of: number): boolean =>
    judgeRows({ ...rule, action: "fail" }, broken, of, "load").status === "fail";
  return spanOf(
    fails(least, Math.min(judged, (received ?? 0) - removed)),
    fails(most, Math.max(most, judged - removed)),
  );
}

/** `tolerate` only decides the check's status: every broken row is removed all the same. */
function fateUnderRemoval(result: PastResult, { maxDropRate, dropLimit }: Terms): Fate {
  const { least, most } = remainingBroken(result);
  const received = result.received ?? 0;
  const exceeds = (more: number, limit: number | null): boolean =>
    limit !== null && isOverLimit(share(result.removed + more, received), limit) && more > 0;
  const stopped = spanOf(exceeds(least, maxDropRate), exceeds(most, maxDropRate));
  if (stopped.least) return { stopped, removed: NONE, overLimit: NONE };
  const room = Math.ceil((maxDropRate ?? 0) * received) - result.removed;
  const removed = stopped.most ? { least: 0, most: exceeds(room, maxDropRate) ? room - 1 : room } : { least, most };
  if (isOverLimit(share(result.removed, received), dropLimit)) return { stopped, removed, overLimit: NONE };
  // Health pools a small load with those before it.
  const overLimit = spanOf(
    received >= POOL_ROWS && exceeds(removed.least, dropLimit),
    exceeds(removed.most, dropLimit),
  );
  return { stopped, removed, overLimit };
}

function fateOf(result: PastResult, action: StrongerAction, terms: Terms): Fate {
  if (result.status === "error") return { stopped: spanOf(true, true), removed: NONE, overLimit: NONE };
  if (action !== "fail") return fateUnderRemoval(result, terms);
  return { stopped: wouldFail(result, terms.rule), removed: NONE, overLimit: NONE };
}

export function effectOf(results: PastResult[], action: StrongerAction, terms: Terms, refusal: string | null): Effect {
  const effect: Effect = {
    action,
    refusal,
    rowsRemoved: { ...NONE },
    loadsStopped: { ...NONE },
    rowsHeldBack: { ...NONE },
    loadsOverLimit: { ...NONE },
    runsFailed: 0,
  };
  for (const result of refusal ? [] : results) {
    // An audit removes and stops nothing, and stale rows are still published.
    if (result.mode !== "load" || terms.rule?.test === "freshness") {
      effect.runsFailed += Number(result.status === "warn");
      continue;
    }
    const { stopped, removed, overLimit } = fateOf(result, action, terms);
    for (const end of ["least", "most"] as const) {
      effect.rowsRemoved[end] += removed[end];
      effect.loadsStopped[end] += stopped[end];
      effect.rowsHeldBack[end] += stopped[end] * ((result.received ?? 0) - result.removed);
      effect.loadsOverLimit[end] += overLimit[end];
    }
  }
  return effect;
}
