import type { Runbook } from "@/lib/model/runbook";
import type { CheckView } from "@/lib/model/views/dataset";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { findRunbook } from "@/lib/services/runbooks/find";

/** What is shown beside a dataset's checks, and has no part in judging them. By check name. */
export interface CheckNotes {
  runbook: Runbook;
  comparisons: Map<string, CheckView["comparison"]>;
}

export async function readCheckNotes(datasetId: number): Promise<CheckNotes> {
  const compared = await db().query<{ name: string; run: string; delivery: string | null; comparison: string }>(sql`
    SELECT c.name, r.key AS run, r.delivery, x.comparison FROM "Check" c CROSS JOIN "Run" r CROSS JOIN "Result" x
    WHERE c."datasetId" = ${datasetId} AND r."datasetId" = ${datasetId} AND r.at = c.at
      AND x."runId" = r.id AND x."checkId" = c.id AND x.status = c.status AND x.comparison IS NOT NULL`);
  return {
    runbook: await findRunbook(db(), datasetId),
    comparisons: new Map(
      compared.map(({ name, comparison, ...from }) => [name, { ...JSON.parse(comparison), ...from }]),
    ),
  };
}
