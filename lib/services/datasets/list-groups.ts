import type { Actor } from "@/lib/model/actor";
import { compareText, entryOf } from "@/lib/model/collections";
import { type HealthCounts, monitoredIn, noHealthCounts, scoreHealth } from "@/lib/model/health/tally";
import type { Grouping } from "@/lib/model/listing";
import type { HealthGroup, HealthGroupQuery, HealthGroups } from "@/lib/model/views/dataset-list";
import { type Position, pageAt } from "@/lib/model/views/position";
import { HEALTHS, type Health, type Kind } from "@/lib/model/vocabulary";
import { authoriseIn } from "@/lib/services/authorise";
import { type Catalog, type Entry, isListed, readCatalog } from "./catalog";
import { followCatalog } from "./follow";

type Group = { name: string; counts: HealthCounts };

/** What is not monitored at all has no percentage, and goes last. */
function worstFirst(a: HealthGroup, b: HealthGroup): number {
  return (
    (a.percentHealthy ?? 101) - (b.percentHealthy ?? 101) ||
    b.unhealthy - a.unhealthy ||
    compareText(a.name ?? "", b.name ?? "")
  );
}

/** By a group's exact spelling. */
type Tallies = Map<string, HealthCounts>;

function tally(tallies: Tallies, entries: Entry[], by: Grouping, step: number): void {
  function count(name: string, health: Health): void {
    entryOf(tallies, name, noHealthCounts)[health] += step;
  }
  for (const { schema, owner, kinds, health } of entries.filter(isListed)) {
    if (by === "kind") for (const kind in kinds) count(kind, kinds[kind as Kind] as Health);
    else count(by === "schema" ? schema : (owner ?? ""), health);
  }
}

function groupsOf(tallies: Tallies, by: Grouping, datasets: number): HealthGroup[] {
  const groups = new Map<string, Group>();
  for (const [name, counts] of tallies) {
    if (HEALTHS.every((health) => counts[health] === 0)) continue;
    const group = entryOf(groups, name.toLowerCase(), (): Group => ({ name, counts: noHealthCounts() }));
    if (name < group.name) group.name = name;
    for (const health of HEALTHS) group.counts[health] += counts[health];
    if (by === "kind") group.counts.unmonitored = datasets - monitoredIn(group.counts);
  }
  return Array.from(groups.values(), ({ name, counts }) => ({ name: name || null, ...scoreHealth(counts) })).sort(
    worstFirst,
  );
}

export async function readHealthGroups(catalog: Catalog, by: Grouping, position: Position): Promise<HealthGroups> {
  const { groups } = await followCatalog<{ tallies: Tallies; datasets: number; groups: HealthGroup[] }>(catalog, {
    key: `health by ${by}`,
    begin: () => ({ tallies: new Map(), datasets: 0, groups: [] }),
    update(before, { gone, come }) {
      const { tallies } = before;
      tally(tallies, gone, by, -1);
      tally(tallies, come, by, 1);
      const datasets = before.datasets + come.filter(isListed).length - gone.filter(isListed).length;
      return { tallies, datasets, groups: groupsOf(tallies, by, datasets) };
    },
  });
  return { ...pageAt(groups, position), total: groups.length };
}

export async function listHealthGroups(actor: Actor, input: HealthGroupQuery): Promise<HealthGroups> {
  const catalog = await readCatalog(authoriseIn(actor, "viewer", input.environment));
  return readHealthGroups(catalog, input.by, input);
}
