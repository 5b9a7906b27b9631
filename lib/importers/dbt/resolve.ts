import { commonest } from "@/lib/importers/collections";
import { invalid } from "@/lib/importers/documents";
import type { ImportContext } from "@/lib/importers/format";
import { lookupKey, type NodeLookup } from "./lookups";

export interface NodeReference {
  id: string;
  /** The relation that a model's result says it built. */
  relation?: string;
}

async function voteForScope(keys: string[], context: ImportContext): Promise<string | undefined> {
  const scopes = await context.lookup([...new Set(keys)]);
  return commonest(keys.map((key) => scopes.get(key) as string | undefined));
}

/** The manifest of the same invocation, else the one with the same tables, else every target of the project. */
async function findScopes(invocation: string, nodes: NodeReference[], context: ImportContext): Promise<string[]> {
  const relations = nodes.flatMap(({ relation }) => (relation ? lookupKey.scopeOfRelation(relation) : []));
  const scope =
    (await voteForScope([lookupKey.scopeOfInvocation(invocation)], context)) ??
    (await voteForScope(relations, context));
  if (scope) return [scope];
  // Results that built unknown tables are of another target, whose tests must not land on this one's tables.
  if (relations.length > 0) return [];
  const lists = await context.lookup([...new Set(nodes.map(({ id }) => lookupKey.scopesOfPackage(id)))]);
  return [...new Set([...lists.values()].flat() as string[])].sort();
}

type KnownNodes = Map<string, NodeLookup>;

async function nodesIn(scope: string, nodes: NodeReference[], context: ImportContext): Promise<KnownNodes> {
  const stored = await context.lookup(nodes.map(({ id }) => lookupKey.node(scope, id)));
  const known: KnownNodes = new Map();
  for (const { id, relation } of nodes) {
    const node = stored.get(lookupKey.node(scope, id)) as NodeLookup | undefined;
    if (node && (!relation || !node.relation || relation === node.relation)) known.set(id, node);
  }
  return known;
}

function tablesOf(known: KnownNodes): string {
  return JSON.stringify(Array.from(known, ([id, { subjects }]) => [id, subjects.map(({ dataset }) => dataset)]));
}

/** What the imported manifests know of these nodes, by unique_id. */
export async function resolveNodes(
  invocation: string,
  nodes: NodeReference[],
  context: ImportContext,
): Promise<KnownNodes> {
  if (nodes.length === 0) return new Map();
  const fits: { scope: string; known: KnownNodes }[] = [];
  for (const scope of await findScopes(invocation, nodes, context)) {
    fits.push({ scope, known: await nodesIn(scope, nodes, context) });
  }
  const [best, ...others] = fits.sort((a, b) => b.known.size - a.known.size);
  if (!best?.known.size) {
    throw invalid(
      "",
      "dbt's results do not say which tables they are about, and no imported manifest has their nodes. " +
        "Import manifest.json from the same target folder first",
    );
  }
  const rival = others.find(({ known }) => known.size === best.known.size && tablesOf(known) !== tablesOf(best.known));
  if (!rival) return best.known;
  throw invalid(
    "",
    `dbt's results do not say which target they are from, and fit both ${best.scope} and ${rival.scope}. ` +
      "Import the manifest.json that the same dbt command wrote first, or give each target its own environment",
  );
}
