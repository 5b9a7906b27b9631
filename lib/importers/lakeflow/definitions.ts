import { uniqueBy } from "@/lib/importers/collections";
import { fitName } from "@/lib/importers/foreign-text";
import { walkThrough } from "@/lib/importers/graph";
import { groupBy } from "@/lib/model/collections";
import type { Definition } from "@/lib/model/report";
import { measuresQuality, sumCounts, traitsOf } from "./counts";
import type { LakeflowFact } from "./facts";
import type { Flow } from "./flows";

// Definitions are never withdrawn, so they say only what no event still to come can contradict.

function graphOf(pipelineId: string, facts: LakeflowFact[], flows: Flow[]): Definition[] {
  const defined = facts.filter((fact) => fact.type === "flow");
  const [first, last] = [defined[0], defined.at(-1)];
  if (!first || !last) return [];
  const isComplete =
    facts.some((fact) => (fact.type === "created" || fact.type === "update") && fact.at <= first.at) &&
    facts.some((fact) => (fact.type === "progress" || fact.type === "update") && fact.at > last.at);

  const tables = flows.filter(({ definition }) => definition && !definition.view);
  const tableNames = new Set(tables.map((flow) => flow.dataset));
  const views = groupBy(
    defined.filter((flow) => flow.view),
    (view) => view.dataset,
  );
  const edges = tables.flatMap(({ dataset, definition }) =>
    walkThrough(definition?.inputs ?? [], (name) => views.get(name)?.flatMap((view) => view.inputs))
      // Until all the definitions are here, an unknown input may yet turn out to be a view.
      .filter((from) => from !== dataset && (isComplete || tableNames.has(from)))
      .map((from) => ({ from, to: dataset })),
  );
  // A millisecond per flow makes a fuller reading of this update newer than one that had a page missing.
  const at = last.at + defined.length;
  return [
    {
      scope: fitName(`lakeflow:${pipelineId}`),
      at,
      completeSince: isComplete ? at : undefined,
      datasets: Array.from(tableNames, (name) => ({ name })),
      checks: tables.map(({ dataset, build }) => ({ dataset, name: build, kind: "build" })),
      edges: uniqueBy(edges, ({ from, to }) => `${from}\n${to}`),
    },
  ];
}

function expectationsOf(pipelineId: string, flow: Flow): Definition[] {
  // Without its definition, the flow's table is only a guess.
  if (!flow.definition || flow.definition.view) return [];
  const measured = flow.progress.filter(measuresQuality);
  const newest = measured.at(-1);
  if (!newest) return [];
  const completed = flow.progress.some((event) => event.status === "COMPLETED");
  return [
    {
      scope: fitName(`lakeflow:${pipelineId}/${flow.name}`),
      at: Math.max(newest.at, flow.definition.at),
      completeSince: completed ? flow.definition.at : undefined,
      checks: sumCounts(measured, flow).rules.map((rule) => ({ dataset: flow.dataset, ...traitsOf(rule, flow) })),
    },
  ];
}

export function definitionsOf(pipelineId: string, facts: LakeflowFact[], flows: Flow[]): Definition[] {
  return [...graphOf(pipelineId, facts, flows), ...flows.flatMap((flow) => expectationsOf(pipelineId, flow))];
}
