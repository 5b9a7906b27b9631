// Takes the catalog's answer where it can be trusted, and scans the rest.
import { troubleOf, type Warehouse } from "@/lib/engine/warehouse/warehouse";
import { chunksOf, known, newestBy } from "@/lib/model/collections";
import { formatDuration } from "@/lib/model/format";
import { DEFAULT_INTERVAL } from "@/lib/model/health/checks";
import { denied, failedToRead } from "@/lib/model/schemas/shared-causes";
import type { Commit, Described, Measure, Sight } from "@/lib/model/schemas/state";
import { isVirtual, SCHEMA_LIMITS } from "@/lib/model/schemas/vocabulary";
import {
  type Answer,
  type Before,
  type Listing,
  quotePath,
  type Refusal,
  refusalOf,
  type SchemaPath,
  selectEach,
} from "./reader";

const QUICK_SCAN_MS = 2000;
const TIMED_OUT = `Its scan ran out of time or memory, and is tried again after ${formatDuration(SCHEMA_LIMITS.restAfterTimeout)}.`;
const LOCKED = "Another session had it locked, so it was not read.";

export interface Survey {
  warehouse: Warehouse;
  schema: SchemaPath;
  listing: Listing;
  scansPerStatement: number;
  countViews: boolean;
  /** A person asked for this look, so a scan that ran out of time is tried again. */
  isAsked: boolean;
  beforeOf(name: string): Before;
}

interface Subject {
  table: Described;
  answer: Answer;
  before: Measure | undefined;
}

type Counted = Pick<Measure, "rows" | "method" | "how" | "fingerprint" | "scanMs" | "timedOutAt"> & {
  committedAt?: number;
};

function unscanned({ estimate }: Answer, why: string): Counted {
  if (!estimate) return { rows: null, method: "none", how: why };
  return { rows: estimate.rows, method: "estimate", how: `${estimate.how} ${why}` };
}

/** Undefined when it takes a scan. */
function countWithoutScan({ table, answer, before }: Subject, { countViews, isAsked }: Survey): Counted | undefined {
  if (isVirtual(table.kind) && !countViews)
    return { rows: null, method: "none", how: `A ${table.kind} is not counted, as that would run its query.` };
  // Writes that left the count as it was may have been rolled back, which only the rows can tell.
  const isInDoubt =
    answer.wasWritten && answer.exact?.rows === before?.rows && before?.fingerprint && !answer.unscannable;
  if (answer.exact && !isInDoubt) return { ...answer.exact, method: "catalog" };
  if (answer.unscannable) return unscanned(answer, answer.unscannable);
  const timedOutAt = isAsked ? undefined : before?.timedOutAt;
  const isResting = timedOutAt !== undefined && Date.now() < timedOutAt + SCHEMA_LIMITS.restAfterTimeout;
  return isResting ? { ...unscanned(answer, TIMED_OUT), timedOutAt } : undefined;
}

function isProvenUnchanged({ answer, before }: Subject): boolean {
  if (!before || before.proof !== answer.proof || (before.method !== "scan" && before.method !== "catalog"))
    return false;
  return (answer.exact?.rows ?? before.rows) === before.rows && !answer.wasWritten;
}

function hasChanged({ answer, before }: Subject, counted: Counted): boolean {
  if (!before) return false;
  if (counted.fingerprint && before.fingerprint) return counted.fingerprint !== before.fingerprint;
  // An estimate differs from a count although nothing has happened.
  const isComparable = (before.method === "estimate") === (counted.method === "estimate");
  const isResized = isComparable && before.rows !== null && counted.rows !== null && before.rows !== counted.rows;
  return isResized || (answer.wasWritten ?? false);
}

/** The commits that no earlier look has reported. */
function commitsOf(subject: Subject, counted: Counted, now: number): Commit[] {
  const { answer, before } = subject;
  const rows = counted.method === "estimate" ? null : counted.rows;
  const { committedAt } = counted;
  // A delete leaves no row to bear its time, so a time from before the last look is not that of this change.
  const isTimed = committedAt !== undefined && (!before || (hasChanged(subject, counted) && committedAt > before.at));
  const log = answer.commits ?? (isTimed ? [{ at: committedAt, rows }] : []);
  const fresh = log.filter(({ at }) => at > (before?.changedAt ?? 0) && at <= now);
  return newestBy(fresh, ({ at }) => Math.floor(at / SCHEMA_LIMITS.commitPeriod))
    .slice(-SCHEMA_LIMITS.commits)
    .map((commit) => (commit === log.at(-1) ? { at: commit.at, rows } : commit));
}

/** A first look reports the commits that lead up to it without a long silence, in which its checks would have been overdue. */
function unbroken(commits: Commit[], now: number): Commit[] {
  return commits.slice(
    commits.findLastIndex(({ at }, index) => (commits[index + 1]?.at ?? now) - at >= DEFAULT_INTERVAL) + 1,
  );
}

