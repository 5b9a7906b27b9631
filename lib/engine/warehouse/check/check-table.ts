// Runs a contract where its table is. Only counts and quarantined rows travel.
import { hash } from "node:crypto";
import type { CheckRequest, Finished } from "@/lib/engine/request";
import { newStamp } from "@/lib/engine/stamp";
import { outcomeOf, resultOf, stopsLoad } from "@/lib/engine/verdicts";
import { withWarehouse } from "@/lib/engine/warehouse/open";
import { troubleOf, type Warehouse, WarehouseError } from "@/lib/engine/warehouse/warehouse";
import { known } from "@/lib/model/collections";
import { rulesOf } from "@/lib/model/contract/rules";
import { modeOf } from "@/lib/model/contract/schema";
import type { TableSource } from "@/lib/model/contract/source";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { counted, formatDuration } from "@/lib/model/format";
import type { CheckResult, Run } from "@/lib/model/report";
import { unreachable } from "@/lib/model/schemas/shared-causes";
import { evaluateTable } from "./evaluate";
import { writeHeldRows } from "./held";
import { openPushdown } from "./open";

/** Trino and Databricks give each statement its own moment, so a table that is being written to may need another try. */
const TRIES = 3;

type Outcome = Omit<Finished, "origins" | "notes"> & { note?: string };

function newRun({ contract, version }: CheckRequest, checks: CheckResult[]): Run {
  return { dataset: contract.dataset, ...newStamp(), mode: modeOf(contract), contract: version, checks };
}

async function checkIn(
  warehouse: Warehouse,
  request: CheckRequest,
  source: TableSource,
  rowsFile: string | undefined,
  tries = TRIES,
): Promise<Outcome> {
  const { contract } = request;
  const rules = rulesOf(contract);
  const pushdown = await openPushdown(request, warehouse, source, rules);
  const { scope, findings } = pushdown;
  const isLoad = modeOf(contract) === "load";
  const named = request.delivery ?? scope.delivery;
  pushdown.scope = { ...scope, delivery: named };
  const evaluated = await evaluateTable(pushdown, isLoad && named === undefined);
  const { ledger, checksum } = evaluated;
  const checks = rules.map((rule) => resultOf(rule, known(findings, rule)));
  const which = scope.words ? `: ${counted(ledger.received, "row")} with ${scope.words}` : "";
  const files = [`${source.table} on ${warehouse.name}${which}`];
  const mark = scope.markAs?.(outcomeOf(checks) === "ok");
  if (!isLoad) {
    const run = { ...newRun(request, checks), total: scope.words ? undefined : ledger.received };
    return { run, files, mark, note: scope.note };
  }

  const stoppedBy = rules.filter((rule, index) => stopsLoad(rule, checks[index] as CheckResult));
  const stopped = stoppedBy.length > 0;
  request.onProgress?.("Collecting the quarantined rows", undefined);
  const written = rowsFile ? await writeHeldRows(pushdown, evaluated, stoppedBy, rowsFile) : ledger.quarantined;
  if (!stopped && written !== ledger.quarantined) {
    if (tries > 1) return checkIn(warehouse, request, source, rowsFile, tries - 1);
    throw new SluiceError(
      "unavailable",
      `${source.table} kept changing while it was being checked, or a condition gives another answer each time.`,
    );
  }
  // A staging table that was filled again is a new delivery, so the rows held from the last one stay.
  const dataVersion =
    named === undefined ? hash("sha1", `${ledger.received} ${checksum}`, "hex").slice(0, 16) : undefined;
  // Under a name that was used before, new rows would replace the earlier ones.
  const delivery = scope.markAs ? scope.delivery : (named ?? `rows ${dataVersion?.slice(0, 12)}`);
  // The rows that are held from a staging table that has been emptied may be their only copy.
  const replacesNothing = named !== undefined && ledger.received === 0 && contract.rowCount?.min !== 0;
  const run = {
    ...newRun(request, checks),
    delivery: replacesNothing ? undefined : delivery,
    dataVersion,
    rows: ledger,
    stopped,
  };
  return { run, files, rowsFile, mark };
}

/** The limit is for all of its statements together. */
async function checkOn(
  request: CheckRequest,
  connection: string,
  source: TableSource,
  rowsFile: string | undefined,
  timeoutMs: number,
): Promise<Outcome> {
  const deadline = AbortSignal.timeout(Math.ceil(timeoutMs));
  const signal = AbortSignal.any([deadline, request.signal ?? []].flat());
  const options = { timeoutMs, timezone: request.contract.timezone, signal };
  try {
    return await withWarehouse(await request.findConnection(connection), options, (warehouse) =>
      checkIn(warehouse, request, source, rowsFile),
    );
  } catch (error) {
    if (!deadline.aborted) throw error;
    const limit = timeoutMs < 60_000 ? `${Number((timeoutMs / 1000).toFixed(1))} s` : formatDuration(timeoutMs);
    throw new WarehouseError(
      "timeout",
      `The check passed its time limit of ${limit} on ${connection}, and was cancelled there.`,
    );
  }
}

async function checkWithFallback(
  request: CheckRequest,
  source: TableSource,
  rowsFile: string | undefined,
  notes: string[],
): Promise<Outcome> {
  const { connection, fallback } = source;
  const limitMs = request.limits.seconds * 1000;
  if (!fallback) return checkOn(request, connection, source, rowsFile, limitMs);
  const start = performance.now();
  try {
    return await checkOn(request, connection, source, rowsFile, Math.min(fallback.after ?? limitMs / 3, limitMs));
  } catch (error) {
    const trouble = troubleOf(error);
    if (trouble !== "timeout" && trouble !== "resources") throw error;
    notes.push(`the fallback, as ${connection} ran out of ${trouble === "timeout" ? "time" : "resources"}`);
    const left = Math.max(1, limitMs - (performance.now() - start));
    return checkOn(request, fallback.connection, { ...source, table: fallback.table ?? source.table }, rowsFile, left);
  }
}

/** A table that cannot be read gives a run too, so that the dashboard shows it and someone is told. */
export async function checkTable(request: CheckRequest, source: TableSource): Promise<void> {
  const { contract, out, allRows } = request;
  const isLoad = modeOf(contract) === "load";
  if (out)
    throw new SluiceError(
      "invalid",
      "A table's rows stay in the warehouse, so there are none for --out. `sluice sql` prints the SELECT of the accepted ones.",
    );
  if (allRows && isLoad && !request.dryRun)
    throw new SluiceError(
      "invalid",
      "--all-rows would count a load's rows twice. Use it with --dry-run, or for an audit.",
    );
  const rowsFile = isLoad ? request.newRowsFile?.() : undefined;
  const notes: string[] = [];
  const outcome = await checkWithFallback(request, source, rowsFile, notes).catch((error: unknown): Outcome => {
    if (!isSluiceError(error) || request.signal?.aborted) throw error;
    // Datasets whose results begin with this sentence share an incident.
    const cause = troubleOf(error) === "down" ? `${unreachable(source.connection)} ` : "";
    const run = newRun(
      request,
      rulesOf(contract).map((rule) => resultOf(rule, { status: "error", message: cause + error.message })),
    );
    return {
      run: isLoad ? { ...run, stopped: true } : run,
      files: [`${source.table} on ${source.connection}`],
      rowsFile,
      interrupted: true,
    };
  });
  const profileProblem = contract.profile && "No profile was made: only files can be profiled.";
  await request.onChecked({ ...outcome, notes: notes.concat(outcome.note ?? []), origins: new Map(), profileProblem });
}
