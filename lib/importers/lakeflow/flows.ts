import { fitName } from "@/lib/importers/foreign-text";
import { entryOf } from "@/lib/model/collections";
import type { Action } from "@/lib/model/vocabulary";
import type { FlowDefinition, FlowProgress, LakeflowFact } from "./facts";

/** One flow in one update. */
export interface Flow {
  name: string;
  dataset: string;
  /** The name of its build check. */
  build: string;
  definition?: FlowDefinition;
  /** Oldest first. */
  progress: FlowProgress[];
  actionOf(rule: string, declaredOn: string): Action | undefined;
}

/** Older pipelines give one name in full and another bare. */
export function sameObject(a: string, b: string): boolean {
  return a === b || a.endsWith(`.${b}`) || b.endsWith(`.${a}`);
}

export function lastPart(name: string): string {
  return name.slice(name.lastIndexOf(".") + 1);
}

/** Every flow that the facts name, views included. The facts come oldest first. */
export function flowsOf(facts: LakeflowFact[]): Flow[] {
  const found = new Map<string, Pick<Flow, "definition" | "progress">>();
  const actions = new Map<string, Action>();
  const flowNamed = (name: string): Pick<Flow, "definition" | "progress"> =>
    entryOf(found, name, () => ({ progress: [] }));
  for (const fact of facts) {
    if (fact.type === "flow") flowNamed(fact.flow).definition = fact;
    if (fact.type === "progress") flowNamed(fact.flow).progress.push(fact);
    if (fact.type === "dataset")
      for (const { name, action } of fact.actions) actions.set(`${fact.dataset}\n${name}`, action);
  }
  // A violation may be logged only on the update, and then stands in for the flow's own FAILED event.
  for (const fact of facts) {
    if (fact.type !== "update" || !fact.failure?.flow) continue;
    const { at, failure } = fact;
    const blamed = fact.failure.flow;
    const flow = found.has(blamed) ? blamed : ([...found.keys()].find((name) => sameObject(name, blamed)) ?? blamed);
    const { progress } = flowNamed(flow);
    if (progress.at(-1)?.failure?.violated?.length) continue;
    progress.push({ type: "progress", at, flow, status: "FAILED", failure });
    progress.sort((a, b) => a.at - b.at);
  }

  const actionOf: Flow["actionOf"] = (rule, declaredOn) => actions.get(`${declaredOn}\n${rule}`);
  return Array.from(found, ([name, { definition, progress }]) => {
    const dataset = definition?.dataset ?? progress.find((event) => event.dataset)?.dataset ?? name;
    const build = sameObject(name, dataset) ? "build" : fitName(`build (${name})`);
    return { name, dataset, build, definition, progress, actionOf };
  });
}
