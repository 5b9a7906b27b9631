import type { Kind } from "@/lib/model/vocabulary";

/** Verdicts that are worth a look, and leave health as it is. */
export const FLAGS = ["surplus", "jump", "drift"] as const;
export type Flag = (typeof FLAGS)[number];

/** `overdue` is a dataset that only has checks, and whose checks have stopped reporting. */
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
