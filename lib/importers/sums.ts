import { entryOf } from "@/lib/model/collections";
import type { Source, SourceEvent } from "@/lib/model/report";
import { digest } from "./foreign-text";
import { progressSums } from "./lakeflow/sums";

/** How a source whose groups grow without end keeps them small. Neither order nor bracketing may change a sum. */
interface Summing {
  /** Facts of one kind are added up. One with no kind is kept as it is. */
  kindOf(fact: never): string | undefined;
  add(facts: never[]): unknown;
}

const SUMMING: Partial<Record<Source, Summing>> = { lakeflow: progressSums };

/** Whether a fold of this source costs about the same however many events its group has had. */
export function isSummed(source: Source): boolean {
  return source in SUMMING;
}

/**
 * Adds events of one group to its `facts`, which are kept by key, and gives the keys that changed. The events must be
 * distinct, and new to the group.
 */
export function addEvents(facts: Map<string, unknown>, events: SourceEvent[]): string[] {
  const changed: string[] = [];
  const summing = events[0] && SUMMING[events[0].source];
  const kinds = new Map<string, unknown[]>();
  for (const { key, fact } of events) {
    const kind = summing?.kindOf(fact as never);
    if (kind === undefined) {
      facts.set(key, fact);
      changed.push(key);
    } else entryOf(kinds, kind, (): unknown[] => []).push(fact);
  }
  for (const [kind, same] of kinds) {
    // No event's id starts with a space.
    const key = ` ${digest(kind)}`;
    if (facts.has(key)) same.push(facts.get(key));
    facts.set(key, summing?.add(same as never[]));
    changed.push(key);
  }
  return changed;
}
