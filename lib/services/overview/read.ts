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
import { readAgeing } from "@/lib/services/quarantine/ageing";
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

/** Takes the largest first. */
function backlogOf(queues: Entry[], ageing: ReadonlyMap<number, number>): Backlog {
  return {
    pending: queues.reduce((sum, { pending }) => sum + pending, 0),
    oldestAt: extremeTime(
      Math.min,
      queues.map(({ oldestPendingAt }) => oldestPendingAt),
    ),
    ageing: [...ageing.values()].reduce((sum, rows) => sum + rows, 0),
    queues: queues.length,
    largest: queues.slice(0, SHOWN).map(({ id, name, pending, oldestPendingAt }) => ({
      name,
      pending,
      ageing: ageing.get(id) ?? 0,
      oldestAt: isoTimeOrNull(oldestPendingAt),
    })),
  };
}

type Present = Omit<
  Overview,
  "range" | "trend" | "attention" | "needingAttention" | "drops" | "movers" | "groups" | "quarantine"
> & {
  moved: Entry[];
  queues: Entry[];
};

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
    // Retired datasets count here: their rows still wait.
    queues: all
      .filter(({ pending }) => pending > 0)
      .sort((a, b) => b.pending - a.pending || compareText(a.name, b.name)),
    moved: datasets
      .filter((entry) => moveOf(entry) >= LEAST_MOVE)
      .sort((a, b) => moveOf(b) - moveOf(a) || compareText(a.name, b.name)),
  };
}

export async function readOverview(actor: Actor, input: OverviewQuery): Promise<Overview> {
  const catalog = await readCatalog(authoriseIn(actor, "viewer", input.environment));
  const range = resolveRange(input);
  const { moved, queues, ...present } = await remember(`overview ${catalog.environment}`, catalog.revision.data, () =>
    summarise(catalog),
  );
  const worst = (by: Grouping): Promise<HealthGroups> =>
    readHealthGroups(catalog, by, { limit: GROUPS_SHOWN, cursor: 0 });
  return {
    ...present,
    range: viewRange(input, range),
    trend: await readHealthTrend(catalog, range),
    ...(await readAttention(catalog, await readGraph(catalog))),
    quarantine: backlogOf(queues, await readAgeing(catalog)),
    drops: await readDropTrend(catalog, range),
    movers: moved
      .filter(({ lastRunAt }) => (lastRunAt ?? 0) >= range.first * DAY)
      .slice(0, SHOWN)
      .map(viewMover),
    groups: { schema: await worst("schema"), owner: await worst("owner"), kind: await worst("kind") },
  };
}
