// Whether a topic is fresh, and if not, whether the topic or its watcher is at fault.
import type { Contract } from "@/lib/model/contract/schema";
import { counted, formatTime } from "@/lib/model/format";
import { leaseOf, streamSettingsOf } from "./plan";
import { formatSpan } from "./words";

export const STALE_CAUSES = ["unwatched", "unreadable", "behind", "silent", "old"] as const;
export type StaleCause = (typeof STALE_CAUSES)[number];

/** What is known of a topic's life. */
export interface Pulse {
  /** When a watcher first reported, last reported, and last could read the topic. */
  beganAt: number;
  seenAt: number;
  readableAt: number;
  /** The last gap in watching, in which nothing could be heard. */
  gap?: { from: number; to: number };
  problem?: string;
  /** The last watcher said goodbye. */
  hasStopped: boolean;
  /** When offsets last moved on, and when a message was last judged. Sampling sets the two apart. */
  heardAt?: number;
  judgedAt?: number;
  /** The newest time in the freshness column. */
  newest?: number;
  lag: number;
  /** The ends of the partitions that lagged at a time, until they are reached. `isLate` if the last took too long. */
  backlog?: { at: number; ends: [partition: number, end: number][]; isLate: boolean };
}

export interface Freshness {
  status: "pass" | "warn" | "fail";
  cause?: StaleCause;
  message: string;
  /** When time alone next changes this. */
  until: number;
}

type Deadline = [at: number, cause: StaleCause, message: string];

/** Long enough for a deployment to replace a watcher. */
const UNWATCHED_WINDOWS = 24;

function deadlinesOf(pulse: Pulse, contract: Contract, wasStale: boolean): Deadline[] {
  const { windowMs, staleAfter, sample } = streamSettingsOf(contract);
  const { seenAt, readableAt, heardAt, judgedAt, newest, problem, lag, gap, backlog } = pulse;
  const lease = leaseOf(windowMs);
  const patience = Math.max(lease, Math.min(staleAfter, UNWATCHED_WINDOWS * windowMs));
  const gone = pulse.hasStopped ? "Its last watcher stopped at" : "No watcher has reported since";
  const deadlines: Deadline[] = [
    [
      seenAt + patience,
      "unwatched",
      `${gone} ${formatTime(seenAt)}, so nothing is known of the topic. Start \`sluice watch\`.`,
    ],
  ];
  if (problem) {
    const message = `Its watcher has not been able to read the topic since ${formatTime(readableAt)}. ${problem}`;
    return [...deadlines, [readableAt + patience, "unreadable", message]];
  }

  // Only a report from after a deadline shows that the topic was quiet, and that the watcher was not.
  const blame = (at: number, cause: StaleCause, message: string): void => {
    // Only the gap that hid a deadline excuses it, or watchers that keep restarting would put it off for ever.
    const graceEnd = !wasStale && gap && gap.from < at ? gap.to + lease : 0;
    if (seenAt >= Math.max(at, graceEnd)) deadlines.push([at, cause, message]);
  };
  const quietSince = heardAt ?? pulse.beganAt;
  const silentAt = heardAt === undefined && wasStale ? 0 : quietSince + staleAfter;
  const since = `since ${formatTime(quietSince)}; the limit is ${formatSpan(staleAfter)}.`;
  if (lag > 0)
    blame(silentAt, "behind", `Its watcher is ${counted(lag, "message")} behind, and has judged none ${since}`);
  else blame(silentAt, "silent", `The topic is silent: a watcher is reading it, but no message has arrived ${since}`);

  if (backlog) {
    const waiting = `Its watcher is ${counted(lag, "message")} behind, and takes over ${formatSpan(staleAfter)} to reach one.`;
    blame(backlog.isLate ? backlog.at : backlog.at + staleAfter, "behind", waiting);
  }

  const { column, within } = contract.freshness ?? {};
  if (within === undefined || judgedAt === undefined) return deadlines;
  if (newest === undefined) blame(pulse.beganAt + within, "old", `No message has a believable time in ${column}.`);
  // Between two samples, newer messages pass unseen.
  else if (!sample || judgedAt > newest + within) {
    const age = `is ${formatTime(newest)}; the limit is ${formatSpan(within)}.`;
    const behind = `Its watcher is ${counted(lag, "message")} behind. The newest ${column} that it has read ${age}`;
    blame(newest + within, "old", lag > 0 ? behind : `The newest ${column} ${age}`);
  }
  return deadlines;
}

export function judgePulse(pulse: Pulse, contract: Contract, wasStale: boolean, now: number): Freshness {
  const deadlines = deadlinesOf(pulse, contract, wasStale);
  const until = Math.min(...deadlines.map(([at]) => (at > now ? at : Infinity)));
  const [, cause, message = "Messages are arriving."] = deadlines.find(([at]) => at <= now) ?? [];
  if (!cause) return { status: "pass", message, until };
  const isStated = cause === "old" || (cause === "silent" && contract.source?.staleAfter === undefined);
  return { status: isStated && contract.freshness?.action === "warn" ? "warn" : "fail", cause, message, until };
}
