import { uniqueBy } from "@/lib/importers/collections";
import type { Located } from "@/lib/importers/documents";
import { fitName } from "@/lib/importers/foreign-text";
import { batchOf, type ImportContext, SkipTally } from "@/lib/importers/format";
import { groupBy } from "@/lib/model/collections";
import { parseOrExplain } from "@/lib/model/errors";
import { formatList } from "@/lib/model/format";
import { consumerKey } from "@/lib/model/names";
import type { DeclaredConsumer, DeclaredDataset, DeclaredEdge, Lookup, ParsedInput } from "@/lib/model/report";
import { consumerTypeOf } from "./exposures";
import { lookupKey, type NodeLookup, resourceType } from "./lookups";
import { Manifest, type Node } from "./manifest-schema";
import { meaningsOf } from "./meanings";
import { ProjectGraph } from "./project-graph";
import { projectOf, scopeOf } from "./scope";

function datasetsOf(manifest: Manifest, graph: ProjectGraph): DeclaredDataset[] {
  const groups = new Map(Object.values(manifest.groups ?? {}).map(({ name, owner }) => [name, owner?.name]));
  const ownerOf = ({ meta, config, source_meta, group }: Node): string | undefined =>
    meta?.owner ?? config?.meta?.owner ?? source_meta?.owner ?? (group && (groups.get(group) ?? group));
  // Two sources, or a source and a model, can be one table.
  return Array.from(
    groupBy(graph.tables.values(), (table) => table.dataset),
    ([name, tables]) => ({
      name,
      owner: tables.map(({ node }) => ownerOf(node)).find(Boolean),
      description: tables.map(({ node }) => node.description).find(Boolean),
    }),
  );
}

function consumersOf(manifest: Manifest): DeclaredConsumer[] {
  return Object.entries(manifest.exposures ?? {}).map(([id, exposure]) => ({
    key: fitName(consumerKey(id)),
    name: exposure.label ?? exposure.name,
    type: consumerTypeOf(exposure.type),
    owner: exposure.owner?.name ?? exposure.owner?.email,
    contact: exposure.owner?.email,
    url: exposure.url,
    description: exposure.description,
  }));
}

function edgesOf(manifest: Manifest, graph: ProjectGraph): DeclaredEdge[] {
  const into = (to: string, { depends_on }: Pick<Node, "depends_on">): DeclaredEdge[] =>
    graph.tablesBehind(depends_on?.nodes).map(({ dataset }) => ({ from: dataset, to }));
  const edges = [
    ...[...graph.tables.values()].flatMap(({ dataset, node }) => into(dataset, node)),
    ...Object.entries(manifest.exposures ?? {}).flatMap(([id, exposure]) => into(fitName(consumerKey(id)), exposure)),
  ];
  return uniqueBy(edges, ({ from, to }) => `${from}\n${to}`).filter(({ from, to }) => from !== to);
}

function lookupsOf(nodes: Map<string, NodeLookup>, scope: string, metadata: Manifest["metadata"]): Lookup[] {
  const values = new Map<string, unknown>();
  if (metadata.invocation_id) values.set(lookupKey.scopeOfInvocation(metadata.invocation_id), scope);
  for (const [id, node] of nodes) {
    values.set(lookupKey.node(scope, id), node);
  }
  return Array.from(values, ([key, value]) => ({ key, at: metadata.generated_at, value }));
}

/** Adds the scope to each package's list. A list only grows, so its length tells which version is newer. */
async function packageLookupsOf(ids: string[], scope: string, context: ImportContext): Promise<Lookup[]> {
  const keys = [...new Set(ids.map(lookupKey.scopesOfPackage))];
  const stored = await context.lookup(keys);
  return keys.map((key) => {
    const scopes = [...new Set([...((stored.get(key) as string[] | undefined) ?? []), scope])].sort();
    return { key, at: scopes.length, value: scopes };
  });
}

/** A developer's `target` folder is easily sent to production, where its tables would count and alert. */
async function noteOtherTargets(project: string, scope: string, context: ImportContext): Promise<string[]> {
  const key = lookupKey.scopesOfPackage(`model.${project}`);
  const known = ((await context.lookup([key])).get(key) as string[] | undefined) ?? [];
  const others = known.filter((other) => other.startsWith(`dbt:${project}/`));
  if (others.length === 0 || others.includes(scope)) return [];
  const targetOf = (each: string): string => each.slice(each.indexOf("/") + 1);
  return [
    `This environment now has ${project} in ${targetOf(scope)} as well as in ${formatList(others.map(targetOf))}. Send a developer's or CI's target to an environment of its own.`,
  ];
}

export async function readManifest({ value, place }: Located, context: ImportContext): Promise<ParsedInput> {
  const manifest = parseOrExplain(Manifest, value, place);
  const graph = new ProjectGraph(manifest);
  const project = projectOf(manifest);
  const scope = scopeOf(manifest, project);
  const nodes = meaningsOf(graph, project, manifest.metadata.adapter_type);
  const at = manifest.metadata.generated_at;

  const skipped = new SkipTally();
  for (const id of graph.nodes.keys()) {
    if (graph.tables.has(id) || nodes.get(id)?.subjects.length) continue;
    skipped.add(
      resourceType(id) === "test"
        ? "tests that read no table"
        : "no table, as with ephemeral models, analyses and hooks",
    );
  }
  skipped.add("unit tests, which check SQL and not data", Object.keys(manifest.unit_tests ?? {}).length);

  const definition = {
    scope,
    at,
    completeSince: at,
    datasets: datasetsOf(manifest, graph),
    consumers: consumersOf(manifest),
    checks: [...nodes.values()].flatMap(({ subjects }) =>
      subjects.map(({ dataset, check }) => ({ dataset, ...check })),
    ),
    edges: edgesOf(manifest, graph),
  };
  const lookups = [
    ...lookupsOf(nodes, scope, manifest.metadata),
    ...(await packageLookupsOf([...nodes.keys()], scope, context)),
  ];
  const batches = [batchOf({ definitions: [definition], lookups })];
  const notes = await noteOtherTargets(project, scope, context);
  return { format: "dbt manifest", unit: "definitions", batches, skipped: skipped.list(), notes };
}
