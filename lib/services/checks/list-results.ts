import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { DAY, isoTime } from "@/lib/model/time";
import { resolveRange, viewRange } from "@/lib/model/views/range";
import type { CheckResult, CheckResults, ResultsQuery } from "@/lib/model/views/runs";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { loadDataset } from "@/lib/services/datasets/load";
import { NEWEST_FIRST, nextAfter, olderThan } from "@/lib/services/runs/keyset";

/** One check's results in a range, newest first. */
export async function listResults(actor: Actor, query: ResultsQuery): Promise<CheckResults> {
  const { cursor, limit } = query;
  const dataset = await loadDataset(db(), actor, "viewer", query);
  const [check] = await db().query<{ id: number }>(sql`
    SELECT id FROM "Check" WHERE "datasetId" = ${dataset.id} AND name = ${query.check}`);
  if (!check) throw new SluiceError("not_found", `${dataset.name} has no check named "${query.check}".`);
  const range = resolveRange(query);
  const results = await db().query<Omit<CheckResult, "at"> & { id: number; at: number }>(sql`
    SELECT r.id, r.key AS run, r.at, r.stopped, x.status, x.passed, x.failed, x.message
    FROM "Run" r CROSS JOIN "Result" x
    WHERE r."datasetId" = ${dataset.id} ${olderThan(cursor)}
      AND r.at >= ${range.first * DAY} AND r.at < ${(range.last + 1) * DAY}
      AND x."runId" = r.id AND x."checkId" = ${check.id}
    ${NEWEST_FIRST} LIMIT ${limit + 1}`);
  return {
    range: viewRange(query, range),
    items: results.slice(0, limit).map(({ id: _id, ...result }) => ({ ...result, at: isoTime(result.at) })),
    next: nextAfter(results, limit),
  };
}