function seen(subject: Subject, counted: Counted, at: number): Sight {
  const { table, answer, before } = subject;
  const commits = commitsOf(subject, counted, Date.now());
  const { committedAt: _, ...count } = counted;
  const [changedAt, isCommitTime] =
    commits.length > 0
      ? [commits.at(-1)?.at ?? null, true]
      : hasChanged(subject, counted)
        ? [Date.now(), false]
        : [before?.changedAt ?? null, before?.isCommitTime ?? false];
  // What says nothing new keeps its time, so that it need not be stored again.
  const isRepeat = counted.method !== "scan" && counted.rows === before?.rows && changedAt === before.changedAt;
  const { proof = null, counters, sources } = answer;
  const measure = { ...count, at: isRepeat ? before.at : at, proof, counters, changedAt, isCommitTime };
  return { type: "seen", table, sources, measure, commits: before ? commits : unbroken(commits, at) };
}

/** Looks keep to the clock, as loads do, and so often fall between a TRUNCATE and the rows that follow it. */
function seenUnlessReloading(subject: Subject, counted: Counted, at: number, survey: Survey): Sight {
  const { table, answer, before } = subject;
  if (counted.rows !== 0 || !before?.rows) return seen(subject, counted, at);
  if (answer.hasWriter) return { type: "busy", table, because: "It was empty, and another session was writing to it." };
  if (survey.isAsked || survey.beforeOf(table.name).busySince !== undefined) return seen(subject, counted, at);
  return { type: "busy", table, because: "It was empty, as during a reload, and is looked at again in 5 minutes." };
}

function unreadable({ table, answer }: Subject, { isDenied, because: cause }: Refusal, { warehouse }: Survey): Sight {
  const because = `${(isDenied ? denied : failedToRead)(warehouse.name)} ${cause}`;
  return { type: "unreadable", table, sources: answer.sources, because };
}

function sightWithoutScan(subject: Subject, survey: Survey): Sight | undefined {
  const { table, answer, before } = subject;
  if (answer.refusal) return unreadable(subject, answer.refusal, survey);
  if (answer.isBusy) return { type: "busy", table, because: LOCKED };
  if (before && isProvenUnchanged(subject)) {
    const measure = { ...before, counters: answer.counters };
    return { type: "seen", table, sources: answer.sources, measure, commits: [] };
  }
  const counted = countWithoutScan(subject, survey);
  return counted && seenUnlessReloading(subject, counted, Date.now(), survey);
}

async function scan(subjects: Subject[], survey: Survey): Promise<Map<string, Sight>> {
  const { warehouse, schema } = survey;
  const text = (value = "NULL"): string => warehouse.dialect.asText(value);
  const [at, started] = [Date.now(), performance.now()];
  const found = await selectEach(warehouse, subjects, subjects.length, ({ table, answer }, tag) => {
    const from = quotePath(warehouse, ...schema, table.name);
    return `SELECT ${tag}, count(*), ${text(answer.fingerprint)}, ${text(answer.committedAt)} FROM ${from}`;
  });
  const elapsed = performance.now() - started;
  const scanMs = Math.round(elapsed / subjects.length);
  // A wait for a lock is given up long before the time for a scan is over.
  const mayBeLocked = warehouse.engine === "postgresql" && elapsed < SCHEMA_LIMITS.timeoutMs;
  function sightOf(subject: Subject): Sight {
    const result = known(found, subject);
    if (result instanceof Error) {
      if (troubleOf(result) === "timeout" && mayBeLocked)
        return { type: "busy", table: subject.table, because: LOCKED };
      const isTooLarge = troubleOf(result) === "timeout" || troubleOf(result) === "resources";
      if (!isTooLarge) return unreadable(subject, refusalOf(result), survey);
      return seen(subject, { ...unscanned(subject.answer, TIMED_OUT), timedOutAt: at }, at);
    }
    const [rows, sum, committedAt] = result[0] ?? [];
    const how = subject.answer.proof
      ? "Counted by a scan, as the catalog had no exact count."
      : "Counted by a scan, as the catalog can give neither an exact count nor proof that nothing changed.";
    const counted: Counted = { rows: Number(rows), method: "scan", how, scanMs };
    if (sum) counted.fingerprint = `${rows} ${sum}`;
    if (committedAt) counted.committedAt = Number(committedAt);
    return seenUnlessReloading(subject, counted, at, survey);
  }
  return new Map(subjects.map((subject) => [subject.table.name, sightOf(subject)]));
}

function isQuick({ table, answer, before }: Subject): boolean {
  return !isVirtual(table.kind) && (answer.isSmall ?? (before?.scanMs ?? Infinity) < QUICK_SCAN_MS);
}

/** Gives what is seen of these tables as it becomes known, the cheapest first. Leaving the loop spares the other scans. */
export async function* measureTables(tables: Described[], survey: Survey): AsyncGenerator<Map<string, Sight>> {
  const answers = await survey.listing.ask(tables, survey.beforeOf);
  const sights = new Map<string, Sight>();
  const toScan: Subject[] = [];
  for (const table of tables) {
    const subject = { table, answer: known(answers, table.name), before: survey.beforeOf(table.name).measure };
    const sight = sightWithoutScan(subject, survey);
    if (sight) sights.set(table.name, sight);
    else toScan.push(subject);
  }
  if (sights.size > 0) yield sights;
  for (const batch of chunksOf(toScan.filter(isQuick), survey.scansPerStatement)) yield await scan(batch, survey);
  for (const subject of toScan.filter((each) => !isQuick(each))) yield await scan([subject], survey);
}
