import { compareText } from "@/lib/model/collections";
import type { Report, Source, SourceEvent } from "@/lib/model/report";
import { uniqueBy } from "./collections";
import { foldInvocation } from "./dbt/fold";
import { foldParts } from "./fold-parts";
import { foldUpdate } from "./lakeflow/fold";
import { foldLineageRun } from "./openlineage/fold";
import { foldDqxRun } from "./tables/dqx-fold";

/** Each fold takes the facts that its own importer made, sorted by key. */
const FOLDS: Record<Source, (events: SourceEvent<never>[], group: string) => Report> = {
  parts: foldParts,
  lakeflow: foldUpdate,
  openlineage: foldLineageRun,
  dbt: foldInvocation,
  dqx: foldDqxRun,
};

/** All that a group's events say. Their order and any repeats make no difference. */
export function foldEvents(source: Source, group: string, events: SourceEvent[]): Report {
  if (events.length === 0) return { runs: [], updates: [], definitions: [] };
  const sorted = uniqueBy(events, (event) => event.key).sort((a, b) => compareText(a.key, b.key));
  return FOLDS[source](sorted as SourceEvent<never>[], group);
}
