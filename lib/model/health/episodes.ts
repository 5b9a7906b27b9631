import { formatTime } from "@/lib/model/format";
import type { Kind } from "@/lib/model/vocabulary";

/** Verdicts that are worth a look, and leave health as it is. */
export const FLAGS = ["surplus", "jump", "drift"] as const;
export type Flag = (typeof FLAGS)[number];

/** `overdue` is a run that has not come when its schedule or its history says that it should. */
export const EPISODE_TYPES = ["stale", "incomplete", "overdue", ...FLAGS] as const;
export type EpisodeType = (typeof EPISODE_TYPES)[number];

/** The verdicts that make a dataset unhealthy, and the kind of check that each counts as. */
export const FAILED_KINDS: Partial<Record<EpisodeType, Kind>> = { stale: "freshness", incomplete: "completeness" };

/** A time through which a monitor's verdict stood against a dataset. */
export interface Episode {
  type: EpisodeType;
  learned: boolean;
  since: number;
  /** Null while it lasts. */
  until: number | null;
  because: string;
  /** The expectation behind a jump. */
  check: string | null;
}

export function isFlag(type: string): type is Flag {
  return FLAGS.includes(type as Flag);
}

export function flagsAmong(faults: readonly { type: string }[]): Flag[] {
  return FLAGS.filter((flag) => faults.some(({ type }) => type === flag));
}

/** The wait for a scheduled run, which any run since its slot ends. */
export function missedRun(slotAt: number | null, dueAt: number | null, runTimes: number[]): Episode[] {
  if (slotAt === null || dueAt === null) return [];
  const until = runTimes.reduce((first, at) => (at >= slotAt ? Math.min(first, at) : first), Infinity);
  if (until <= dueAt) return [];
  const because = `The run scheduled for ${formatTime(slotAt)} has not happened.`;
  return [
    { type: "overdue", learned: false, since: dueAt, until: until === Infinity ? null : until, because, check: null },
  ];
}

function worstFirst(a: Episode, b: Episode): number {
  return EPISODE_TYPES.indexOf(a.type) - EPISODE_TYPES.indexOf(b.type) || Number(a.learned) - Number(b.learned);
}

/** Those that stand at a time, worst first, and when that next changes. */
export function episodesAt(episodes: readonly Episode[], time: number): [open: Episode[], until: number] {
  const open: Episode[] = [];
  let next = Infinity;
  for (const episode of episodes) {
    const until = episode.until ?? Infinity;
    if (until <= time) continue;
    if (episode.since <= time) open.push(episode);
    next = Math.min(next, episode.since <= time ? until : episode.since);
  }
  return [open.sort(worstFirst), next];
}
