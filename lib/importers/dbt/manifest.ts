import { uniqueBy } from "@/lib/importers/collections";
import type { Located } from "@/lib/importers/documents";
import { fitName, kindOfTest } from "@/lib/importers/foreign-text";
import { batchOf, type ImportContext, SkipTally } from "@/lib/importers/format";
import { groupBy } from "@/lib/model/collections";
import { parseOrExplain } from "@/lib/model/errors";
import { consumerKey, normaliseName } from "@/lib/model/names";
import type {
  CheckTraits,
  DeclaredConsumer,
  DeclaredDataset,
  DeclaredEdge,
  Lookup,
  ParsedInput,
} from "@/lib/model/report";
import { withoutQuoting } from "./evidence";
import { consumerTypeOf } from "./exposures";
import { isBuilt, lookupKey, type NodeLookup, resourceType, type Subject } from "./lookups";
import { Manifest, type Node } from "./manifest-schema";
import { ProjectGraph, type Table } from "./project-graph";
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

function checkOf(id: string, node: Node): CheckTraits | undefined {
  if (isBuilt(id)) return { name: "build", kind: "build" };
  if (resourceType(id) === "source") {
    const limit = node.freshness?.error_after?.count ?? node.freshness?.warn_after?.count;
    return limit == null ? undefined : { name: "freshness", kind: "freshness" };
  }
  if (resourceType(id) !== "test") return undefined;
  return {
    name: node.name,
    kind: kindOfTest(node.test_metadata?.name ?? node.name),
    action: node.config?.severity?.toLowerCase() === "warn" ? "warn" : "fail",
    column: node.column_name,
    description: node.description,
  };
}

/** What the result of each node will mean, by unique_id. */
function nodesOf(graph: ProjectGraph, project: string): Map<string, NodeLookup> {
  const nodes = new Map<string, NodeLookup>();
  const taken = new Set<string>();
  for (const [id, node] of graph.nodes) {
    const check = checkOf(id, node);
    if (!check) continue;
    const subjectOn = (table: Table): Subject => {
      const claim = `${table.dataset}\n${check.name}`;
      const name = taken.has(claim) ? fitName(`${check.name} (${id.split(".").slice(2).join(".")})`) : check.name;
      taken.add(claim);
      return { dataset: table.dataset, flow: table.node.name, check: { ...check, name } };
    };
    const tables = resourceType(id) === "test" ? graph.tablesTestedBy(node) : [graph.tables.get(id) ?? []].flat();
    const conditions = check.action === "warn" ? [node.config?.warn_if] : [node.config?.warn_if, node.config?.error_if];
    const isOnSources = !tables.some((table) => isBuilt(table.id));
    const read = resourceType(id) === "test" ? graph.tablesBehind(node.depends_on?.nodes) : undefined;
    nodes.set(id, {
      project,
      subjects: uniqueBy(tables, (table) => table.dataset).map(subjectOn),
      relation: isBuilt(id) && node.relation_name ? normaliseName(node.relation_name) : undefined,
      reads: read
        ?.filter((table) => isOnSources || isBuilt(table.id))
        .map((table) => withoutQuoting(table.node.relation_name ?? table.dataset)),
      isOnSources: isOnSources || undefined,
      hasThreshold: conditions.every((condition) => condition && !/^(!=|>|<>)\s*0$/.test(condition)) || undefined,
    });
  }
  return nodes;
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

export async function readManifest({ value, place }: Located, context: ImportContext): Promise<ParsedInput> {
  const manifest = parseOrExplain(Manifest, value, place);
  const graph = new ProjectGraph(manifest);
  const project = projectOf(manifest);
  const scope = scopeOf(manifest, project);
  const nodes = nodesOf(graph, project);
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
  return { format: "dbt manifest", unit: "definitions", batches, skipped: skipped.list(), notes: [] };
}
