import { withoutTotals } from "@/lib/model/incidents/findings";
import type { Db } from "@/lib/platform/store/current";
import { literal, sql } from "@/lib/platform/store/statement";

/** An incident's sentences quote a reconciliation's totals, which a mask that comes later must reach too. */
export async function withholdTotals(db: Db, datasetId: number, checks: string[]): Promise<void> {
  const own = sql`SELECT "incidentId" FROM "Trouble" WHERE "datasetId" = ${datasetId}`;
  const incidents = sql`(${own} UNION SELECT id FROM "Incident" WHERE "datasetId" = ${datasetId} OR "mergedInto" IN (${own}))`;
  const places = [
    ["FaultNote", "findings", sql`"datasetId" = ${datasetId}`],
    ["Trouble", "symptoms", sql`"datasetId" = ${datasetId}`],
    ["Incident", "because", sql`id IN ${incidents}`],
    ["IncidentEvent", "text", sql`"incidentId" IN ${incidents}`],
    ["Alert", "message", sql`"incidentId" IN ${incidents}`],
  ] as const;
  for (const [name, field, which] of places) {
    const [table, column] = [literal(`"${name}"`), literal(`"${field}"`)];
    const rows = await db.query<{ id: number; words: string }>(
      sql`SELECT id, ${column} AS words FROM ${table} WHERE ${which} AND ${column} LIKE '% should be %'`,
    );
    for (const { id, words } of rows) {
      const kept = withoutTotals(words, checks);
      if (kept !== words) await db.execute(sql`UPDATE ${table} SET ${column} = ${kept} WHERE id = ${id}`);
    }
  }
}
