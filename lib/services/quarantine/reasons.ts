import { compareText } from "@/lib/model/collections";
import { db } from "@/lib/platform/store/current";
import { idList, textList } from "@/lib/platform/store/dialect";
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

/** The column that each reason's check names, where it names one. */
export async function columnsOfReasons(datasetId: number, reasons: Iterable<string>): Promise<Map<string, string>> {
  const checks = await db().query<{ name: string; column: string }>(sql`
    SELECT name, "column" FROM "Check"
    WHERE "datasetId" = ${datasetId} AND name IN ${textList(new Set(reasons))} AND "column" IS NOT NULL`);
  return new Map(checks.map(({ name, column }) => [name, column]));
}
