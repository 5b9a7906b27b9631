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

/** The manifest of the same invocation, else the one with the same tables, else the project's newest. */
async function findScope(
  invocation: string,
  nodes: NodeReference[],
  context: ImportContext,
): Promise<string | undefined> {
  const relations = nodes.flatMap(({ relation }) => (relation ? lookupKey.scopeOfRelation(relation) : []));
  // Results that built unknown tables are of another target, whose tests must not land on this one's tables.
  const clues = relations.length > 0 ? relations : nodes.map(({ id }) => lookupKey.scopeOfPackage(id));
  return (await voteForScope([lookupKey.scopeOfInvocation(invocation)], context)) ?? voteForScope(clues, context);
}

/** What the imported manifests know of these nodes, by unique_id. */
export async function resolveNodes(
  invocation: string,
  nodes: NodeReference[],
  context: ImportContext,
): Promise<Map<string, NodeLookup>> {
  const known = new Map<string, NodeLookup>();
  if (nodes.length === 0) return known;
  const scope = await findScope(invocation, nodes, context);
  if (scope) {
    const stored = await context.lookup(nodes.map(({ id }) => lookupKey.node(scope, id)));
    for (const { id, relation } of nodes) {
      const node = stored.get(lookupKey.node(scope, id)) as NodeLookup | undefined;
      if (node && (!relation || !node.relation || relation === node.relation)) known.set(id, node);
    }
  }
  if (known.size > 0) return known;
  throw invalid(
    "",
    "dbt's results do not say which tables they are about, and no imported manifest has their nodes. " +
      "Import manifest.json from the same target folder first",
  );
}
