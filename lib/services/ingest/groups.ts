import { cutGroup, producerOf } from "@/lib/importers/pieces";
import { chunksOf, compareText, groupBy } from "@/lib/model/collections";
import type { Run, SourceEvent } from "@/lib/model/report";
import { fingerprintRun, isPart, runConflict } from "./conflicts";
import { SLICE_WEIGHT, SUMMED_EVENT_WEIGHT } from "./weights";

/** Groups are taken out of time order only among this many, which bounds what has to be played again. */
const REORDERED_GROUPS = 20_000;

function newestTime(events: SourceEvent[]): number {
  return events.reduce((newest, { fact }) => Math.max(newest, (fact as { at?: number }).at ?? 0), 0);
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

/**
 * The distinct events, in pieces of one group each. A job's groups come oldest first whatever the file's order, because
 * a run that is not its dataset's newest has the later ones played again. They also come together, so that a
 * transaction meets few datasets.
 */
export function piecesOfGroups(events: SourceEvent[]): SourceEvent[][] {
  const groups = Array.from(groupBy(events, ({ source, group }) => `${source} ${group}`).values(), (group) => ({
    events: distinctEvents(group),
    at: newestTime(group),
    producer: producerOf(group[0] as SourceEvent),
  })).sort((a, b) => a.at - b.at);
  return chunksOf(groups, REORDERED_GROUPS)
    .flatMap((some) => some.sort((a, b) => compareText(a.producer, b.producer)))
    .flatMap((group) => cutGroup(group.events, Math.floor(SLICE_WEIGHT / SUMMED_EVENT_WEIGHT)));
}
