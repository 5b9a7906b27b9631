// A continuous update logs every micro-batch for weeks. Its progress events are therefore added up: one sum for each
// flow, day and kind of event. The fold needs no more, since an outcome depends only on the last event of each kind.
import { addCounts } from "@/lib/importers/collections";
import { compareText } from "@/lib/model/collections";
import { dayOf } from "@/lib/model/time";
import { hasCounts, measuresQuality } from "./counts";
import type { FlowProgress, LakeflowFact, RuleCounts } from "./facts";

/** All that an event says, apart from its counts and its time of day. */
function kindOf(fact: LakeflowFact): string | undefined {
  if (fact.type !== "progress") return undefined;
  const { at, pipeline, flow, dataset, status, failure } = fact;
  return JSON.stringify([dayOf(at), pipeline, flow, dataset, status, failure, hasCounts(fact), measuresQuality(fact)]);
}

function addRules(events: FlowProgress[]): RuleCounts[] | undefined {
  const totals = new Map<string, RuleCounts>();
  for (const { name, dataset, passed, failed } of events.flatMap(({ rules }) => rules ?? [])) {
    const key = `${name}\n${dataset ?? ""}`;
    const total = totals.get(key);
    totals.set(key, { name, dataset, passed: passed + (total?.passed ?? 0), failed: failed + (total?.failed ?? 0) });
  }
  return totals.size === 0 ? undefined : [...totals].sort(([a], [b]) => compareText(a, b)).map(([, total]) => total);
}

function add(events: FlowProgress[]): FlowProgress {
  const total = (count: "output" | "upserted" | "dropped"): number | undefined =>
    events.reduce<number | undefined>((sum, event) => addCounts(sum, event[count]), undefined);
  const { pipeline, flow, dataset, status, failure } = events[0] as FlowProgress;
  return {
    type: "progress",
    at: events.reduce((newest, { at }) => Math.max(newest, at), 0),
    pipeline,
    flow,
    dataset,
    status,
    failure,
    output: total("output"),
    upserted: total("upserted"),
    dropped: total("dropped"),
    rules: addRules(events),
  };
}

export const progressSums = { kindOf, add };
