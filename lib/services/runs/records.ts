import { compareText, groupBy } from "@/lib/model/collections";
import { isoTime } from "@/lib/model/time";
import type { ResultView, RunView } from "@/lib/model/views/runs";
import { severityOf } from "@/lib/model/vocabulary";
import type { Dataset, Run } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { NOTHING, type Statement, sql } from "@/lib/platform/store/statement";
import { NEWEST_FIRST } from "./keyset";

export type StoredRun = Run & Pick<RunView, "mode" | "status" | "pipeline" | "update">;

type StoredResult = Omit<ResultView, "comparison"> & { runId: number; comparison: string | null };

/** Newest first. `filter` starts with AND. */
export function findRuns(datasetId: number, filter: Statement, limit: number): Promise<StoredRun[]> {
  return db().query<StoredRun>(sql`
    SELECT r.*, p.name AS pipeline, u.key AS "update"
    FROM "Run" r LEFT JOIN "PipelineUpdate" u ON u.id = r."updateId" LEFT JOIN "Pipeline" p ON p.id = u."pipelineId"
    WHERE r."datasetId" = ${datasetId} ${filter} ${NEWEST_FIRST} LIMIT ${limit}`);
}

/** A merge can leave two runs with one id. The search is by id first, or SQLite would walk the runs by time. */
export function withKey(datasetId: number, key: string): Statement {
  return sql`AND r.id IN (SELECT id FROM "Run" WHERE "datasetId" = ${datasetId} AND key = ${key})`;
}

function ledgerOf({ received, ...run }: Run): RunView["rows"] {
  if (received === null) return null;
  const dropped = run.dropped ?? 0;
  const quarantined = run.quarantined ?? 0;
  return { received, accepted: received - dropped - quarantined, dropped, quarantined };
}

function toResult({ runId: _runId, comparison, ...result }: StoredResult): ResultView {
  return { ...result, comparison: comparison === null ? null : JSON.parse(comparison) };
}

function worstFirst(a: ResultView, b: ResultView): number {
  return (
    severityOf(b.status) - severityOf(a.status) || (b.failed ?? 0) - (a.failed ?? 0) || compareText(a.name, b.name)
  );
}

export async function toRecords(dataset: Dataset, runs: StoredRun[], problemsOnly = false): Promise<RunView[]> {
  const results = await db().query<StoredResult>(sql`
    SELECT x."runId", c.name, c.kind, coalesce(x.action, c.action) AS action, c."column", x.status, x.passed, x.failed, x.message,
      x.comparison
    FROM "Result" x CROSS JOIN "Check" c WHERE x."runId" IN ${idList(runs.map(({ id }) => id))} AND c.id = x."checkId"
    ${problemsOnly ? sql`AND x.status NOT IN ('pass', 'skipped')` : NOTHING}`);
  const byRun = groupBy(results, ({ runId }) => runId);
  return runs.map((run) => ({
    dataset: dataset.name,
    id: run.key,
    at: isoTime(run.at),
    environment: dataset.environment,
    mode: run.mode,
    pipeline: run.pipeline,
    update: run.update,
    flow: run.flow,
    delivery: run.delivery,
    contract: run.contract,
    rows: ledgerOf(run),
    written: run.written,
    total: run.total,
    dataVersion: run.dataVersion,
    stopped: run.stopped,
    replaced: run.replaced,
    status: run.status,
    checks: (byRun.get(run.id) ?? []).map(toResult).sort(worstFirst),
  }));
}
