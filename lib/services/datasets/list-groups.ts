import type { Actor } from "@/lib/model/actor";
import { compareText, entryOf } from "@/lib/model/collections";
import { type HealthCounts, monitoredIn, noHealthCounts, scoreHealth } from "@/lib/model/health/tally";
import type { Grouping } from "@/lib/model/listing";
import type { HealthGroup, HealthGroupQuery, HealthGroups } from "@/lib/model/views/dataset-list";
import { type Position, pageAt } from "@/lib/model/views/position";
import type { Health, Kind } from "@/lib/model/vocabulary";
import { authoriseIn } from "@/lib/services/authorise";
import { remember } from "@/lib/services/revision";
import { type Catalog, readCatalog } from "./catalog";

type Group = HealthCounts & { name: string | null };

/** What is not monitored at all has no percentage, and goes last. */
function worstFirst(a: HealthGroup, b: HealthGroup): number {
  return (
    (a.percentHealthy ?? 101) - (b.percentHealthy ?? 101) ||
    b.unhealthy - a.unhealthy ||
    compareText(a.name ?? "", b.name ?? "")
  );
}

function countGroups({ datasets }: Catalog, by: Grouping): HealthGroup[] {
  const groups = new Map<string, Group>();
  function count(name: string, health: Health): void {
    const group = entryOf(groups, name.toLowerCase(), (): Group => ({ name: name || null, ...noHealthCounts() }));
    group[health] += 1;
  }
  for (const { schema, owner, kinds, health } of datasets) {
    if (by === "kind") for (const kind in kinds) count(kind, kinds[kind as Kind] as Health);
    else count(by === "schema" ? schema : (owner ?? ""), health);
  }
  if (by === "kind") for (const group of groups.values()) group.unmonitored = datasets.length - monitoredIn(group);
  return Array.from(groups.values(), ({ name, ...counts }) => ({ name, ...scoreHealth(counts) })).sort(worstFirst);
}

export async function readHealthGroups(catalog: Catalog, by: Grouping, position: Position): Promise<HealthGroups> {
  const key = `health by ${by} ${catalog.environment}`;
  const groups = await remember(key, catalog.revision.data, () => countGroups(catalog, by));
  return { ...pageAt(groups, position), total: groups.length };
}

export async function listHealthGroups(actor: Actor, input: HealthGroupQuery): Promise<HealthGroups> {
  const catalog = await readCatalog(authoriseIn(actor, "viewer", input.environment));
  return readHealthGroups(catalog, input.by, input);
}
