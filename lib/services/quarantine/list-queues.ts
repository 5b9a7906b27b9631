import type { Actor } from "@/lib/model/actor";
import { compareText, groupBy } from "@/lib/model/collections";
import { isCalled } from "@/lib/model/match";
import { isoTimeOrNull } from "@/lib/model/time";
import { pageAt } from "@/lib/model/views/position";
import type { Queues, QueuesQuery } from "@/lib/model/views/quarantine";
import { authoriseIn } from "@/lib/services/authorise";
import { type Entry, isListed, readCatalog } from "@/lib/services/datasets/catalog";
import { sortedEntries } from "@/lib/services/datasets/follow";
import { remember } from "@/lib/services/revision";
import { type Ageing, readAgeing } from "./ageing";
import { readReleasing } from "./batches/read";
import { readReasons } from "./reasons";

const ORDERS: Record<QueuesQuery["sort"], (a: Entry, b: Entry) => number> = {
  size: (a, b) => b.pending - a.pending,
  age: (a, b) => (a.oldestPendingAt ?? Infinity) - (b.oldestPendingAt ?? Infinity),
  name: () => 0,
};

function totalsOf(queues: readonly Entry[], { rows }: Ageing, releasing: Map<number, number>): Queues["totals"] {
  const totals = { queues: queues.length, ageing: 0, releasing: 0, pending: 0 };
  let oldest = Infinity;
  for (const { id, pending, oldestPendingAt } of queues) {
    totals.ageing += rows.get(id) ?? 0;
    totals.releasing += releasing.get(id) ?? 0;
    totals.pending += pending;
    oldest = Math.min(oldest, oldestPendingAt ?? oldest);
  }
  return { ...totals, oldestPendingAt: isoTimeOrNull(Number.isFinite(oldest) ? oldest : null) };
}

/** The datasets that have rows pending, or on their way to the target. */
export async function listQueues(actor: Actor, query: QueuesQuery): Promise<Queues> {
  const { sort } = query;
  const catalog = await readCatalog(authoriseIn(actor, "viewer", query.environment));
  const ageing = await readAgeing(catalog);
  const releasing = await remember("releasing", catalog.revision.data, readReleasing);
  const onlyReleasing = [...releasing].flatMap(([id, rows]) => (rows > 0 && !catalog.byId.get(id)?.pending ? id : []));
  const all = await sortedEntries(catalog, {
    key: `queues ${sort}`,
    basis: onlyReleasing.join(),
    includes: (entry) => isListed(entry) && (entry.pending > 0 || onlyReleasing.includes(entry.id)),
    compare: (a, b) => ORDERS[sort](a, b) || compareText(a.name, b.name),
  });
  const search = query.search?.toLowerCase();
  const queues = search ? all.filter((entry) => isCalled(entry, [search])) : all;
  const { items: shown, next } = pageAt(queues, query);
  const reasons = groupBy(await readReasons(shown.map(({ id }) => id)), ({ datasetId }) => datasetId);
  return {
    items: shown.map(({ id, name, owner, pending, oldestPendingAt }) => ({
      dataset: name,
      owner,
      pending,
      ageing: ageing.rows.get(id) ?? 0,
      releasing: releasing.get(id) ?? 0,
      oldestPendingAt: isoTimeOrNull(oldestPendingAt),
      reasons: (reasons.get(id) ?? []).map(({ name, pending }) => ({ name, pending })),
    })),
    next,
    totals: totalsOf(queues, ageing, releasing),
  };
}
