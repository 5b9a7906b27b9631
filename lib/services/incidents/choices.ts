import { type Actor, may } from "@/lib/model/actor";
import { groupBy } from "@/lib/model/collections";
import { hopsFrom } from "@/lib/model/lineage";
import type { ById } from "@/lib/model/views/access";
import type { IncidentChoices } from "@/lib/model/views/incidents";
import { ROLES } from "@/lib/model/vocabulary";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { readCatalog } from "@/lib/services/datasets/catalog";
import { readGraph } from "@/lib/services/lineage/graph";
import { loadIncident } from "./find";

const DATASETS_OFFERED = 20;

export const RESPONDER_ROLES = ROLES.filter((role) => may({ role }, "editor"));

/** What the page's forms offer. A viewer can use neither list, and is not shown who the users are. */
export async function readIncidentChoices(actor: Actor, { id }: ById): Promise<IncidentChoices> {
  const { environment, datasetId } = await loadIncident(db(), actor, "viewer", id);
  if (!may(actor, "editor")) return { assignees: [], checks: [] };
  const catalog = await readCatalog(environment);
  const { upstream } = await readGraph(catalog);
  const nearest = [datasetId, ...hopsFrom(datasetId, upstream).keys()].slice(0, DATASETS_OFFERED);
  const checks = await db().query<{ datasetId: number; name: string }>(sql`
    SELECT "datasetId", name FROM "Check"
    WHERE "datasetId" IN ${idList(nearest)} AND "omittedAt" IS NULL AND "retiredAt" IS NULL ORDER BY name`);
  const checksOf = groupBy(checks, (check) => check.datasetId);
  return {
    assignees: await db().prisma.user.findMany({
      where: { role: { in: RESPONDER_ROLES } },
      select: { id: true, name: true },
      orderBy: { name: "asc" },
    }),
    checks: nearest.flatMap((each) => {
      const [dataset, own] = [catalog.byId.get(each)?.name, checksOf.get(each)];
      return dataset && own ? { dataset, checks: own.map(({ name }) => name) } : [];
    }),
  };
}
