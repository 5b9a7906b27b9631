import { addCounts } from "@/lib/importers/collections";
import { kindOfTest } from "@/lib/importers/foreign-text";
import { entryOf } from "@/lib/model/collections";
import type { CheckResult, Report, SourceEvent } from "@/lib/model/report";
import { statusFromCounts } from "@/lib/model/run-record";

/** One metric of one micro-batch. */
export interface DqxFact {
  dataset: string;
  id: string;
  at: number;
  /** The table that was read. */
  source?: string;
  input?: number;
  errors?: number;
  warnings?: number;
  valid?: number;
  checks?: [name: string, errors: number, warnings: number][];
}

/** Stands for every rule where DQX is too old to count each. */
const ALL_RULES = "dqx_rules";

function resultOf(name: string, errors: number, warnings: number, input: number | undefined): CheckResult {
  // A rule that nothing broke does not show what it would have done.
  const action = errors > 0 ? "quarantine" : warnings > 0 ? "warn" : undefined;
  const failed = errors + warnings;
  const passed = input === undefined ? undefined : Math.max(0, input - failed);
  return {
    name,
    kind: kindOfTest(name),
    action,
    status: statusFromCounts(failed, action ?? "warn", "load"),
    passed,
    failed,
  };
}

/** Only rows with errors are withheld, so warnings are in no ledger. */
export function foldDqxRun(events: SourceEvent<DqxFact>[]): Report {
  const facts = events.map(({ fact }) => fact).sort((a, b) => a.at - b.at);
  const { dataset, id, at, source } = facts.at(-1) as DqxFact;
  const sum = (metric: "input" | "errors" | "warnings"): number | undefined =>
    facts.reduce<number | undefined>((total, fact) => addCounts(total, fact[metric]), undefined);
  const [input, errors, warnings] = [sum("input"), sum("errors"), sum("warnings")];
  const byRule = new Map<string, [errors: number, warnings: number]>();
  for (const [name, ...counts] of facts.flatMap(({ checks = [] }) => checks)) {
    const total = entryOf(byRule, name, (): [number, number] => [0, 0]);
    total[0] += counts[0];
    total[1] += counts[1];
  }
  if (byRule.size === 0 && errors !== undefined) byRule.set(ALL_RULES, [errors, errors > 0 ? 0 : (warnings ?? 0)]);
  const hasLedger = input !== undefined && errors !== undefined && errors <= input;
  const rows = hasLedger ? { received: input, accepted: input - errors, dropped: 0, quarantined: errors } : undefined;
  const checks = Array.from(byRule, ([name, counts]) => resultOf(name, ...counts, input));
  return {
    runs: [{ dataset, id, at, mode: "load", rows, checks }],
    updates: [],
    definitions: source && source !== dataset ? [{ at, edges: [{ from: source, to: dataset }] }] : [],
  };
}
