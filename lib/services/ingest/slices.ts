import { chunksOf, compareText, sumBy } from "@/lib/model/collections";
import type { Batch, Definition, ParsedInput, Run, SourceEvent } from "@/lib/model/report";
import { fingerprintRun, isPart, runConflict } from "./conflicts";
import { piecesOfGroups } from "./groups";
import { DECLARATION_WEIGHT, SLICE_WEIGHT, weighDefinition, weighEvents, weighRun } from "./weights";

/** What an input holds, apart from its slices. */
export interface Summary extends Omit<ParsedInput, "batches"> {
  /** Records that the input itself repeats. */
  repeats: number;
  slices: number;
  /** It holds runs or their parts, which a stored namesake can contradict. */
  canConflict: boolean;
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

function sliceBatch({ environment, runs, events, definitions, lookups, tables = [] }: Batch): Batch[] {
  const empty: Batch = { environment, runs: [], events: [], definitions: [], lookups: [] };
  const pieces = [
    ...lookups.map((lookup) => ({ weight: 1, addTo: (slice: Batch) => slice.lookups.push(lookup) })),
    ...definitions.flatMap(splitDefinition).map((definition) => ({
      weight: weighDefinition(definition),
      addTo: (slice: Batch) => slice.definitions.push(definition),
    })),
    ...piecesOfGroups(events).map((group) => ({
      weight: weighEvents(group),
      addTo: (slice: Batch) => {
        for (const event of group) slice.events.push(event);
      },
    })),
    ...distinctRuns(runs, events).map((run) => ({
      weight: weighRun(run),
      addTo: (slice: Batch) => slice.runs.push(run),
    })),
    ...tables.map((table) => ({ weight: Infinity, addTo: (slice: Batch) => (slice.tables = [table]) })),
  ];
  return pack(pieces, ({ weight }) => weight).map((packed) => {
    const slice = structuredClone(empty);
    for (const piece of packed) piece.addTo(slice);
    return slice;
  });
}

function countRecords(batches: Batch[]): number {
  return sumBy(batches, ({ runs, events }) => runs.length + events.length);
}

/** Cuts an input into transactions short enough that pages stay quick. An input that contradicts itself is refused. */
export function sliceInput({ batches, repeats = 0, ...described }: ParsedInput): { summary: Summary; slices: Batch[] } {
  const slices = batches.flatMap(sliceBatch);
  const canConflict = batches.some(({ runs, events }) => runs.length > 0 || events.some(isPart));
  return {
    summary: {
      ...described,
      repeats: repeats + countRecords(batches) - countRecords(slices),
      slices: slices.length,
      canConflict,
    },
    slices,
  };
}
