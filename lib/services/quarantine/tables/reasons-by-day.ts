import { entryOf } from "@/lib/model/collections";
import type { DayRange } from "@/lib/model/ranges";
import { DAY, dayOf } from "@/lib/model/time";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { ReasonCounts } from "./spans";

/** How many rows came with each reason, by the day of their load. */
export type ReasonDays = Map<string, Map<number, number>>;

/** For each dataset, the rows of its quarantine table that are in a drop rate. */
export async function readReasonDays(
  datasetIds: number[],
  { first, last }: DayRange,
): Promise<Map<number, ReasonDays>> {
  const spans = await db().query<{ datasetId: number; at: number; reasons: string }>(sql`
    SELECT t."datasetId", r.at, s.reasons
    FROM "QuarantineTable" t CROSS JOIN "Run" r CROSS JOIN "QuarantineBlock" b CROSS JOIN "QuarantineSpan" s
    WHERE t."datasetId" IN ${idList(datasetIds)} AND r."datasetId" = t."datasetId"
      AND r.at >= ${first * DAY} AND r.at < ${(last + 1) * DAY} AND r.quarantined > 0 AND NOT r.replaced AND NOT r.stopped
      AND b."runId" = r.id AND s.id = b.id`);
  const found = new Map<number, ReasonDays>();
  for (const { datasetId, at, reasons } of spans) {
    const own = entryOf(found, datasetId, (): ReasonDays => new Map());
    for (const [names, rows] of JSON.parse(reasons) as ReasonCounts)
      for (const name of names) {
        const days = entryOf(own, name, () => new Map<number, number>());
        days.set(dayOf(at), (days.get(dayOf(at)) ?? 0) + rows);
      }
  }
  return found;
}
