import * as z from "zod";
import { eachRecord, invalid, isObject, type JsonDocument, locate } from "@/lib/importers/documents";
import { digest } from "@/lib/importers/foreign-text";
import { batchOf, type Format, SkipTally } from "@/lib/importers/format";
import { parseOrExplain } from "@/lib/model/errors";
import { LIMITS } from "@/lib/model/limits";
import type { ParsedInput } from "@/lib/model/report";
import { RunDatasets } from "./datasets";
import { definitionsOf } from "./definition";
import { LineageEvent } from "./event-schema";
import { toFact } from "./to-fact";

const CompiledEvent = z.compile(LineageEvent);

function readEvents(documents: Iterable<JsonDocument>): ParsedInput {
  const batch = batchOf();
  const skipped = new SkipTally();
  const notes = new Set<string>();
  for (const { value, place } of eachRecord(documents, "events")) {
    const event = parseOrExplain(CompiledEvent, value, place);
    if (!event.job && (event.run || !event.dataset))
      throw invalid(place, "an OpenLineage event needs a job or a dataset");
    if ((event.inputs?.length ?? 0) * (event.outputs?.length ?? 0) > LIMITS.lineagePairs) {
      throw invalid(place, `inputs times outputs is over the limit of ${LIMITS.lineagePairs.toLocaleString("en")}`);
    }
    const fact = toFact(event);
    if (event.run) {
      // Events have no id, so the same content is the same event.
      const key = digest(JSON.stringify(fact));
      batch.events.push({ source: "openlineage", group: event.run.runId.toLowerCase(), key, fact });
      continue;
    }
    const [definition] = definitionsOf([fact], new RunDatasets([fact]), true);
    if (definition) batch.definitions.push(definition);
    else skipped.add("neither a run nor a dataset is named");
    if ([...fact.inputs, ...fact.outputs].some((dataset) => dataset.checks)) {
      notes.add("Assertions in events that have no run were left out.");
    }
  }
  return { format: "OpenLineage events", unit: "events", batches: [batch], skipped: skipped.list(), notes: [...notes] };
}

/** Each document is one event or an array of them. */
export function parseLineageEvents(documents: unknown[]): ParsedInput {
  return readEvents(locate(documents));
}

function isEvent(value: unknown): boolean {
  return isObject(value) && ("eventTime" in value || "schemaURL" in value || isObject(value.job));
}

export const lineageEvents: Format = {
  // Marquez exports them as `{ events: [...] }`.
  recognises: (first) => isEvent(first) || (Array.isArray(first.events) && isEvent(first.events[0])),
  read: readEvents,
  readLines: readEvents,
};
