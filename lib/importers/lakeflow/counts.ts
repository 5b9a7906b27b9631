import { addCounts } from "@/lib/importers/collections";
import { fitName } from "@/lib/importers/foreign-text";
import { entryOf } from "@/lib/model/collections";
import type { Ledger } from "@/lib/model/ledger";
import type { CheckTraits } from "@/lib/model/report";
import type { FlowProgress, RuleCounts } from "./facts";
import { type Flow, lastPart, sameObject } from "./flows";

export interface Counts {
  output?: number;
  upserted?: number;
  dropped?: number;
  rules: RuleCounts[];
}

export function hasCounts(event: FlowProgress): boolean {
  return (event.output ?? event.upserted ?? event.dropped ?? event.rules) !== undefined;
}

export function measuresQuality(event: FlowProgress): boolean {
  return (event.dropped ?? event.rules) !== undefined;
}

function isOwn({ dataset }: Pick<RuleCounts, "dataset">, flow: Flow): boolean {
  return !dataset || sameObject(dataset, flow.dataset) || sameObject(dataset, flow.name);
}

export function traitsOf(rule: Pick<RuleCounts, "name" | "dataset">, flow: Flow): CheckTraits {
  const view = isOwn(rule, flow) ? undefined : rule.dataset;
  const suffix = view ? lastPart(view) : rule.name === flow.build && "expectation";
  return {
    name: suffix ? fitName(`${rule.name} (${suffix})`) : rule.name,
    kind: "validity",
    action: flow.actionOf(rule.name, view ?? flow.dataset),
    build: flow.build,
  };
}

/** Each event counts one micro-batch, so they add up. */
export function sumCounts(events: FlowProgress[], flow: Flow): Counts {
  const sum: Omit<Counts, "rules"> = {};
  const rules = new Map<string, RuleCounts>();
  for (const event of events) {
    sum.output = addCounts(sum.output, event.output);
    sum.upserted = addCounts(sum.upserted, event.upserted);
    sum.dropped = addCounts(sum.dropped, event.dropped);
    for (const rule of event.rules ?? []) {
      const total = entryOf(rules, traitsOf(rule, flow).name, () => ({ ...rule, passed: 0, failed: 0 }));
      total.passed += rule.passed;
      total.failed += rule.failed;
    }
  }
  return { ...sum, rules: [...rules.values()] };
}

function mostRowsSeen(rules: RuleCounts[]): number | undefined {
  return rules.reduce((most, rule) => Math.max(most, rule.passed + rule.failed), 0) || undefined;
}

/**
 * Every rule sees all the rows of the dataset it is declared on, so one rule gives the rows received. A view
 * upstream may hold many more or fewer rows than the table, so its rules count only when they must have done the dropping.
 */
function rowsSeen(rules: RuleCounts[], dropped: number, flow: Flow): number | undefined {
  const own = rules.filter((rule) => isOwn(rule, flow));
  const ownExplainDrops = own.reduce((failed, rule) => failed + rule.failed, 0) >= dropped;
  return mostRowsSeen(ownExplainDrops ? own : rules.filter((rule) => rule.failed > 0)) ?? mostRowsSeen(rules);
}

/** Undefined when the log does not say both how many rows came and how many were dropped. */
export function ledgerOf({ output, dropped: stated, rules }: Counts, flow: Flow): Ledger | undefined {
  const nothingFailed = rules.length > 0 && rules.every((rule) => rule.failed === 0);
  const dropped = stated ?? (nothingFailed ? 0 : undefined);
  if (dropped === undefined) return undefined;
  // Upserted rows are no fallback: a CDC flow merges many changes into one.
  const seen = rowsSeen(rules, dropped, flow) ?? (output === undefined ? undefined : dropped + output);
  if (seen === undefined) return undefined;
  const received = Math.max(seen, dropped);
  return { received, accepted: received - dropped, dropped, quarantined: 0 };
}

/** Whether the COMPLETED event may hold the flow's totals, which would then be counted twice. */
export function repeatsTotals(flow: Flow): boolean {
  const index = flow.progress.findLastIndex((event) => event.status === "COMPLETED" && hasCounts(event));
  if (index < 1) return false;
  const figures = ({ output, upserted, dropped, rules }: Counts): (number | undefined)[] => [
    output,
    upserted,
    dropped,
    mostRowsSeen(rules),
  ];
  const earlier = figures(sumCounts(flow.progress.slice(0, index), flow));
  const last = figures(sumCounts(flow.progress.slice(index, index + 1), flow));
  return last.some(Boolean) && last.every((figure, position) => figure === undefined || figure === earlier[position]);
}
