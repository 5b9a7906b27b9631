import type { Found } from "./findings";
import type { Observations } from "./observe";

/**
 * Data that nobody could look at is not known to be late or short. Staleness that outlasts such a spell begins when it
 * ends, and a count that was due in it is not judged.
 */
export function outsideBlindSpells(episodes: Found[], { blindSpells }: Observations): Found[] {
  if (blindSpells.length === 0) return episodes;
  return episodes.flatMap((episode) => {
    const spell = blindSpells.find(({ since, until }) => episode.since >= since && episode.since < until);
    if (!spell || episode.type === "overdue") return episode;
    const outlasts = episode.type === "stale" && (episode.until ?? Infinity) > spell.until;
    return outlasts ? { ...episode, since: spell.until } : [];
  });
}
