// A watcher's report. Its offsets, counts and quarantined messages are stored in one transaction, or not at all.
import type { Actor } from "@/lib/model/actor";
import type { Contract } from "@/lib/model/contract/schema";
import { isTopic } from "@/lib/model/contract/source";
import { parseOrExplain, SluiceError } from "@/lib/model/errors";
import { LIMITS } from "@/lib/model/limits";
import { addCounts, NO_COUNTS } from "@/lib/model/streams/counts";
import { leaseOf, streamSettingsOf } from "@/lib/model/streams/plan";
import { type SentWindow, type WatcherOrders, WatcherReport } from "@/lib/model/streams/report";
import { HOUR } from "@/lib/model/time";
import type { InEnvironment } from "@/lib/model/views/common";
import { readJsonObject } from "@/lib/platform/body";
import type { Db } from "@/lib/platform/store/current";
import { authoriseIn } from "@/lib/services/authorise";
import { findCurrent } from "@/lib/services/contracts/find";
import { findDatasetId } from "@/lib/services/datasets/find";
import { changeDatasets } from "@/lib/services/health/refresh";
import { type Intake, Tally } from "@/lib/services/ingest/intake";
import { holdMessages } from "./hold";
import { lagOf, Partitions } from "./partitions";
import { addToPeriods } from "./periods";
import { alarmsAfter } from "./results";
import { findSubject, freshnessOf, growLedger, hasLedger, nextTime, type Subject, settleRun, tellHealth } from "./runs";
import { findContract, findStream, newState, type Stream, saveStream, type Watcher } from "./state";

async function requireContract(
  db: Db,
  datasetId: number,
  { dataset, contract: version }: WatcherReport,
): Promise<Contract> {
  const contract = await findContract(db, datasetId, version);
  if (!contract) throw new SluiceError("not_found", `Version ${version} of the contract of ${dataset} was never sent.`);
  if (!isTopic(contract.source)) throw new SluiceError("invalid", `That contract of ${dataset} reads no topic.`);
  return contract;
}

async function beginStream(
  db: Db,
  datasetId: number,
  report: WatcherReport,
  contract: Contract,
  now: number,
): Promise<Stream> {
  if (!isTopic((await findCurrent(db, datasetId))?.contract.source))
    throw new SluiceError("conflict", `${report.dataset} has a newer contract, which reads no topic.`);
  return { datasetId, topicId: report.topicId, version: report.contract, contract, state: newState(now) };
}

/** The watchers that are alive after this report, oldest first. */
function watchersAfter(before: Watcher[], report: WatcherReport, contract: Contract, now: number): Watcher[] {
  const { watcher, contract: version, problem, isLeaving } = report;
  const since = before.find(({ id }) => id === watcher.id)?.since ?? now;
  const until = now + leaseOf(streamSettingsOf(contract).windowMs);
  const others = before.filter(({ id, until }) => id !== watcher.id && until > now);
  const own = isLeaving ? [] : [{ ...watcher, version, since, seenAt: now, until, problem }];
  return [...others, ...own].sort((a, b) => a.since - b.since);
}

function notePulse(
  { contract, state }: Stream,
  partitions: Partitions,
  window: SentWindow | undefined,
  now: number,
): void {
  const { pulse, watchers } = state;
  if (now - Math.min(pulse.seenAt, pulse.readableAt) > leaseOf(streamSettingsOf(contract).windowMs))
    pulse.resumedAt = now;
  pulse.seenAt = now;
  pulse.hasStopped = watchers.length === 0;
  // The partitions of one that cannot read go unchecked, whatever the others do.
  pulse.problem = watchers.find(({ problem }) => problem)?.problem;
  if (!pulse.problem) pulse.readableAt = now;
  pulse.lag = partitions.all.reduce((sum, each) => sum + lagOf(each), 0);
  const { messages, tombstones, unread } = window?.counts ?? NO_COUNTS;
  if (messages + tombstones + unread > 0) pulse.heardAt = now;
  if (messages > 0) pulse.judgedAt = now;
  if (window?.newest != null) pulse.newest = Math.max(pulse.newest ?? -Infinity, window.newest);
}

