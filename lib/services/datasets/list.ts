import type { Actor } from "@/lib/model/actor";
import { compareText, known } from "@/lib/model/collections";
import { type Policy, standingOf } from "@/lib/model/health/checks";
import type { DatasetFilter, DatasetList, DatasetListQuery, ListedDataset } from "@/lib/model/views/dataset-list";
import { pageAt } from "@/lib/model/views/position";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { authoriseIn } from "@/lib/services/authorise";
import { readChecks } from "@/lib/services/health/changes";
import { readGraph } from "@/lib/services/lineage/graph";
import { readActivity } from "./activity";
import { readCatalog } from "./catalog";
import { selectDatasets, viewListed } from "./select";

async function readLiveChecks(ids: number[]): Promise<Map<number, ListedDataset["checks"]>> {
  const policies = await db().query<Policy & { id: number }>(sql`
    SELECT id, "dropLimit", "intervalHours", "learnedHours", "lastRunAt", "runDueAt", "omittedAt", "retiredAt"
    FROM "Dataset" WHERE id IN ${idList(ids)}`);
  const checksOf = await readChecks(db(), ids);
  const now = Date.now();
  return new Map(
    policies.map((policy) => {
      const checks = known(checksOf, policy.id);
      const live = [...checks.values()].flatMap((check) => {
        const { status, retired, overdue } = standingOf(check, checks, policy, now);
        return retired || status === null ? [] : [{ name: check.name, kind: check.kind, status, overdue }];
      });
      return [policy.id, live.sort((a, b) => compareText(a.name, b.name))];
    }),
  );
}

export async function listDatasets(actor: Actor, input: DatasetListQuery): Promise<DatasetList> {
  const catalog = await readCatalog(authoriseIn(actor, "viewer", input.environment));
  const graph = await readGraph(catalog);
  const selected = await selectDatasets(catalog, graph, input);
  const page = pageAt(selected, input);
  const checks = input.checks ? await readLiveChecks(page.items.map(({ id }) => id)) : undefined;
  const activity = input.activity ? await readActivity(page.items) : undefined;
  const items = page.items.map((entry) => ({
    ...viewListed(entry, graph),
    checks: checks?.get(entry.id),
    activity: activity?.get(entry.id),
  }));
  return { items, next: page.next, total: selected.length };
}

/** The whole filtered list, for an export. */
export async function listAllDatasets(actor: Actor, input: DatasetFilter): Promise<ListedDataset[]> {
  const catalog = await readCatalog(authoriseIn(actor, "viewer", input.environment));
  const graph = await readGraph(catalog);
  return (await selectDatasets(catalog, graph, input)).map((entry) => viewListed(entry, graph));
}
