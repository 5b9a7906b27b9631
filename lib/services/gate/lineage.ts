import { SluiceError } from "@/lib/model/errors";
import { type Ancestry, ancestryOf } from "@/lib/model/gate/decide";
import type { GateOption } from "@/lib/model/gate/terms";
import type { Memory } from "@/lib/model/health/memory";
import type { Standing } from "@/lib/model/vocabulary";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { type Catalog, type Entry, readCatalog } from "@/lib/services/datasets/catalog";
import { type Graph, readGraph } from "@/lib/services/lineage/graph";
import { isDue, isStatedDue, judgeNow } from "@/lib/services/monitors/run";
import { readAllGateSettings } from "./settings";

export interface Lineage {
  catalog: Catalog;
  graph: Graph;
  subject: Entry;
  ancestry: Ancestry;
  /** Nearest first. */
  ancestors: Entry[];
  closeOn(id: number): readonly GateOption[];
}

async function readLineage(environment: string, id: number): Promise<Lineage> {
  const catalog = await readCatalog(environment);
  const graph = await readGraph(catalog);
  const subject = catalog.byId.get(id);
  if (!subject) throw new SluiceError("not_found", "That dataset has just been merged or removed.");
  const ancestry = ancestryOf(id, graph.upstream);
  const ancestors: Entry[] = [];
  for (const node of ancestry.keys()) {
    const entry = catalog.byId.get(node);
    if (entry?.type === "dataset" && node !== id) ancestors.push(entry);
  }
  const settings = await readAllGateSettings(catalog.revision);
  return { catalog, graph, subject, ancestry, ancestors, closeOn: (node) => settings.get(node)?.closeOn ?? [] };
}

/** Under constant writes some load is always unjudged, so only those whose verdict could hold the gate are chosen. */
function findUnjudged({ subject, ancestors, closeOn }: Lineage, now: number): number[] {
  return [subject, ...ancestors]
    .filter((entry) => isDue(entry, now) && (isStatedDue(entry, now) || closeOn(entry.id).includes("learned")))
    .map(({ id }) => id);
}

/** Jobs judge a deadline or a new load some moments late, and a pipeline asks in just those moments. */
export async function readJudgedLineage(environment: string, id: number): Promise<Lineage> {
  const lineage = await readLineage(environment, id);
  const unjudged = findUnjudged(lineage, Date.now());
  await judgeNow(unjudged);
  return withoutLearnedHealth(unjudged.length > 0 ? await readLineage(environment, id) : lineage);
}

/** A learned verdict makes a dataset with no checks unhealthy. If it does not count, the gate must not open for it. */
async function withoutLearnedHealth(lineage: Lineage): Promise<Lineage> {
  const entries = [lineage.subject, ...lineage.ancestors];
  const masked = entries.filter(
    ({ health, liveChecks, faults }) =>
      health === "unhealthy" && liveChecks === 0 && faults.every(({ learned }) => learned),
  );
  if (masked.length === 0) return lineage;
  const stored = await db().query<{ id: number; memory: string | null }>(sql`
    SELECT id, memory FROM "Dataset" WHERE id IN ${idList(masked.map(({ id }) => id))}`);
  const healths = new Map<number, Standing>(
    stored.map(({ id, memory }) => [
      id,
      memory && (JSON.parse(memory) as Memory).report?.[1] ? "unknown" : "unmonitored",
    ]),
  );
  const unmasked = (entry: Entry): Entry => {
    const health = healths.get(entry.id);
    return health ? { ...entry, health } : entry;
  };
  return { ...lineage, subject: unmasked(lineage.subject), ancestors: lineage.ancestors.map(unmasked) };
}
