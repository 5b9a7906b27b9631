import { compareText } from "@/lib/model/collections";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { NOTHING, type Statement, sql } from "@/lib/platform/store/statement";
import { ANY_REASON } from "./tally";

interface Reason {
  datasetId: number;
  name: string;
  pending: number;
  oldestAt: number;
}

/** Pending rows by reason, commonest first. `filter` starts with AND. */
export async function readReasons(datasetIds: number[], filter: Statement = NOTHING): Promise<Reason[]> {
  const reasons = await db().query<Reason>(sql`
    SELECT "datasetId", reason AS name, sum(pending) AS pending, min(at) AS "oldestAt" FROM "QuarantineTally"
    WHERE "datasetId" IN ${idList(datasetIds)} AND reason <> ${ANY_REASON} ${filter} GROUP BY "datasetId", reason`);
  return reasons.sort((a, b) => b.pending - a.pending || compareText(a.name, b.name));
}
