import { uniqueBy } from "@/lib/importers/collections";
import { fitName, sentenceWithClass } from "@/lib/importers/foreign-text";
import { groupBy } from "@/lib/model/collections";
import type { CheckResult, Run } from "@/lib/model/report";
import { statusFromCounts } from "@/lib/model/run-record";
import { dayOf, isoDay } from "@/lib/model/time";
import { hasCounts, ledgerOf, repeatsTotals, sumCounts, traitsOf } from "./counts";
import type { Failure, FlowProgress } from "./facts";
import type { Flow } from "./flows";

export interface UpdateContext {
  pipeline: string;
  update: string;
  /** A triggered flow is not built until it completes, whereas a continuous one never completes. */
  triggered: boolean;
}

type Outcome = { state: "progressing" | "completed" | "excluded" | "skipped" } | { state: "failed"; failure?: Failure };

const REPEATED_TOTALS =
  "Its COMPLETED event has the same counts as the earlier events together, so rows may be counted twice.";

function nextOutcome(outcome: Outcome | undefined, event: FlowProgress, triggered: boolean): Outcome | undefined {
  if (event.status === "FAILED" || event.failure?.violated) {
    // One failure is often logged twice, and only one of the events says why.
    const earlier = outcome?.state === "failed" ? outcome.failure : undefined;
    return {
      state: "failed",
      failure: earlier?.violated && !event.failure?.violated ? earlier : (event.failure ?? earlier),
    };
  }
  if (event.status === "COMPLETED") return { state: "completed" };
  if (event.status === "EXCLUDED") return { state: "excluded" };
  if (outcome?.state === "completed") return outcome;
  if (event.status === "SKIPPED" || event.status === "STOPPED") {
    return outcome?.state === "failed" ? outcome : { state: "skipped" };
  }
  const alive = event.status === "IDLE" || (hasCounts(event) && !triggered);
  return alive ? { state: "progressing" } : outcome;
}

export function outcomeOf(events: FlowProgress[], triggered: boolean): Outcome | undefined {
  return events.reduce<Outcome | undefined>((outcome, event) => nextOutcome(outcome, event, triggered), undefined);
}

function buildResult(flow: Flow, outcome: Outcome): CheckResult {
  const check = { name: flow.build, kind: "build" } as const;
  if (outcome.state === "failed") {
    const { errorClass, violated } = outcome.failure ?? {};
    const message = violated ? "An expectation stopped the flow." : sentenceWithClass("The flow failed", errorClass);
    return { ...check, status: "fail", message };
  }
  if (outcome.state === "skipped" || outcome.state === "excluded") return { ...check, status: "skipped" };
  const repeated = outcome.state === "completed" && repeatsTotals(flow);
  return { ...check, status: "pass", message: repeated ? REPEATED_TOTALS : undefined };
}

function runsOfDay(flow: Flow, events: FlowProgress[], { pipeline, update, triggered }: UpdateContext): Run[] {
  const at = events.at(-1)?.at ?? 0;
  const id = `${update}/${flow.name}/${isoDay(dayOf(at))}`;
  const base = { dataset: flow.dataset, id: fitName(id), at, mode: "load", pipeline, update, flow: flow.name } as const;
  const counts = sumCounts(events, flow);
  const rows = ledgerOf(counts, flow);
  const expectations = counts.rules.map((rule): CheckResult => {
    const traits = traitsOf(rule, flow);
    const status = statusFromCounts(rule.failed, traits.action ?? "warn", "load");
    return { ...traits, status, passed: rule.passed, failed: rule.failed };
  });
  const counted: Run = {
    ...base,
    rows,
    written: rows ? undefined : (counts.output ?? counts.upserted),
    checks: expectations,
  };
  const lastBatch = events.findLast(hasCounts);
  const outcome = outcomeOf(events, triggered);
  if (!outcome) return lastBatch ? [counted] : [];

  const build = buildResult(flow, outcome);
  const violated = outcome.state === "failed" ? outcome.failure?.violated : undefined;
  if (!violated) return [{ ...counted, checks: [build, ...expectations] }];
  const violations = uniqueBy(violated, String).map(
    (name): CheckResult => ({ ...traitsOf({ name }, flow), action: "fail", status: "fail" }),
  );
  const stopped: Run = { ...base, id: fitName(`${id}/stopped`), stopped: true, checks: [build, ...violations] };
  // Earlier micro-batches were committed, and a stopped run stays out of the rates, so they get a run of their own.
  return lastBatch ? [{ ...counted, at: lastBatch.at }, stopped] : [stopped];
}

/** A run for each UTC day, since a continuous update can last for weeks. */
export function runsOfFlow(flow: Flow, context: UpdateContext): Run[] {
  const days = groupBy(flow.progress, (event) => dayOf(event.at));
  return [...days.values()].flatMap((events) => runsOfDay(flow, events, context));
}
