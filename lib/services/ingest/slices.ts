import { chunksOf, compareText, groupBy } from "@/lib/model/collections";
import type { Batch, Definition, ParsedInput, Run, SourceEvent } from "@/lib/model/report";
import { fingerprintEvent, fingerprintRun, isPart, runConflict } from "./conflicts";

/** About 50 ms of work, in units of one result. */
const SLICE_WEIGHT = 8000;
const RUN_WEIGHT = 6;
const EVENT_WEIGHT = 16;
const DECLARATION_WEIGHT = 6;

/** What an input holds, apart from its slices. */
export interface Summary extends Omit<ParsedInput, "batches"> {
  /** Records that the input itself repeats. */
  repeats: number;
  slices: number;
}

function pack<Item>(items: Iterable<Item>, weigh: (item: Item) => number): Item[][] {
  const packs: Item[][] = [];
  let room = 0;
  for (const item of items) {
    const weight = weigh(item);
    if (weight > room) {
      packs.push([]);
      room = SLICE_WEIGHT;
    }
    packs.at(-1)?.push(item);
    room -= weight;
  }
  return packs;
}

function weighRun(run: Run): number {
  return RUN_WEIGHT + run.checks.length + (run.quarantine?.length ?? 0);
}

function weighDefinition({ datasets, consumers, checks, edges, columnEdges }: Definition): number {
  return [datasets, consumers, checks, edges, columnEdges].reduce(
    (sum, items) => sum + DECLARATION_WEIGHT * (items?.length ?? 0),
    1,
  );
}

/** Only the last piece says that the list is complete, so nothing is retired while the rest is on its way. */
function splitDefinition(definition: Definition): Definition[] {
  if (weighDefinition(definition) <= SLICE_WEIGHT) return [definition];
  const { scope, at, completeSince } = definition;
  const pieces = (["datasets", "consumers", "checks", "edges", "columnEdges"] as const).flatMap((part) =>
    chunksOf<unknown>(definition[part] ?? [], Math.floor(SLICE_WEIGHT / DECLARATION_WEIGHT)).map((items) => ({
      scope,
      at,
      [part]: items,
    })),
  );
  return [...pieces, { scope, at, completeSince }];
}

function distinctRuns(runs: Run[], events: SourceEvent[]): Run[] {
  const distinct = new Map<string, Run>();
  for (const run of runs) {
    const key = `${run.dataset}\n${run.id}`;
    const earlier = distinct.get(key);
    if (earlier && fingerprintRun(earlier) !== fingerprintRun(run)) throw runConflict(run);
    distinct.set(key, run);
  }
  for (const { fact } of events.filter(isPart))
    if (distinct.has(`${fact.dataset}\n${fact.id}`)) throw runConflict(fact);
  // Oldest first, a dataset's runs each carry on from the last, and share pages of the store.
  return [...distinct.values()].sort((a, b) => compareText(a.dataset, b.dataset) || a.at - b.at);
}

function distinctEvents(events: SourceEvent[]): SourceEvent[] {
  const distinct = new Map<string, SourceEvent>();
  for (const event of events) {
    const earlier = distinct.get(event.key);
    if (!earlier) distinct.set(event.key, event);
    else if (isPart(event) && fingerprintEvent(earlier) !== fingerprintEvent(event))
      throw runConflict(event.fact, event.key);
  }
  return [...distinct.values()];
}

function sliceBatch({ environment, runs, events, definitions, lookups }: Batch): Batch[] {
  const empty: Batch = { environment, runs: [], events: [], definitions: [], lookups: [] };
  // A group stays whole, since each slice that touches it would fold all of it again.
  const groups = Array.from(groupBy(events, ({ source, group }) => `${source} ${group}`).values(), distinctEvents);
  const weighGroup = (group: SourceEvent[]): number =>
    group.reduce((sum, event) => sum + EVENT_WEIGHT + (isPart(event) ? weighRun(event.fact) : 0), 0);
  const pieces = [
    ...lookups.map((lookup) => ({ weight: 1, addTo: (slice: Batch) => slice.lookups.push(lookup) })),
    ...definitions.flatMap(splitDefinition).map((definition) => ({
      weight: weighDefinition(definition),
      addTo: (slice: Batch) => slice.definitions.push(definition),
    })),
    ...groups.map((group) => ({
      weight: weighGroup(group),
      addTo: (slice: Batch) => {
        for (const event of group) slice.events.push(event);
      },
    })),
    ...distinctRuns(runs, events).map((run) => ({
      weight: weighRun(run),
      addTo: (slice: Batch) => slice.runs.push(run),
    })),
  ];
  return pack(pieces, ({ weight }) => weight).map((packed) => {
    const slice = structuredClone(empty);
    for (const piece of packed) piece.addTo(slice);
    return slice;
  });
}

function countRecords(batches: Batch[]): number {
  return batches.reduce((sum, { runs, events }) => sum + runs.length + events.length, 0);
}

/** Cuts an input into transactions short enough that pages stay quick. An input that contradicts itself is refused. */
export function sliceInput({ batches, repeats = 0, ...described }: ParsedInput): { summary: Summary; slices: Batch[] } {
  const slices = batches.flatMap(sliceBatch);
  return {
    summary: { ...described, repeats: repeats + countRecords(batches) - countRecords(slices), slices: slices.length },
    slices,
  };
}