async function addToRun(
  intake: Intake,
  stream: Stream,
  subject: Subject,
  { window, missed, now }: { window: SentWindow | undefined; missed: number; now: number },
): Promise<void> {
  const { state } = stream;
  const at = nextTime(state, now);
  const { since = at } = state.run ?? {};
  if (Math.floor(since / HOUR) !== Math.floor(at / HOUR) || at - since > subject.runMs) {
    await settleRun(intake, stream, subject);
    state.run = undefined;
  }
  if (window?.counts.messages) state.alarms = alarmsAfter(stream, window, subject.dropLimit, now);
  const before = state.run ?? { id: 0, since: at, storedAt: 0, counts: NO_COUNTS, missed: 0 };
  const { status, message } = freshnessOf(stream, now);
  const counts = addCounts([before.counts, { ...(window?.counts ?? NO_COUNTS), delays: [] }]);
  state.run = { ...before, at, counts, missed: before.missed + missed, freshness: { status, message } };
  state.missed += missed;
  if (before.id === 0) await settleRun(intake, stream, subject);
  if (!window || !hasLedger(stream)) return;
  if (before.id !== 0) await growLedger(intake.tx, stream.datasetId, state.run, window.counts);
  await holdMessages(intake, { datasetId: stream.datasetId, runId: state.run.id, at }, window.quarantine);
}

async function storeReport(intake: Intake, report: WatcherReport, now: number): Promise<WatcherOrders> {
  const { tx } = intake;
  const { watcher, topicId } = report;
  const datasetId = await findDatasetId(tx, intake.environment, report.dataset);
  const subject = await findSubject(tx, datasetId);
  const contract = await requireContract(tx, datasetId, report);
  const known = await findStream(tx, datasetId);
  const stream = known ?? (await beginStream(tx, datasetId, report, contract, now));
  const { state } = stream;

  // While a deployment replaces watchers, the newest one's contract rules, so that no run mixes two.
  state.watchers = watchersAfter(state.watchers, report, contract, now);
  const isSuperseded = (state.watchers.at(-1)?.version ?? report.contract) !== report.contract;
  const partitions = await Partitions.load(tx, datasetId, topicId);
  let [counted, awaited] = [false, 0];
  if (!isSuperseded) {
    const isNewTopic = !known || known.contract.source?.topic !== contract.source?.topic;
    const startsAtEnd = contract.source?.start === "latest" && isNewTopic && partitions.all.length === 0;
    if (stream.version !== report.contract) {
      await settleRun(intake, stream, subject);
      state.run = undefined;
    }
    Object.assign(stream, { topicId, contract, version: report.contract });
    counted = report.window !== undefined && partitions.advance(report.window.spans);
    const window = counted ? report.window : undefined;
    partitions.learn(report.extents, startsAtEnd);
    awaited = partitions.deal(
      state.watchers.filter(({ version }) => version === stream.version),
      watcher.id,
    );
    const missed = partitions.skipDeleted(report.extents, watcher.id);
    await partitions.save(tx);
    notePulse(stream, partitions, window, now);
    const hasNews = state.pulse.heardAt === now && window !== undefined;
    if (hasNews || missed > 0) await addToRun(intake, stream, subject, { window, missed, now });
    if (hasNews) {
      const { windowMs } = streamSettingsOf(contract);
      // A watcher's clock only keeps its windows in step. One that is off is not believed.
      const at = window.at <= now && window.at > now - 3 * windowMs ? window.at : now;
      await addToPeriods(tx, datasetId, windowMs, at, window.counts);
    }
  }
  await saveStream(tx, stream, await tellHealth(intake, stream, subject, now));
  const named = (wanted: string): string[] =>
    state.told.statuses.flatMap(({ check, status }) => (status === wanted ? check : []));
  const own = isSuperseded ? [] : partitions.all.filter(({ holder }) => holder === watcher.id);
  return {
    ...{ counted, awaited, isSuperseded, failing: named("fail"), broken: named("error") },
    partitions: own.map(({ partition, next }) => ({ partition, next })),
  };
}

/** Sending a report again changes nothing, as its offsets are then no longer the next ones. */
export function recordReport(actor: Actor, report: WatcherReport & InEnvironment): Promise<WatcherOrders> {
  const environment = authoriseIn(actor, "ingest", report.environment);
  return changeDatasets((changes) =>
    storeReport(
      { ...changes, actor, environment, sample: false, tally: new Tally(), ids: new Map() },
      report,
      changes.tx.now,
    ),
  );
}

/** Quarantined messages make a report larger than the bodies that the API reads by itself. */
export async function receiveReport(actor: Actor, input: InEnvironment, request: Request): Promise<WatcherOrders> {
  const environment = authoriseIn(actor, "ingest", input.environment);
  const report = parseOrExplain(WatcherReport, await readJsonObject(request, LIMITS.requestBytes));
  return recordReport(actor, { ...report, environment });
}
