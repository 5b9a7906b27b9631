import { known } from "@/lib/model/collections";
import { formatDate, formatList } from "@/lib/model/format";
import type { CheckState, ChecksByName, Policy } from "@/lib/model/health/checks";
import { explainDrops } from "@/lib/model/health/explain";
import type { Fault } from "@/lib/model/health/faults";
import type { Memory } from "@/lib/model/health/memory";
import { describeFailure, type Finding, isSilence, STOPPED } from "@/lib/model/incidents/findings";
import { routeOf } from "@/lib/model/incidents/policy";
import { TIMING } from "@/lib/model/incidents/vocabulary";
import type { CheckResult } from "@/lib/model/report";
import { sharedCauseOf } from "@/lib/model/schemas/shared-causes";
import { insertRows } from "@/lib/platform/store/bulk";
import type { Changes, Mark } from "@/lib/services/health/changes";

/** A dataset that has faults, or had them before this transaction. */
export interface FaultChange {
  datasetId: number;
  faults: Fault[];
  policy: Policy;
  memory: Memory;
  /** Since when it has had its health. */
  since: number | null;
  lastRunAt: number | null;
  heardAt: number | null;
}

type Judged = FaultChange & { checks: ChecksByName; mark: Mark; now: number };

const NOTE_COLUMNS = { datasetId: "int", notedAt: "float", at: "float", since: "float", findings: "text" } as const;

/** A silence is news if most of it went by after the last report arrived, and not before. */
function hasWatchedSilence({ lastRunAt, heardAt, now }: Judged): boolean {
  if (lastRunAt === null || heardAt === null) return true;
  return heardAt - lastRunAt <= Math.max(TIMING.promptWithin, now - heardAt);
}

function describeFailed(check: CheckState, { added }: Mark): string {
  const result = added.findLast(({ at }) => at === check.at)?.results.find((each) => each.check === check);
  return describeFailure(check, (result?.outcome as CheckResult | undefined)?.comparison);
}

function findingOf(fault: Fault, judged: Judged): Finding {
  const { checks, memory, policy, mark, lastRunAt, now } = judged;
  const { type, check: name, cause, learned } = fault;
  const found = (because: string, at: number | null | undefined): Finding => {
    return { type, check: name, cause, learned, because, at: at ?? now, isNews: now - (at ?? now) <= TIMING.newsFor };
  };
  const check = name === undefined ? undefined : checks.get(name);
  const shared = check && (type === "failed" || type === "broken") ? sharedCauseOf(check) : undefined;
  if (shared) return { ...found(shared, check?.at), isShared: true };
  if (type === "failed" && check)
    return { ...found(describeFailed(check, mark), check.at), isBuild: check.kind === "build" };
  if (type === "broken") return found(`${name} could not be evaluated.`, check?.at);
  if (type === "stopped") return found(STOPPED, memory.load?.[0]);
  if (type === "overLimit") return found(explainDrops(checks, memory, policy).join(" ").trim(), memory.poolAt);
  const verdict = { ...found(fault.because ?? `It is ${type}.`, lastRunAt), since: fault.since };
  return isSilence(fault) ? { ...verdict, isNews: hasWatchedSilence(judged) } : verdict;
}

function isOverdueCheck({ type, check }: Fault): boolean {
  return type === "overdue" && check !== undefined;
}

/** One finding for them all, since a reporter's checks fall due one after another. */
function overdueFinding(overdue: Fault[], judged: Judged): Finding {
  const { checks, mark, lastRunAt, now } = judged;
  const names = overdue.map(({ check }) => check ?? "");
  const at = names.reduce((newest, name) => Math.max(newest, checks.get(name)?.at ?? 0), 0);
  const who = at === lastRunAt ? "Nothing has" : `${formatList(names)} ${names.length > 1 ? "have" : "has"} not`;
  return {
    type: "overdue",
    because: `${who} reported since ${formatDate(at)}.`,
    at,
    since: now,
    // A transaction that reaches back to the last result has imported the silence, and not seen it happen.
    isNews: mark.from > at && hasWatchedSilence(judged),
  };
}

function findingsOf(judged: Judged): Finding[] {
  const faults = judged.faults.filter((fault) => routeOf(fault, true) === "incident");
  const overdue = faults.filter(isOverdueCheck);
  const others = faults.filter((fault) => !isOverdueCheck(fault)).map((fault) => findingOf(fault, judged));
  return overdue.length > 0 ? [...others, overdueFinding(overdue, judged)] : others;
}

/**
 * Called in the transaction that judged these datasets. It costs ingest one insert and no read, and from then on the
 * alert cannot be lost: `settleIncidents` deletes a note only as it stores the incident.
 */
export async function noteFaults(changes: Changes, changed: FaultChange[]): Promise<void> {
  const { tx } = changes;
  const notes = changed.map((change) => {
    const { datasetId, since, lastRunAt, heardAt } = change;
    const [checks, mark] = [known(changes.checks, datasetId), known(changes.marks, datasetId)];
    const at = (heardAt === tx.now ? lastRunAt : null) ?? tx.now;
    const findings = JSON.stringify(findingsOf({ ...change, checks, mark, now: tx.now }));
    return { datasetId, notedAt: tx.now, at, since: since ?? at, findings };
  });
  await insertRows(tx, "FaultNote", NOTE_COLUMNS, notes);
}
