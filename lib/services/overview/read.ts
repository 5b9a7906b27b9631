import type { Actor } from "@/lib/model/actor";
import { compareText } from "@/lib/model/collections";
import { DEFAULT_DROP_LIMIT } from "@/lib/model/health/checks";
import { type HealthCounts, noHealthCounts, scoreHealth } from "@/lib/model/health/tally";
import type { Grouping } from "@/lib/model/listing";
import { DAY, isoTimeOrNull } from "@/lib/model/time";
import type { HealthGroups } from "@/lib/model/views/dataset-list";
import type { Backlog, Mover, Overview, OverviewQuery } from "@/lib/model/views/overview";
import { resolveRange, viewRange } from "@/lib/model/views/range";
import { authoriseIn } from "@/lib/services/authorise";
import { type Catalog, type Entry, isListed, readCatalog } from "@/lib/services/datasets/catalog";
import { sortedEntries } from "@/lib/services/datasets/follow";
import { readHealthGroups } from "@/lib/services/datasets/list-groups";
import { readDropTrend } from "@/lib/services/drop-rates/days";
import { readGraph } from "@/lib/services/lineage/graph";
import { readAgeing } from "@/lib/services/quarantine/ageing";
import { remember } from "@/lib/services/revision";
import { readAttention } from "./attention";
import { readHealthTrend } from "./trend";

const SHOWN = 5;
const GROUPS_SHOWN = 7;
/** A tenth of a percentage point. Less is noise. */
const LEAST_MOVE = 0.001;

function moveOf({ dropRate, usualRate }: Entry): number {
  return dropRate === null || usualRate === null ? 0 : Math.abs(dropRate - usualRate);
}

function viewMover({ name, dropRate, usualRate, dropLimit }: Entry): Mover {
  return { name, dropRate: dropRate ?? 0, usualRate: usualRate ?? 0, dropLimit: dropLimit ?? DEFAULT_DROP_LIMIT };
}

async function readBacklog(catalog: Catalog, totals: Totals): Promise<Backlog> {
  // Retired datasets count here: their rows still wait.
  const queues = await sortedEntries(catalog, {
    key: "backlogs",
    includes: ({ pending }) => pending > 0,
    compare: (a, b) => b.pending - a.pending || compareText(a.name, b.name),
  });
  const ageing = await readAgeing(catalog);
  return {
    pending: totals.pending,
    oldestAt: isoTimeOrNull(totals.oldestPendingAt),
    ageing: ageing.total,
    queues: queues.length,
    largest: queues.slice(0, SHOWN).map(({ id, name, pending, oldestPendingAt }) => ({
      name,
      pending,
      ageing: ageing.rows.get(id) ?? 0,
      oldestAt: isoTimeOrNull(oldestPendingAt),
    })),
  };
}

async function readMovers(catalog: Catalog, since: number): Promise<Mover[]> {
  const moved = await sortedEntries(catalog, {
    key: `movers ${since}`,
    includes: (entry) => isListed(entry) && moveOf(entry) >= LEAST_MOVE && (entry.lastRunAt ?? 0) >= since,
    compare: (a, b) => moveOf(b) - moveOf(a) || compareText(a.name, b.name),
  });
  return moved.slice(0, SHOWN).map(viewMover);
}

interface Totals extends Pick<Entry, "lastRunAt" | "pending" | "oldestPendingAt"> {
  counts: HealthCounts;
  retired: number;
}

function totalsOf({ entries }: Catalog): Totals {
  const counts = noHealthCounts();
  let [retired, pending, newest, oldest] = [0, 0, -Infinity, Infinity];
  for (const entry of entries) {
    if (entry.type !== "dataset") continue;
    if (entry.health === "retired") retired += 1;
    else counts[entry.health] += 1;
    pending += entry.pending;
    newest = Math.max(newest, entry.lastRunAt ?? newest);
    oldest = Math.min(oldest, entry.oldestPendingAt ?? oldest);
  }
  const orNull = (time: number): number | null => (Number.isFinite(time) ? time : null);
  return { counts, retired, pending, lastRunAt: orNull(newest), oldestPendingAt: orNull(oldest) };
}

export async function readOverview(actor: Actor, input: OverviewQuery): Promise<Overview> {
  const catalog = await readCatalog(authoriseIn(actor, "viewer", input.environment));
  const range = resolveRange(input);
  const totals = await remember(`overview ${catalog.environment}`, catalog.revision.data, () => totalsOf(catalog));
  const worst = (by: Grouping): Promise<HealthGroups> =>
    readHealthGroups(catalog, by, { limit: GROUPS_SHOWN, cursor: 0 });
  return {
    ...scoreHealth(totals.counts),
    retired: totals.retired,
    lastRunAt: isoTimeOrNull(totals.lastRunAt),
    range: viewRange(input, range),
    trend: await readHealthTrend(catalog, range),
    ...(await readAttention(catalog, await readGraph(catalog))),
    quarantine: await readBacklog(catalog, totals),
    drops: await readDropTrend(catalog, range),
    movers: await readMovers(catalog, range.first * DAY),
    groups: { schema: await worst("schema"), owner: await worst("owner"), kind: await worst("kind") },
  };
}
