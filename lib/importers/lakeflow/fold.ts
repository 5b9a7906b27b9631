import { sentenceWithClass } from "@/lib/importers/foreign-text";
import type { PipelineUpdate, Report, SourceEvent } from "@/lib/model/report";
import { definitionsOf } from "./definitions";
import { type FlowProgress, idsOf, type LakeflowFact, type UpdateProgress } from "./facts";
import { outcomeOf, runsOfFlow } from "./flow-runs";
import { type Flow, flowsOf } from "./flows";

/** Orders events of the same millisecond: an ending comes last, and a failure last of all. */
function finality(fact: LakeflowFact): number {
  const state = fact.type === "progress" ? fact.status?.toLowerCase() : fact.type === "update" && fact.state;
  return state === "failed" ? 2 : Number(state === "completed");
}

/** An update that fails or is cancelled logs no ending for the flows it interrupts, so they are given one. */
function endUnfinished(flows: Flow[], end: UpdateProgress, triggered: boolean): Flow[] {
  const states = flows.map((flow) => outcomeOf(flow.progress, triggered)?.state);
  const takesBlame = end.state === "failed" && !states.includes("failed");
  return flows.map((flow, index) => {
    const state = states[index];
    if (state === "completed" || state === "excluded" || state === "failed") return flow;
    if (state === "skipped" && !takesBlame) return flow;
    const ending: FlowProgress = {
      type: "progress",
      at: Math.max(end.at, flow.progress.at(-1)?.at ?? 0),
      flow: flow.name,
      status: takesBlame ? "FAILED" : "STOPPED",
      failure: takesBlame ? { errorClass: end.failure?.errorClass } : undefined,
    };
    return { ...flow, progress: [...flow.progress, ending] };
  });
}

/** All that is known of one update of a pipeline. */
export function foldUpdate(events: SourceEvent<LakeflowFact>[], group: string): Report {
  const [pipelineId, update] = idsOf(group);
  const facts = events.map(({ fact }) => fact).sort((a, b) => a.at - b.at || finality(a) - finality(b));
  const pipeline = facts.findLast((fact) => fact.pipeline)?.pipeline ?? pipelineId;
  const { validateOnly = false, triggered = false } = facts.find((fact) => fact.type === "created") ?? {};
  const end = facts.filter((fact) => fact.type === "update").findLast(({ state }) => state !== "running");
  const failed = end?.state === "failed";

  const flows = flowsOf(facts);
  const tables = validateOnly ? [] : flows.filter((flow) => !flow.definition?.view);
  const ended = end && end.state !== "completed" ? endUnfinished(tables, end, triggered) : tables;
  const failure = failed ? sentenceWithClass("The update failed", end.failure?.errorClass) : undefined;
  const summary: PipelineUpdate = {
    pipeline,
    update,
    at: facts.at(-1)?.at ?? 0,
    state: end?.state ?? "running",
    message: validateOnly ? "Validation only: no table was changed." : failure,
    failedBeforeFlows: (failed && !validateOnly && tables.length === 0) || undefined,
  };
  return {
    runs: ended.flatMap((flow) => runsOfFlow(flow, { pipeline, update, triggered })),
    updates: [summary],
    definitions: definitionsOf(pipelineId, facts, flows),
  };
}
