// From what a look saw of a table to its results. A run is made only when there is news, or a heartbeat is due.
import { counted, formatTime } from "@/lib/model/format";
import type { CheckResult, Run } from "@/lib/model/report";
import { MINUTE } from "@/lib/model/time";
import { type Column, type ColumnChange, compareColumns, describeChanges, isBreaking } from "./columns";
import { lookVersion } from "./look-version";
import { declare, lookRun, type Place, retireTable, type Step } from "./report";
import { COLUMNS_CHANGED, dropped, failedToRead, unreachable } from "./shared-causes";
import type { Commit, Described, Measure, Sight, TableState } from "./state";
import { COLUMNS, EXISTS, isVirtual, ROW_COUNT, SCHEMA_LIMITS, type TableFinding } from "./vocabulary";

/** A look comes a little earlier or later in its slot each time. */
const HEARTBEAT_SLACK = 4 * MINUTE;
const PRESENT: CheckResult = { name: EXISTS, status: "pass" };

export interface Occasion {
  now: number;
  everyMs: number;
  heartbeatMs: number;
  /** Another tool counts its rows exactly, and an estimate among those would look like a change. */
  isCountedElsewhere: boolean;
}

export function columnChangesOf({ columns, present }: TableState): ColumnChange[] {
  return present ? compareColumns(columns, present) : [];
}

export function findingOf(state: TableState): TableFinding | null {
  if (state.statuses[EXISTS] === "fail") return "dropped";
  return state.present ? "columns" : null;
}

function statusesAfter({ statuses }: TableState, checks: CheckResult[]): TableState["statuses"] {
  return { ...statuses, ...Object.fromEntries(checks.map(({ name, status }) => [name, status])) };
}

function isDue(state: TableState, checks: CheckResult[], { now, heartbeatMs }: Occasion): boolean {
  const hasNews = checks.some(({ name, status }) => state.statuses[name] !== status);
  return hasNews || now - state.reportedAt >= heartbeatMs - HEARTBEAT_SLACK;
}

function reported(state: TableState, run: Run): Step {
  const next = { ...state, reportedAt: run.at, statuses: statusesAfter(state, run.checks) };
  return { state: next, runs: [run], definitions: [] };
}

function quiet(state: TableState | undefined): Step {
  return { state, runs: [], definitions: [] };
}

function judgeColumns(
  state: TableState,
  seen: Column[],
): { state: TableState; checks: CheckResult[]; isNews: boolean } {
  if (seen.length === 0) return { state, checks: [], isNews: false };
  const accepted = state.columns.length > 0 ? state.columns : seen;
  const changes = compareColumns(accepted, seen);
  const isNews = compareColumns(state.present ?? accepted, seen).length > 0;
  if (changes.some(isBreaking)) {
    const message = `${COLUMNS_CHANGED} ${describeChanges(changes)}.`;
    return { state: { ...state, present: seen }, checks: [{ name: COLUMNS, status: "fail", message }], isNews };
  }
  const message = changes.length > 0 ? `${describeChanges(changes)}.` : undefined;
  const checks: CheckResult[] = [{ name: COLUMNS, status: "pass", message }];
  return { state: { ...state, columns: seen, present: undefined }, checks, isNews };
}

/** A view that is not to be counted has no such check. */
function judgeCount(before: TableState, measure: Measure): { state: TableState; checks: CheckResult[] } {
  const { rows, how, timedOutAt } = measure;
  const emptiedFrom = rows === 0 ? before.measure?.rows || before.emptiedFrom : undefined;
  const state = { ...before, measure, emptiedFrom, problem: undefined };
  if (rows === null && isVirtual(state.kind) && timedOutAt === undefined) {
    const { [ROW_COUNT]: _, ...statuses } = state.statuses;
    return { state: { ...state, statuses }, checks: [] };
  }
  const emptied = emptiedFrom === undefined ? "" : `It is empty, and had ${counted(emptiedFrom, "row")}. `;
  const status = rows === null || emptied ? "warn" : "pass";
  return { state, checks: [{ name: ROW_COUNT, status, message: emptied + how }] };
}

function commitRun(place: Place, { at, rows }: Commit): Run {
  // The count is in the id, since a table that is monitored anew may report a commit again, and without it.
  const label = rows === null ? "commit" : `commit to ${counted(rows, "row")}`;
  const run = lookRun(place, at, [{ ...PRESENT, message: "From the engine's record of commits." }], label);
  return { ...run, total: rows ?? undefined, dataVersion: lookVersion(at) };
}

