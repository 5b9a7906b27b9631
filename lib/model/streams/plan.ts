// What a contract means on a topic.
import { type Rule, rulesOf } from "@/lib/model/contract/rules";
import { type Contract, modeOf } from "@/lib/model/contract/schema";
import { isTopic } from "@/lib/model/contract/source";
import type { CheckTraits } from "@/lib/model/report";
import { MINUTE } from "@/lib/model/time";

export const FRESHNESS = "freshness";
export const DROP_RATE = "drop_rate";
export const EVENT_TIME = "event_time_found";
export const NOTHING_MISSED = "nothing_missed";

export interface StreamSettings {
  windowMs: number;
  /** The share that is checked, unless all of it is. */
  sample: number | undefined;
  eventTime: string | undefined;
  staleAfter: number;
}

export function streamSettingsOf({ source, freshness }: Contract): StreamSettings {
  const { window: windowMs = 5000, sample, eventTime = freshness?.column, staleAfter } = source ?? {};
  return {
    windowMs,
    sample: sample === 1 ? undefined : sample,
    eventTime,
    // Less would pass between two windows of a busy topic.
    staleAfter: Math.max(3 * windowMs, staleAfter ?? freshness?.within ?? 15 * MINUTE),
  };
}

/** How long a watcher may stay silent before others take its partitions. */
export function leaseOf(windowMs: number): number {
  return 2 * windowMs + 5000;
}

/** The rules that a watcher evaluates on each window. A key that a message lacks is NULL, and never a change of schema. */
export function windowRulesOf(contract: Contract): Rule[] {
  return rulesOf(contract).filter((rule) =>
    rule.test === "schema" ? rule.fault === "extra" : rule.test !== "freshness" && rule.test !== "dropRate",
  );
}

/** The checks that the server judges, across windows and watchers. */
export function streamChecksOf(contract: Contract): CheckTraits[] {
  const removes: CheckTraits[] =
    modeOf(contract) === "load" ? [{ name: DROP_RATE, kind: "completeness", action: "fail" }] : [];
  const column = contract.source?.eventTime;
  const timed: CheckTraits[] = column ? [{ name: EVENT_TIME, kind: "completeness", action: "warn", column }] : [];
  return [
    { name: FRESHNESS, kind: "freshness", action: "fail", column: contract.freshness?.column },
    ...removes,
    ...timed,
    {
      name: NOTHING_MISSED,
      kind: "completeness",
      action: "warn",
      description: "Kafka deleted no message before it was read.",
    },
  ];
}

/** Every check that a contract makes, whatever its source. */
export function checksOf(contract: Contract): CheckTraits[] {
  return isTopic(contract.source) ? [...windowRulesOf(contract), ...streamChecksOf(contract)] : rulesOf(contract);
}
