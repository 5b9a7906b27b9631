import { isSummed } from "@/lib/importers/sums";
import { chunksOf, groupBy } from "@/lib/model/collections";
import type { Run, SourceEvent } from "@/lib/model/report";
import { fingerprintRun, isPart, runConflict } from "./conflicts";
import { SLICE_WEIGHT, SUMMED_EVENT_WEIGHT } from "./weights";

function timeOf({ fact }: SourceEvent): number {
  return (fact as { at?: number }).at ?? 0;
}

function distinctEvents(events: SourceEvent[]): SourceEvent[] {
  const distinct = new Map<string, SourceEvent>();
  for (const event of events) {
    const earlier = distinct.get(event.key);
    if (!earlier) distinct.set(event.key, event);
    else if (isPart(event) && fingerprintRun(earlier.fact as Run) !== fingerprintRun(event.fact))
      throw runConflict(event.fact, event.key);
  }
  return [...distinct.values()];
}

/** Only a summed group is cut, since each slice that touches any other would fold all of it again. */
function cutGroup(events: SourceEvent[]): SourceEvent[][] {
  if (!events[0] || !isSummed(events[0].source)) return [events];
  return chunksOf(
    events.sort((a, b) => timeOf(a) - timeOf(b)),
    Math.floor(SLICE_WEIGHT / SUMMED_EVENT_WEIGHT),
  );
}

/**
 * The distinct events, in pieces of one group each. They come oldest first whatever the file's order, because a run
 * that is not its dataset's newest has the later ones played again.
 */
export function piecesOfGroups(events: SourceEvent[]): SourceEvent[][] {
  return [...groupBy(events, ({ source, group }) => `${source} ${group}`).values()]
    .flatMap((group) => cutGroup(distinctEvents(group)))
    .map((piece) => ({ piece, at: piece.reduce((newest, event) => Math.max(newest, timeOf(event)), 0) }))
    .sort((a, b) => a.at - b.at)
    .map(({ piece }) => piece);
}
