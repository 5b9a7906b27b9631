// Gathers what the gate's decision needs. Health and lineage come from memory, so the number of queries does not
// grow with the number of ancestors.
import { type Concern, concernOverSilence, concernsOf, type GateNode } from "@/lib/model/gate/concerns";
import { type Ancestry, ancestryOf, type Decision, decide } from "@/lib/model/gate/decide";
import type { Override } from "@/lib/model/gate/overrides";
import { hopsFrom } from "@/lib/model/lineage";
import type { GateOverride } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { findAwaited } from "./awaited";
import { type Lineage, readJudgedLineage } from "./lineage";
import { readUnpublished } from "./unpublished";

export interface Asked extends Lineage, Decision {
  overrides: Override[];
}

interface Scope {
  inputs?: boolean;
  since?: number;
}

async function findOverrides(ancestry: Ancestry): Promise<Override[]> {
  const inForce = await db().query<GateOverride>(sql`SELECT * FROM "GateOverride" WHERE until > ${Date.now()}`);
  return inForce
    .filter(({ datasetId }) => ancestry.has(datasetId))
    .map((override) => ({ ...override, accepted: JSON.parse(override.accepted) }));
}

/** The first monitored dataset on each way up, since a view between two tables has no results of its own. */
function nearestMonitored({ subject, ancestors, graph }: Lineage): GateNode[] {
  const monitored = new Set(ancestors.filter(({ health }) => health !== "unmonitored").map(({ id }) => id));
  const nearest = ancestryOf(subject.id, graph.upstream, (id) => monitored.has(id));
  return ancestors.filter(({ id }) => nearest.has(id) && monitored.has(id));
}

/** Why nothing can be told, when there is no result at all to go by. */
function describeBlindness({ subject, ancestors }: Lineage, { inputs, since }: Scope): string | undefined {
  if (!inputs && subject.health === "retired") return "It is retired.";
  if (!inputs && subject.type === "dataset")
    return subject.health === "unmonitored" ? "No check has reported on it." : undefined;
  // A build with no monitored inputs has nothing against it, unless it waits for their results.
  if (inputs && since === undefined) return undefined;
  return ancestors.every(({ health }) => health === "unmonitored") ? "Nothing that it reads is monitored." : undefined;
}

async function gatherConcerns(lineage: Lineage, scope: Scope): Promise<Concern[]> {
  const { catalog, subject, ancestors, closeOn } = lineage;
  const unpublished = await readUnpublished(catalog);
  const aboutInputs = scope.inputs || subject.type !== "dataset";
  const awaited =
    scope.since === undefined
      ? new Map<number, string>()
      : await findAwaited(aboutInputs ? nearestMonitored(lineage) : [subject], scope.since);
  const concerns: Concern[] = [];
  for (const node of [subject, ...ancestors]) {
    const deliveries = unpublished.get(node.id);
    if (node.faults.length > 0 || node.health === "unknown" || deliveries)
      concerns.push(...concernsOf(node, closeOn(node.id), deliveries ?? []));
    const because = awaited.get(node.id);
    if (because) concerns.push(concernOverSilence(node, "awaited", because));
  }
  return concerns;
}

export async function askGate(environment: string, id: number, scope: Scope): Promise<Asked> {
  const lineage = await readJudgedLineage(environment, id);
  const { subject, graph, ancestry } = lineage;
  const all = await gatherConcerns(lineage, scope);
  const concerns = scope.inputs ? all.filter(({ node }) => node !== subject) : all;
  const because = describeBlindness(lineage, scope);
  if (because) concerns.unshift(concernOverSilence(subject, "unmonitored", because));

  // When two datasets in a cycle are both bad, each would otherwise forbid the build that mends the other.
  const isCure = scope.inputs && all.some(({ node, state }) => node === subject && state !== "open");
  const waitingOnSubject = isCure && concerns.length > 0 ? hopsFrom(id, graph.downstream) : new Map();
  const overrides = await findOverrides(ancestry);
  const decision = decide({ subject: id, upstream: graph.upstream, ancestry, concerns, overrides, waitingOnSubject });
  return { ...lineage, ...decision, overrides };
}
