import type { Report, Source, SourceEvent } from "@/lib/model/report";
import { foldParts } from "./fold-parts";

/** Each fold takes the facts that its own importer made, which the store hands back as plain JSON. */
const FOLDS: Partial<Record<Source, (events: SourceEvent<never>[], group: string) => Report>> = {
  parts: foldParts,
};

/** All that a group's events say. Their order and any repeats make no difference. */
export function foldEvents(source: Source, group: string, events: SourceEvent[]): Report {
  const fold = FOLDS[source];
  if (!fold) throw new Error(`No fold for ${source}`);
  if (events.length === 0) return { runs: [], updates: [], definitions: [] };
  return fold([...new Map(events.map((event) => [event.key, event])).values()] as SourceEvent<never>[], group);
}
