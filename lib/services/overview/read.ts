import type { Actor } from "@/lib/model/actor";
import { compareText } from "@/lib/model/collections";
import { DEFAULT_DROP_LIMIT } from "@/lib/model/health/checks";
import { noHealthCounts, scoreHealth } from "@/lib/model/health/tally";
import type { Grouping } from "@/lib/model/listing";
import { DAY, isoTime, isoTimeOrNull } from "@/lib/model/time";
import type { HealthGroups } from "@/lib/model/views/dataset-list";
import type { Backlog, Mover, Overview, OverviewQuery } from "@/lib/model/views/overview";
import { resolveRange, viewRange } from "@/lib/model/views/range";
import { authoriseIn } from "@/lib/services/authorise";
import { type Catalog, type Entry, readCatalog } from "@/lib/services/datasets/catalog";
import { readHealthGroups } from "@/lib/services/datasets/list-groups";
import { readDropTrend } from "@/lib/services/drop-rates/days";
import { readGraph } from "@/lib/services/lineage/graph";
import { remember } from "@/lib/services/revision";
import { readAttention } from "./attention";
import { readHealthTrend } from "./trend";

const SHOWN = 5;
const GROUPS_SHOWN = 7;
/** A tenth of a percentage point. Less is noise. */
const LEAST_MOVE = 0.001;

function extremeTime(pick: (a: number, b: number) => number, times: (number | null)[]): string | null {
  const present = times.filter((time) => time !== null);
  return present.length > 0 ? isoTime(present.reduce((a, b) => pick(a, b))) : null;
}

function moveOf({ dropRate, usualRate }: Entry): number {
  return dropRate === null || usualRate === null ? 0 : Math.abs(dropRate - usualRate);
}

function viewMover({ name, dropRate, usualRate, dropLimit }: Entry): Mover {
  return { name, dropRate: dropRate ?? 0, usualRate: usualRate ?? 0, dropLimit: dropLimit ?? DEFAULT_DROP_LIMIT };
}

/** Retired datasets count here: their rows still wait. */
function backlogOf(datasets: Entry[]): Backlog {
  const queues = datasets
    .filter(({ pending }) => pending > 0)
    .sort((a, b) => b.pending - a.pending || compareText(a.name, b.name));
  return {
    pending: queues.reduce((sum, { pending }) => sum + pending, 0),
    oldestAt: extremeTime(
      Math.min,
      queues.map(({ oldestPendingAt }) => oldestPendingAt),
    ),
    queues: queues.length,
    largest: queues
      .slice(0, SHOWN)
      .map(({ name, pending, oldestPendingAt }) => ({ name, pending, oldestAt: isoTimeOrNull(oldestPendingAt) })),
  };
}

type Present = Omit<Overview, "range" | "trend" | "attention" | "drops" | "movers" | "groups"> & { moved: Entry[] };

function summarise({ byId, datasets }: Catalog): Present {
  const all = [...byId.values()].filter(({ type }) => type === "dataset");
  const counts = noHealthCounts();
  for (const { health } of datasets) counts[health] += 1;
  return {
    ...scoreHealth(counts),
    retired: all.length - datasets.length,
    lastRunAt: extremeTime(
      Math.max,
      all.map(({ lastRunAt }) => lastRunAt),
    ),
    quarantine: backlogOf(all),
    moved: datasets
      .filter((entry) => moveOf(entry) >= LEAST_MOVE)
      .sort((a, b) => moveOf(b) - moveOf(a) || compareText(a.name, b.name)),
  };
}

export async function readOverview(actor: Actor, input: OverviewQuery): Promise<Overview> {
  const catalog = await readCatalog(authoriseIn(actor, "viewer", input.environment));
  const range = resolveRange(input);
  const { moved, ...present } = await remember(`overview ${catalog.environment}`, catalog.revision.data, () =>
    summarise(catalog),
  );
  const worst = (by: Grouping): Promise<HealthGroups> =>
    readHealthGroups(catalog, by, { limit: GROUPS_SHOWN, cursor: 0 });
  return {
    ...present,
    range: viewRange(input, range),
    trend: await readHealthTrend(catalog, range),
    attention: await readAttention(catalog, await readGraph(catalog)),
    drops: await readDropTrend(catalog, range),
    movers: moved
      .filter(({ lastRunAt }) => (lastRunAt ?? 0) >= range.first * DAY)
      .slice(0, SHOWN)
      .map(viewMover),
    groups: { schema: await worst("schema"), owner: await worst("owner"), kind: await worst("kind") },
  };
}