function judgeSeen(
  place: Place,
  before: TableState,
  sight: Extract<Sight, { type: "seen" | "unreadable" }>,
  occasion: Occasion,
): Step {
  const { now, everyMs, isCountedElsewhere } = occasion;
  const columns = judgeColumns({ ...before, missingSince: undefined }, sight.table.columns);
  if (sight.type === "unreadable") {
    const state = { ...columns.state, problem: sight.because };
    const checks = [PRESENT, { name: ROW_COUNT, status: "error", message: sight.because } as const, ...columns.checks];
    return columns.isNews || isDue(state, checks, occasion)
      ? reported(state, lookRun(place, now, checks))
      : quiet(state);
  }
  const { measure, commits } = sight;
  const { state, checks: counts } = judgeCount(columns.state, measure);
  const checks = [PRESENT, ...counts, ...columns.checks];
  const history = commits.map((commit) => commitRun(place, commit));
  const hasChanged = measure.changedAt !== (before.measure?.changedAt ?? null) || measure.rows !== before.measure?.rows;
  const isTold = commits.length > 0 && commits.at(-1)?.rows === measure.rows;
  const isNews = (hasChanged && !isTold) || columns.isNews || state.everyMs !== everyMs;
  if (!isNews && !isDue(state, checks, occasion)) return { ...quiet(state), runs: history };
  const run = lookRun(place, now, checks);
  if (measure.rows !== null || measure.proof !== null) run.dataVersion = lookVersion(measure.changedAt, everyMs);
  if (measure.rows !== null && !(measure.method === "estimate" && isCountedElsewhere)) run.total = measure.rows;
  return { ...reported({ ...state, everyMs }, run), runs: [...history, run] };
}

function judgeMissing(place: Place, before: TableState, isConfirmed: boolean, occasion: Occasion): Step {
  const { now } = occasion;
  const state = { ...before, problem: undefined, busySince: undefined, missingSince: before.missingSince ?? now };
  if (!isConfirmed && before.missingSince === undefined) return quiet(state);
  const retiresAt = state.missingSince + SCHEMA_LIMITS.retireAfter;
  if (now >= retiresAt && findingOf(state) === "dropped") return retireTable(place, before, dropped(place.schema), now);
  const message = `${dropped(place.schema)} Unless it comes back, it is retired on ${formatTime(retiresAt)}.`;
  const checks: CheckResult[] = [{ name: EXISTS, status: "fail", message }];
  return isDue(state, checks, occasion) ? reported(state, lookRun(place, now, checks)) : quiet(state);
}

function judgeUnreachable(place: Place, before: TableState, because: string, occasion: Occasion): Step {
  // One that is known to be gone or unreadable is not green, and has an incident of its own.
  if (findingOf(before) === "dropped" || before.statuses[ROW_COUNT] === "error") return quiet(before);
  const checks: CheckResult[] = [
    { name: EXISTS, status: "error", message: `${unreachable(place.connection)} ${because}` },
  ];
  return isDue(before, checks, occasion) ? reported(before, lookRun(place, occasion.now, checks)) : quiet(before);
}

function judgeBusy(
  place: Place,
  before: TableState,
  sight: Extract<Sight, { type: "busy" }>,
  occasion: Occasion,
): Step {
  const state = { ...before, missingSince: undefined, busySince: before.busySince ?? occasion.now };
  if (occasion.now - state.busySince < SCHEMA_LIMITS.longestBusy) return quiet({ ...state, problem: sight.because });
  const because = `${failedToRead(place.connection)} ${sight.because} It has been so since ${formatTime(state.busySince)}.`;
  return judgeSeen(place, state, { ...sight, type: "unreadable", because }, occasion);
}

function describedBy(before: TableState | undefined, { kind, description }: Described): TableState {
  return { columns: [], reportedAt: 0, statuses: {}, ...before, kind, description };
}

function judgeSight(place: Place, before: TableState | undefined, sight: Sight, occasion: Occasion): Step {
  if (sight.type === "missing")
    return before ? judgeMissing(place, before, sight.isConfirmed, occasion) : quiet(before);
  if (sight.type === "unreachable")
    return before ? judgeUnreachable(place, before, sight.because, occasion) : quiet(before);
  const state = describedBy(before, sight.table);
  if (sight.type === "busy") return judgeBusy(place, state, sight, occasion);
  return judgeSeen(place, { ...state, busySince: undefined, sources: sight.sources }, sight, occasion);
}

function declarationOf({ statuses, description, sources }: TableState): string {
  return JSON.stringify([Object.keys(statuses).sort(), description, sources?.names]);
}

export function judgeTable(place: Place, before: TableState | undefined, sight: Sight, occasion: Occasion): Step {
  const step = judgeSight(place, before, sight, occasion);
  const { state } = step;
  if (!state) return step;
  const isKnown = before && declarationOf(before) === declarationOf(state);
  return { state, runs: step.runs, definitions: isKnown ? [] : [declare(place, state, occasion.now)] };
}

/** A person says that the finding was meant. */
export function acceptFinding(place: Place, before: TableState, who: string, now: number): Step {
  if (findingOf(before) === "dropped") return retireTable(place, before, `${who} accepted that it is gone.`, now);
  const state = { ...before, columns: before.present ?? before.columns, present: undefined };
  if (!(COLUMNS in state.statuses)) return quiet(state);
  const message = `${who} accepted that ${describeChanges(columnChangesOf(before))}.`;
  const run = lookRun(place, now, [{ name: COLUMNS, status: "pass", message }], "acceptance");
  // Nothing was looked at, so the monitors are to see what they saw before.
  const isSighted = state.measure?.rows != null && !Object.values(state.statuses).includes("error");
  if (isSighted) run.dataVersion = lookVersion(state.measure?.changedAt ?? null);
  return { state: { ...state, statuses: statusesAfter(state, run.checks) }, runs: [run], definitions: [] };
}
