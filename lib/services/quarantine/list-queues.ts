import type { Actor } from "@/lib/model/actor";
import { compareText, groupBy } from "@/lib/model/collections";
import { isoTimeOrNull } from "@/lib/model/time";
import { pageAt } from "@/lib/model/views/position";
import type { Queues, QueuesQuery } from "@/lib/model/views/quarantine";
import { authoriseIn } from "@/lib/services/authorise";
import { type Entry, readCatalog } from "@/lib/services/datasets/catalog";
import { remember } from "@/lib/services/revision";
import { readReasons } from "./reasons";

const ORDERS: Record<QueuesQuery["sort"], (a: Entry, b: Entry) => number> = {
  size: (a, b) => b.pending - a.pending,
  age: (a, b) => (a.oldestPendingAt ?? 0) - (b.oldestPendingAt ?? 0),
  name: () => 0,
};

/** The datasets that have pending rows. */
export async function listQueues(actor: Actor, query: QueuesQuery): Promise<Queues> {
  const { sort } = query;
  const catalog = await readCatalog(authoriseIn(actor, "viewer", query.environment));
  const all = await remember(`queues ${catalog.environment} ${sort}`, catalog.revision.data, () =>
    catalog.datasets
      .filter(({ pending }) => pending > 0)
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
      oldestPendingAt: isoTimeOrNull(oldestPendingAt),
      reasons: (reasons.get(id) ?? []).map(({ name, pending }) => ({ name, pending })),
    })),
    next,
    totals: {
      queues: queues.length,
      pending: queues.reduce((sum, { pending }) => sum + pending, 0),
      oldestPendingAt: isoTimeOrNull(Number.isFinite(oldest) ? oldest : null),
    },
  };
}
