// A watcher's report. Its offsets, counts and quarantined messages are stored in one transaction, or not at all.

import type { Actor } from "@/lib/model/actor";
import { sumBy } from "@/lib/model/collections";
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
import { findCurrent, findEntries } from "@/lib/services/contracts/find";
import { findDatasetId } from "@/lib/services/datasets/find";
import { changeDatasets } from "@/lib/services/health/refresh";
import { type Intake, Tally } from "@/lib/services/ingest/intake";
import { adoptContract } from "./adopt";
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

/** The watchers that are alive at this report, oldest first. */
function watchersAt(before: Watcher[], report: WatcherReport, contract: Contract, now: number): Watcher[] {
  const { watcher, contract: version, problem } = report;
  const since = before.find(({ id }) => id === watcher.id)?.since ?? now;
  const until = now + leaseOf(streamSettingsOf(contract).windowMs);
  const others = before.filter(({ id, until }) => id !== watcher.id && until > now);
  return [...others, { ...watcher, version, since, seenAt: now, until, problem }].sort((a, b) => a.since - b.since);
}

/** Offsets also move over transactions' markers, which say nothing of the data. */
function hasNews(window: SentWindow | undefined): boolean {
  const { messages, tombstones, unread } = window?.counts ?? NO_COUNTS;
  return messages + tombstones + unread > 0;
}

function notePulse(
  { contract, version, state }: Stream,
  partitions: Partitions,
  window: SentWindow | undefined,
  now: number,
): void {
  const { pulse, watchers } = state;
  const pausedAt = Math.min(pulse.seenAt, pulse.readableAt);
  if (now - pausedAt > leaseOf(streamSettingsOf(contract).windowMs)) pulse.gap = { from: pausedAt, to: now };
  pulse.seenAt = now;
  pulse.hasStopped = watchers.length === 0;
  // The partitions of one that cannot read go unchecked, whatever the others do.
  pulse.problem = watchers.find((each) => each.problem && each.version === version)?.problem;
  if (!pulse.problem) pulse.readableAt = now;
  pulse.lag = sumBy(partitions.all, (each) => lagOf(each));
  pulse.backlog = partitions.backlogAfter(pulse.backlog, streamSettingsOf(contract).staleAfter, now);
  if (hasNews(window)) pulse.heardAt = now;
  if (window?.counts.messages) pulse.judgedAt = now;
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

/** While a deployment replaces watchers, one version of the contract rules, so that no run mixes two. */
async function rulingVersion(db: Db, datasetId: number, watchers: Watcher[]): Promise<string | undefined> {
  const versions = watchers.map(({ version }) => version);
  const [current] = new Set(versions).size > 1 ? await findEntries(db, datasetId, 1) : [];
  return versions.find((version) => version === current?.version) ?? versions.at(-1);
}

/** Says whether the report had a window that counted. */
async function takeReport(
  intake: Intake,
  { stream, subject, partitions }: { stream: Stream; subject: Subject; partitions: Partitions },
  { watcher, extents, window: sent }: WatcherReport,
): Promise<boolean> {
  const { tx } = intake;
  const { now } = tx;
  const window = sent && partitions.advance(sent.spans) ? sent : undefined;
  partitions.deal(
    stream.state.watchers.filter(({ version }) => version === stream.version),
    watcher.id,
  );
  const missed = partitions.skipDeleted(extents, watcher.id);
  await partitions.save(tx);
  notePulse(stream, partitions, window, now);
  if (hasNews(window) || missed > 0) await addToRun(intake, stream, subject, { window, missed, now });
  if (window && hasNews(window)) {
    const { windowMs } = streamSettingsOf(stream.contract);
    // A watcher's clock only keeps its windows in step. One that is off is not believed.
    const at = window.at <= now && window.at > now - 3 * windowMs ? window.at : now;
    await addToPeriods(tx, stream.datasetId, windowMs, at, window.counts);
  }
  return window !== undefined;
}

async function storeReport(intake: Intake, report: WatcherReport): Promise<WatcherOrders> {
  const { tx } = intake;
  const { watcher, topicId, contract: version } = report;
  const datasetId = await findDatasetId(tx, intake.environment, report.dataset);
  const subject = await findSubject(tx, datasetId);
  const contract = await requireContract(tx, datasetId, report);
  const known = await findStream(tx, datasetId);
  const stream = known ?? (await beginStream(tx, datasetId, report, contract, tx.now));
  const { state } = stream;
  const alive = watchersAt(state.watchers, report, contract, tx.now);
  const isSuperseded = (await rulingVersion(tx, datasetId, alive)) !== version;
  state.watchers = alive.filter(({ id }) => !report.isLeaving || id !== watcher.id);
  const partitions = await Partitions.load(tx, datasetId, topicId);
  if (!isSuperseded) {
    const isNewTopic = known?.contract.source?.topic !== contract.source?.topic && partitions.all.length === 0;
    partitions.learn(report.extents, isNewTopic && contract.source?.start === "latest");
    if (stream.version !== version) {
      await settleRun(intake, stream, subject);
      adoptContract(stream, contract, version);
    }
    stream.topicId = topicId;
  }
  const counted = !isSuperseded && (await takeReport(intake, { stream, subject, partitions }, report));
  await saveStream(tx, stream, await tellHealth(intake, stream, subject, tx.now));

  const named = (wanted: string): string[] =>
    state.told.statuses.flatMap(({ check, status }) => (status === wanted ? check : []));
  const positions = (areOwn: boolean): WatcherOrders["partitions"] =>
    partitions.all
      .filter(({ holder }) => (holder === watcher.id && !isSuperseded) === areOwn)
      .map(({ partition, next }) => ({ partition, next }));
  return {
    counted,
    isSuperseded,
    partitions: positions(true),
    others: positions(false),
    failing: named("fail"),
    broken: named("error"),
  };
}

/** Sending a report again changes nothing, as its offsets are then no longer the next ones. */
export function recordReport(actor: Actor, report: WatcherReport & InEnvironment): Promise<WatcherOrders> {
  const environment = authoriseIn(actor, "ingest", report.environment);
  return changeDatasets((changes) =>
    storeReport({ ...changes, actor, environment, sample: false, tally: new Tally(), ids: new Map() }, report),
  );
}

/** Quarantined messages make a report larger than the bodies that the API reads by itself. */
export async function receiveReport(actor: Actor, input: InEnvironment, request: Request): Promise<WatcherOrders> {
  const environment = authoriseIn(actor, "ingest", input.environment);
  const report = parseOrExplain(WatcherReport, await readJsonObject(request, LIMITS.requestBytes));
  return recordReport(actor, { ...report, environment });
}
