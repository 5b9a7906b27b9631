import type { Actor } from "@/lib/model/actor";
import { compareText, groupBy } from "@/lib/model/collections";
import { isoTimeOrNull } from "@/lib/model/time";
import { pageAt } from "@/lib/model/views/position";
import type { Queues, QueuesQuery } from "@/lib/model/views/quarantine";
import { authoriseIn } from "@/lib/services/authorise";
import { type Entry, readCatalog } from "@/lib/services/datasets/catalog";
import { remember } from "@/lib/services/revision";
import { readAgeing } from "./ageing";
import { readReleasing } from "./batches/read";
import { readReasons } from "./reasons";

const ORDERS: Record<QueuesQuery["sort"], (a: Entry, b: Entry) => number> = {
  size: (a, b) => b.pending - a.pending,
  age: (a, b) => (a.oldestPendingAt ?? Infinity) - (b.oldestPendingAt ?? Infinity),
  name: () => 0,
};

/** The datasets that have rows pending, or on their way to the target. */
export async function listQueues(actor: Actor, query: QueuesQuery): Promise<Queues> {
  const { sort } = query;
  const catalog = await readCatalog(authoriseIn(actor, "viewer", query.environment));
  const [ageing, releasing] = [
    await readAgeing(catalog),
    await remember("releasing", catalog.revision.data, readReleasing),
  ];
  const all = await remember(`queues ${catalog.environment} ${sort}`, catalog.revision.data, () =>
    catalog.datasets
      .filter(({ id, pending }) => pending > 0 || releasing.get(id))
      .sort((a, b) => ORDERS[sort](a, b) || compareText(a.name, b.name)),
  );
  const search = query.search?.toLowerCase();
  const queues = search
    ? all.filter(({ name, owner }) => name.includes(search) || owner?.toLowerCase().includes(search))
    : all;
  const { items: shown, next } = pageAt(queues, query);
  const reasons = groupBy(await readReasons(shown.map(({ id }) => id)), ({ datasetId }) => datasetId);
  const oldest = queues.reduce((least, { oldestPendingAt }) => Math.min(least, oldestPendingAt ?? least), Infinity);
  return {
    items: shown.map(({ id, name, owner, pending, oldestPendingAt }) => ({
      dataset: name,
      owner,
      pending,
      ageing: ageing.get(id) ?? 0,
      releasing: releasing.get(id) ?? 0,
      oldestPendingAt: isoTimeOrNull(oldestPendingAt),
      reasons: (reasons.get(id) ?? []).map(({ name, pending }) => ({ name, pending })),
    })),
    next,
    totals: {
      queues: queues.length,
      ageing: queues.reduce((sum, { id }) => sum + (ageing.get(id) ?? 0), 0),
      releasing: queues.reduce((sum, { id }) => sum + (releasing.get(id) ?? 0), 0),
      pending: queues.reduce((sum, { pending }) => sum + pending, 0),
      oldestPendingAt: isoTimeOrNull(Number.isFinite(oldest) ? oldest : null),
    },
  };
}
