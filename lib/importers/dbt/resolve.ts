import { invalid } from "@/lib/importers/documents";
import type { ImportContext } from "@/lib/importers/format";
import { builtAnother, evidenceOf, type NodeReference } from "./evidence";
import { lookupKey, type NodeLookup } from "./lookups";

type KnownNodes = Map<string, NodeLookup>;

interface Fit {
  scope: string;
  known: KnownNodes;
  /** Results that are shown to be about tables which this target builds. */
  proofs: number;
  /** It has nodes of the results that cannot be shown to be its own. */
  hasDoubts: boolean;
}

const SEND_OWN = "Import the manifest.json that the same dbt command wrote first";

async function nodesIn(
  scope: string,
  results: NodeReference[],
  context: ImportContext,
): Promise<{ result: NodeReference; node: NodeLookup }[]> {
  const stored = await context.lookup(results.map(({ id }) => lookupKey.node(scope, id)));
  return results.flatMap((result) => {
    const node = stored.get(lookupKey.node(scope, result.id)) as NodeLookup | undefined;
    return node ? { result, node } : [];
  });
}

async function fitOf(scope: string, results: NodeReference[], context: ImportContext): Promise<Fit> {
  const judged = (await nodesIn(scope, results, context)).map(({ result, node }) => ({
    id: result.id,
    node,
    evidence: evidenceOf(result, node),
  }));
  // Targets mostly share their sources, so those prove nothing.
  const proofs = judged.filter(({ node, evidence }) => evidence === "for" && !node.isOnSources).length;
  const isTarget = proofs > judged.filter(({ evidence }) => evidence === "against").length;
  const own = judged.filter(
    ({ node, evidence }) => evidence === "for" || (evidence === "none" && (isTarget || node.isOnSources)),
  );
  return {
    scope,
    known: new Map(own.map(({ id, node }) => [id, node])),
    proofs,
    hasDoubts: own.length < judged.length,
  };
}

function disagree(one: KnownNodes, other: KnownNodes): boolean {
  const tablesOf = ({ subjects }: NodeLookup): string => subjects.map(({ dataset }) => dataset).join("\n");
  return [...one].some(([id, node]) => tablesOf(other.get(id) ?? node) !== tablesOf(node));
}

async function byEvidence(results: NodeReference[], context: ImportContext): Promise<KnownNodes> {
  const lists = await context.lookup([...new Set(results.map(({ id }) => lookupKey.scopesOfPackage(id)))]);
  const fits: Fit[] = [];
  for (const scope of [...new Set([...lists.values()].flat() as string[])].sort())
    fits.push(await fitOf(scope, results, context));
  const [best, ...others] = fits.sort((a, b) => b.proofs - a.proofs || b.known.size - a.known.size);
  if (best?.proofs === 0 && fits.some(({ hasDoubts }) => hasDoubts))
    throw invalid(
      "",
      `nothing in dbt's results shows that they are from the target of an imported manifest. ${SEND_OWN}`,
    );
  if (!best?.known.size) return new Map();
  const rival = others.find(({ proofs, known }) => proofs === best.proofs && disagree(known, best.known));
  if (!rival) return best.known;
  throw invalid(
    "",
    `dbt's results do not say which target they are from, and fit both ${best.scope} and ${rival.scope}. ` +
      `${SEND_OWN}, or give each target its own environment`,
  );
}

async function byInvocation(scope: string, results: NodeReference[], context: ImportContext): Promise<KnownNodes> {
  const own = (await nodesIn(scope, results, context)).filter(({ result, node }) => !builtAnother(result, node));
  return new Map(own.map(({ result, node }) => [result.id, node]));
}

/** What is known of these nodes, by unique_id: from the invocation's own manifest, or else one that they prove to fit. */
export async function resolveNodes(
  invocation: string,
  results: NodeReference[],
  context: ImportContext,
): Promise<KnownNodes> {
  if (results.length === 0) return new Map();
  const [scope] = (await context.lookup([lookupKey.scopeOfInvocation(invocation)])).values();
  const known = await (typeof scope === "string"
    ? byInvocation(scope, results, context)
    : byEvidence(results, context));
  if (known.size > 0) return known;
  throw invalid(
    "",
    "dbt's results do not say which tables they are about, and no imported manifest has their nodes. " +
      "Import manifest.json from the same target folder first",
  );
}
