// For the digest and the metrics, which authorise for themselves.
import { titleOf } from "@/lib/model/incidents/messages";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import type { Db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { NAMED_INCIDENTS, type NamedIncident, NEEDS_FOLLOW_UP } from "./find";

interface FollowUpDue {
  id: number;
  title: string;
  team: string | null;
  resolvedAt: number;
}

/** Oldest first. */
export async function listFollowUpsDue(db: Db): Promise<FollowUpDue[]> {
  const due = await db.query<NamedIncident & { resolvedAt: number }>(sql`
    ${NAMED_INCIDENTS} WHERE i.environment = ${DEFAULT_ENVIRONMENT} AND i."mergedInto" IS NULL AND NOT i.sample
      AND ${NEEDS_FOLLOW_UP} ORDER BY i."resolvedAt"`);
  return due.map((each) => ({ id: each.id, title: titleOf(each), team: each.owner, resolvedAt: each.resolvedAt }));
}

/** The states are `open`, `acknowledged` and `followUp`. */
export function countIncidents(db: Db): Promise<{ environment: string; state: string; count: number }[]> {
  return db.query(sql`
    SELECT environment, count(*) AS count,
      CASE WHEN "resolvedAt" IS NOT NULL THEN 'followUp' WHEN "acknowledgedAt" IS NULL THEN 'open' ELSE 'acknowledged' END AS state
    FROM "Incident" i WHERE "mergedInto" IS NULL AND ("resolvedAt" IS NULL OR ${NEEDS_FOLLOW_UP}) GROUP BY 1, 3`);
}
