import { known } from "@/lib/model/collections";
import type { JudgedRun } from "@/lib/model/health/replay";
import type { CheckResult, Run } from "@/lib/model/report";
import { type Status, worseStatus } from "@/lib/model/vocabulary";
import { insertForIds, insertRows, updateRows } from "@/lib/platform/store/bulk";
import { markChanged } from "@/lib/services/health/changes";
import { followRuns, type HeldRows, holdRows } from "@/lib/services/quarantine/blocks/hold";
import { withholdInRuns } from "@/lib/services/quarantine/withhold";
import { resolveChecks } from "./checks";
import { type Delivery, settleDeliveries } from "./deliveries";
import type { Intake } from "./intake";
import { updateKey, updateOf } from "./updates";

/** A run that is ready to store. */
export interface Arrival {
  run: Run;
  datasetId: number;
  hash: string;
  groupId?: number;
  /** The stored run that this is a newer fold of. Its results must already be deleted. */
  replaces?: { id: number; at: number; stopped: boolean; replaced: boolean };
}

const RUN_COLUMNS = {
  datasetId: "int",
  key: "text",
  at: "float",
  hash: "text",
  groupId: "int",
  updateId: "int",
  flow: "text",
  delivery: "text",
  contract: "text",
  dataVersion: "text",
  mode: "text",
  status: "text",
  stopped: "bool",
  received: "float",
  dropped: "float",
  quarantined: "float",
  written: "float",
  total: "float",
} as const;

const RESULT_COLUMNS = {
  runId: "int",
  checkId: "int",
  status: "text",
  action: "text",
  passed: "float",
  failed: "float",
  message: "text",
} as const;
const COMPARED_COLUMNS = { ...RESULT_COLUMNS, comparison: "text" } as const;

type RunRow = JudgedRun &
  Pick<Run, "flow" | "delivery" | "contract" | "dataVersion" | "written" | "quarantine"> &
  Omit<Arrival, "run" | "replaces"> & {
    id: number;
    key: string;
    updateId?: number;
    results: { outcome: CheckResult }[];
  };

function toRow(
  intake: Intake,
  { run, datasetId, hash, groupId, replaces }: Arrival,
  updateIds: Map<string, number>,
): RunRow {
  const checks = known(intake.checks, datasetId);
  const update = updateOf(run);
  return {
    id: replaces?.id ?? 0,
    datasetId,
    key: run.id,
    at: run.at,
    hash,
    groupId,
    updateId: update && updateIds.get(updateKey(update)),
    flow: run.flow,
    delivery: run.delivery,
    contract: run.contract,
    dataVersion: run.dataVersion,
    mode: run.mode,
    status: run.checks.reduce<Status | null>((worst, { status }) => worseStatus(worst ?? status, status), null),
    stopped: run.stopped ?? false,
    replaced: replaces?.replaced ?? false,
    received: run.rows?.received ?? null,
    dropped: run.rows?.dropped ?? null,
    quarantined: run.rows?.quarantined ?? null,
    written: run.written,
    total: run.total ?? null,
    quarantine: run.quarantine,
    results: run.checks.map((outcome) => ({ check: known(checks, outcome.name), outcome })),
  };
}

async function storeResults({ tx }: Intake, runs: RunRow[]): Promise<void> {
  const rows: Record<keyof typeof RESULT_COLUMNS, unknown>[] = [];
  // Apart, so that the many results with no comparison do not carry its column.
  const compared: Record<keyof typeof COMPARED_COLUMNS, unknown>[] = [];
  for (const { id: runId, results } of runs) {
    for (const { check, outcome } of results) {
      const { status, action, passed, failed, message, comparison } = outcome as CheckResult;
      const row = { runId, checkId: check.id, status, action, passed, failed, message };
      if (comparison) compared.push({ ...row, comparison: JSON.stringify(comparison) });
      else rows.push(row);
    }
  }
  await insertRows(tx, "Result", RESULT_COLUMNS, rows);
  await insertRows(tx, "Result", COMPARED_COLUMNS, compared);
}

export async function storeRuns(intake: Intake, arrivals: Arrival[], updateIds: Map<string, number>): Promise<void> {
  if (arrivals.length === 0) return;
  const { tx, tally } = intake;
  await resolveChecks(intake, arrivals);
  await withholdInRuns(tx, arrivals);
  const rows = arrivals.map((arrival) => toRow(intake, arrival, updateIds));
  const refolded = rows.filter(({ id }) => id !== 0);
  const fresh = rows.filter(({ id }) => id === 0);
  await updateRows(tx, "Run", RUN_COLUMNS, refolded);
  const ids = await insertForIds(tx, "Run", RUN_COLUMNS, fresh);
  for (const [index, row] of fresh.entries()) row.id = ids[index] as number;
  await storeResults(intake, rows);

  const held: HeldRows[] = [];
  const deliveries: Delivery[] = [];
  for (const row of rows) {
    const { id: runId, datasetId, at, quarantine, delivery } = row;
    markChanged(intake, datasetId, at).added.push(row);
    tally.newestRunAt = Math.max(tally.newestRunAt ?? 0, at);
    tally.quarantinedRows += quarantine?.length ?? 0;
    const standing = row.stopped ? "stopped" : row.replaced ? "replaced" : "live";
    if (quarantine?.length) held.push({ runId, datasetId, at, standing, rows: quarantine });
    if (delivery !== undefined) deliveries.push({ datasetId, delivery });
  }
  const moved = arrivals.flatMap(({ run, replaces }) =>
    replaces && (replaces.at !== run.at || replaces.stopped !== Boolean(run.stopped)) ? replaces.id : [],
  );
  await followRuns(tx, moved);
  await holdRows(tx, intake.actor, held);
  await settleDeliveries(intake, deliveries);
}
