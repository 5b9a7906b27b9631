import type { Actor } from "@/lib/model/actor";
import { groupBy } from "@/lib/model/collections";
import { isTopic } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import { addCounts } from "@/lib/model/streams/counts";
import { figuresOf } from "@/lib/model/streams/figures";
import { streamSettingsOf } from "@/lib/model/streams/plan";
import { isoTime, isoTimeOrNull } from "@/lib/model/time";
import type { StreamQuery, StreamView } from "@/lib/model/views/streams";
import { db } from "@/lib/platform/store/current";
import { authoriseIn } from "@/lib/services/authorise";
import { findCurrent } from "@/lib/services/contracts/find";
import { findDatasetId } from "@/lib/services/datasets/find";
import { findPartitions, lagOf } from "./partitions";
import { findPeriods, stepsOf } from "./periods";
import { freshnessOf } from "./runs";
import { findStream, type Stream } from "./state";

function standingOf(
  stream: Stream | undefined,
  isWatched: boolean,
  now: number,
): Pick<StreamView, "state" | "because"> {
  if (!stream) return { state: "waiting", because: null };
  const { pulse } = stream.state;
  const { cause, message } = freshnessOf(stream, now);
  if (cause) return { state: cause, because: message };
  // Said at once, though health gives a watcher time to come back.
  if (!isWatched)
    return { state: "unwatched", because: "No watcher is running. The topic goes stale unless one starts soon." };
  if (pulse.problem) return { state: "unreadable", because: pulse.problem };
  return { state: pulse.heardAt === undefined ? "waiting" : "live", because: null };
}

/** Undefined for a dataset that is no topic. */
export async function findStreamView(actor: Actor, query: StreamQuery): Promise<StreamView | undefined> {
  const datasetId = await findDatasetId(db(), authoriseIn(actor, "viewer", query.environment), query.name);
  const stream = await findStream(db(), datasetId);
  const contract = stream?.contract ?? (await findCurrent(db(), datasetId))?.contract;
  if (!contract || !isTopic(contract.source)) return undefined;
  const now = Date.now();
  const { windowMs, sample, eventTime } = streamSettingsOf(contract);
  // The present window has not been reported yet.
  const { stepMs, first, last } = stepsOf(query.range, windowMs, now - windowMs);
  const periods = await findPeriods(db(), datasetId, query.range, first);
  const totals = addCounts(periods.map(({ counts }) => counts));
  const partitions = stream ? await findPartitions(db(), datasetId, stream.topicId) : [];
  const { pulse, told, missed = 0, watchers = [] } = stream?.state ?? {};
  const alive = watchers.filter(({ until }) => until > now);
  const held = groupBy(partitions, ({ holder }) => holder);
  return {
    topic: contract.source.topic,
    connection: contract.source.connection,
    windowSeconds: windowMs / 1000,
    sample: sample ?? null,
    estimated: sample !== undefined || totals.unread > 0,
    eventTime: eventTime ?? null,
    ...standingOf(stream, alive.length > 0, now),
    lastMessageAt: isoTimeOrNull(pulse?.heardAt ?? null),
    changedAt: isoTimeOrNull(told?.at || null),
    lag: pulse?.lag ?? 0,
    missed,
    statuses: told?.statuses ?? [],
    watchers: alive.map(({ id, name, since, seenAt, version, problem = null }) => ({
      ...{ name, since: isoTime(since), seenAt: isoTime(seenAt), problem, isSuperseded: version !== stream?.version },
      partitions: (held.get(id) ?? []).map(({ partition }) => partition),
    })),
    partitions: partitions.map((each) => {
      const { partition, next, end, holder } = each;
      return { partition, next, end, lag: lagOf(each), watcher: alive.find(({ id }) => id === holder)?.name ?? null };
    }),
    range: {
      name: query.range,
      from: isoTime(first),
      to: isoTime(Math.max(last, periods.at(-1)?.start ?? 0) + stepMs),
      stepSeconds: stepMs / 1000,
    },
    totals: figuresOf(totals),
    windows: periods.map(({ start, counts }) => ({ at: isoTime(start), ...figuresOf(counts) })),
  };
}

export async function readStream(actor: Actor, query: StreamQuery): Promise<StreamView> {
  const view = await findStreamView(actor, query);
  if (!view) throw new SluiceError("not_found", `${query.name} has no contract that reads a topic.`);
  return view;
}
