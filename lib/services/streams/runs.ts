// A stream as runs: one for each hour, which holds the ledger, and a small one for each turn in its health.
import { modeOf } from "@/lib/model/contract/schema";
import { DEFAULT_DROP_LIMIT } from "@/lib/model/health/checks";
import type { CheckResult, Run } from "@/lib/model/report";
import type { Counts } from "@/lib/model/streams/counts";
import { FRESHNESS, streamChecksOf, streamSettingsOf } from "@/lib/model/streams/plan";
import { type Freshness, judgePulse } from "@/lib/model/streams/staleness";
import { dayOf, HOUR } from "@/lib/model/time";
import type { Db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";
import { markRewritten } from "@/lib/services/health/changes";
import { parseDay, readDays, writeDays } from "@/lib/services/health/rollups";
import { fingerprintRun } from "@/lib/services/ingest/conflicts";
import type { Intake } from "@/lib/services/ingest/intake";
import { type Arrival, storeRuns } from "@/lib/services/ingest/runs";
import { resultsOf } from "./results";
import type { OpenRun, Stream, StreamState } from "./state";

/** While no status changes, results and health are brought up to date once in this many windows. */
const SETTLE_WINDOWS = 12;
/** Or this many after the last message, so that the figures of a paused topic are whole. */
const PAUSE_WINDOWS = 2.5;

export interface Subject {
  name: string;
  environment: string;
  dropLimit: number;
  /** How long one run may last. */
  runMs: number;
  retiredAt: number | null;
}

export async function findSubject(db: Db, datasetId: number): Promise<Subject> {
  const { dropLimit, intervalHours, ...dataset } = await db.prisma.dataset.findUniqueOrThrow({
    where: { id: datasetId },
    select: { name: true, environment: true, dropLimit: true, intervalHours: true, retiredAt: true },
  });
  // With runs further apart than an interval that was set by hand, its history would show it as overdue.
  const runMs = Math.min(HOUR, ((intervalHours ?? Infinity) * HOUR) / 2);
  return { ...dataset, dropLimit: dropLimit ?? DEFAULT_DROP_LIMIT, runMs };
}

export function hasLedger({ contract }: Stream): boolean {
  return modeOf(contract) === "load" && !streamSettingsOf(contract).sample;
}

function store(intake: Intake, datasetId: number, run: Run, replaces?: Arrival["replaces"]): Promise<void> {
  return storeRuns(intake, [{ run, datasetId, hash: fingerprintRun(run), replaces }], new Map());
}

function isUnsettled(run: OpenRun | undefined): run is OpenRun {
  return run !== undefined && run.at !== run.storedAt;
}

/** Writes the open run's results, and has health worked out again. */
export async function settleRun(intake: Intake, stream: Stream, { name, dropLimit }: Subject): Promise<void> {
  const { datasetId, version, state } = stream;
  const { run } = state;
  if (!isUnsettled(run)) return;
  const { id, at, counts } = run;
  const { messages: received, dropped, quarantined } = counts;
  const figures: Pick<Run, "mode" | "rows" | "written"> = hasLedger(stream)
    ? { mode: "load", rows: { received, accepted: received - dropped - quarantined, dropped, quarantined } }
    : { mode: "audit", written: streamSettingsOf(stream.contract).sample ? undefined : received };
  const key = `from-${new Date(run.since).toISOString()}`;
  const record = {
    dataset: name,
    id: key,
    at,
    contract: version,
    ...figures,
    checks: resultsOf(stream, run, dropLimit),
  };
  if (id !== 0) {
    await intake.tx.execute(sql`DELETE FROM "Result" WHERE "runId" = ${id}`);
    markRewritten(intake, datasetId, run.storedAt);
  }
  // Its new time is given as its old one, so that its quarantined rows keep the times at which they came.
  await store(intake, datasetId, record, id === 0 ? undefined : { id, at, stopped: false, replaced: false });
  run.id ||= (await intake.tx.prisma.run.findFirstOrThrow({ where: { datasetId, key }, orderBy: { id: "desc" } })).id;
  run.storedAt = at;
  state.told.at = Math.max(state.told.at, at);
}

/** The ledger follows every window, with no replay, so that it always agrees with the offsets and the quarantine. */
export async function growLedger(tx: Transaction, datasetId: number, run: OpenRun, window: Counts): Promise<void> {
  const { messages, dropped, quarantined } = window;
  await tx.execute(sql`
    UPDATE "Run" SET received = received + ${messages}, dropped = dropped + ${dropped}, quarantined = quarantined + ${quarantined}
    WHERE id = ${run.id}`);
  const [{ environment, owner }] = (await tx.query(sql`
    UPDATE "Dataset" SET revision = ${tx.revision} WHERE id = ${datasetId} RETURNING environment, "filedUnder" AS owner`)) as [
    { environment: string; owner: string },
  ];
  const days = (await readDays(tx, [{ datasetId, day: dayOf(run.at) }])).filter(({ day }) => day === dayOf(run.at));
  const grown = days.map((day) => ({
    ...parseDay(day),
    received: day.received + messages,
    dropped: day.dropped + dropped,
    quarantined: day.quarantined + quarantined,
  }));
  await writeDays(tx, [{ datasetId, environment, before: { owner, days }, after: { owner, days: grown } }]);
}

export function freshnessOf({ contract, state }: Stream, now: number): Freshness {
  return judgePulse(state.pulse, contract, state.told.cause !== undefined, now);
}

/** Of two results at one time the worse stands, so each must be later than the last. */
export function nextTime({ told, run }: StreamState, now: number): number {
  return Math.max(now, told.at + 1, (run?.at ?? 0) + 1);
}

function affectsHealth(status: string | undefined): boolean {
  return status === "fail" || status === "error";
}

function settleTimeOf(run: OpenRun | undefined, windowMs: number): number {
  if (!isUnsettled(run)) return Infinity;
  return Math.min(run.storedAt + SETTLE_WINDOWS * windowMs, run.at + PAUSE_WINDOWS * windowMs);
}

/**
 * Tells health of any check whose status has changed. The open run moves on in time, so a turn gets a run of its own
 * that stays where it happened. Gives the time at which to look again.
 */
export async function tellHealth(intake: Intake, stream: Stream, subject: Subject, now: number): Promise<number> {
  const { contract, datasetId, version, state } = stream;
  const { run, told } = state;
  const { windowMs } = streamSettingsOf(contract);
  const { status, message, cause, until } = freshnessOf(stream, now);
  const results: CheckResult[] = [
    ...streamChecksOf(contract).flatMap((traits) => (traits.name === FRESHNESS ? { ...traits, status, message } : [])),
    ...(run ? resultsOf(stream, run, subject.dropLimit).filter(({ name }) => name !== FRESHNESS) : []),
  ];
  const before = new Map(told.statuses.map(({ check, status }) => [check, status]));
  const changed = results.filter(({ name, status }) =>
    name === FRESHNESS ? cause !== told.cause : status !== "skipped" && status !== (before.get(name) ?? "pass"),
  );
  if (changed.length > 0 || state.pulse.hasStopped || settleTimeOf(run, windowMs) <= now)
    await settleRun(intake, stream, subject);
  const turns = changed.filter(
    ({ name, status }) => name === FRESHNESS || affectsHealth(status) || affectsHealth(before.get(name)),
  );
  if (turns.length > 0) {
    // At the very time of the window that caused it, so that the check keeps that run's counts.
    const at = run && run.at >= now ? run.at : nextTime(state, now);
    const checks = turns.map((result) => ({ ...result, passed: undefined, failed: undefined }));
    const id = `turn-${new Date(at).toISOString()}`;
    await store(intake, datasetId, { dataset: subject.name, id, at, mode: "audit", contract: version, checks });
    told.at = at;
  }
  told.cause = cause;
  // Until a new contract's first window, its checks stand as they were.
  const standing = run ? [] : told.statuses.filter(({ check }) => check !== FRESHNESS);
  told.statuses = [
    ...results.flatMap(({ name, status }) => (/pass|skipped/.test(status) ? [] : { check: name, status })),
    ...standing,
  ];
  return Math.min(until, settleTimeOf(run, windowMs));
}
