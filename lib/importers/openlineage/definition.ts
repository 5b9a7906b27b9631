import { uniqueBy } from "@/lib/importers/collections";
import type { DeclaredColumnEdge, DeclaredEdge, Definition } from "@/lib/model/report";
import { latest, type MergedDataset, type RunDatasets } from "./datasets";
import type { ColumnSource, LineageFact } from "./facts";

function sourcesOf(dataset: MergedDataset): ColumnSource[] {
  return dataset.mentions.flatMap((mention) => mention.sources ?? []);
}

/** Edges are never withdrawn, so the guess that every input feeds every output waits for the run's end. */
function datasetEdges(facts: LineageFact[], datasets: RunDatasets, ended: boolean): DeclaredEdge[] {
  const edges: DeclaredEdge[] = [];
  const link = (inputs: MergedDataset[], output: MergedDataset): void => {
    for (const input of inputs) if (input !== output) edges.push({ from: input.name, to: output.name });
  };
  for (const { inputs, outputs } of facts) {
    if (outputs[0] && outputs.length === 1)
      link(
        inputs.map((input) => datasets.get(input)),
        datasets.get(outputs[0]),
      );
  }
  const inputs = datasets.list().filter((dataset) => dataset.isInput);
  const outputs = datasets.list().filter((dataset) => dataset.isOutput);
  for (const output of outputs) {
    const sources = sourcesOf(output);
    link(
      sources.map((source) => datasets.get(source)),
      output,
    );
    if (ended && (outputs.length === 1 || sources.length === 0)) link(inputs, output);
  }
  return edges;
}

function columnEdges(datasets: RunDatasets): DeclaredColumnEdge[] {
  const edges = new Map<string, DeclaredColumnEdge>();
  for (const output of datasets.list()) {
    for (const source of sourcesOf(output)) {
      const from = datasets.get(source).name;
      for (const [fromColumn, toColumn, indirect] of from === output.name ? [] : source.columns) {
        const key = `${from}\n${fromColumn}\n${output.name}\n${toColumn}`;
        if (indirect && edges.has(key)) continue;
        edges.set(key, { from, to: output.name, fromColumn, toColumn, indirect: indirect || undefined });
      }
    }
  }
  return [...edges.values()];
}

/** The lineage that the facts show, oldest first. None when they name no dataset. */
export function definitionsOf(facts: LineageFact[], datasets: RunDatasets, ended: boolean): Definition[] {
  const all = datasets.list();
  if (all.length === 0) return [];
  const jobOwner = facts.findLast((fact) => fact.jobOwner)?.jobOwner;
  const readers = all.flatMap(({ name, mentions }) =>
    mentions.flatMap((mention) => mention.consumers ?? []).map((consumer) => ({ from: name, consumer })),
  );
  const edges = [
    ...datasetEdges(facts, datasets, ended),
    ...readers.map(({ from, consumer }) => ({ from, to: consumer.key })),
  ];
  return [
    {
      at: facts.at(-1)?.at ?? 0,
      datasets: all.map((dataset) => ({
        name: dataset.name,
        shortName: dataset.shortName,
        aliases: dataset.aliases.size > 0 ? [...dataset.aliases] : undefined,
        owner: latest(dataset, "owner") ?? (dataset.isOutput ? jobOwner : undefined),
        description: latest(dataset, "description"),
      })),
      consumers: uniqueBy(
        readers.map(({ consumer }) => consumer),
        (consumer) => consumer.key,
      ),
      edges: uniqueBy(edges, ({ from, to }) => `${from}\n${to}`),
      columnEdges: columnEdges(datasets),
    },
  ];
}
