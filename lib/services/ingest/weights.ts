// What storing each thing costs, in units of one result.
import { isSummed } from "@/lib/importers/sums";
import type { Definition, Run, SourceEvent } from "@/lib/model/report";
import { isPart } from "./conflicts";

/** About 50 ms of work. */
export const SLICE_WEIGHT = 8000;
export const DECLARATION_WEIGHT = 6;
export const SUMMED_EVENT_WEIGHT = 3;
const RUN_WEIGHT = 6;
const EVENT_WEIGHT = 16;
/** The first events of a summed group are mostly of different kinds, and cost as much as any other. */
const UNSUMMED_EVENTS = 200;

export function weighRun(run: Run): number {
  return RUN_WEIGHT + run.checks.length + (run.quarantine?.length ?? 0);
}

export function weighDefinition({ datasets, consumers, checks, edges, columnEdges }: Definition): number {
  return [datasets, consumers, checks, edges, columnEdges].reduce(
    (sum, items) => sum + DECLARATION_WEIGHT * (items?.length ?? 0),
    1,
  );
}

/** For events of one group. */
export function weighEvents(events: SourceEvent[]): number {
  return events.reduce((sum, event, index) => {
    if (index >= UNSUMMED_EVENTS && isSummed(event.source)) return sum + SUMMED_EVENT_WEIGHT;
    return sum + EVENT_WEIGHT + (isPart(event) ? weighRun(event.fact) : 0);
  }, 0);
}
