import * as z from "zod";
import { exportRows } from "@/lib/importers/databricks/rows";
import { isStatement, statementColumns } from "@/lib/importers/databricks/statement";
import { invalid, isObject, type JsonObject, type Located, recordsIn } from "@/lib/importers/documents";
import { batchOf, type Format, SkipTally } from "@/lib/importers/format";
import { USED_EVENTS } from "@/lib/model/databricks";
import { parseOrExplain } from "@/lib/model/errors";
import type { ParsedInput, SourceEvent } from "@/lib/model/report";
import { LogEvent } from "./event-schema";
import { groupOf } from "./facts";
import { toFact } from "./to-fact";

const CompiledEvent = z.compile(LogEvent);
const Typed = z.compile(z.object({ event_type: z.string().trim().toLowerCase() }));

const NO_DETAILS =
  "these Lakeflow events have no details, so they hold no counts or states. The Databricks SDK and " +
  "`databricks pipelines list-pipeline-events` leave that field out. Export with " +
  "`databricks api get /api/2.0/pipelines/<id>/events`, or SELECT * FROM event_log('<id>')";

function isPaging(value: JsonObject): boolean {
  return "next_page_token" in value || "prev_page_token" in value;
}

const NO_EVENT_LOG =
  "this Databricks SQL statement is not of an event log, nor of another table that Sluice imports. " +
  "Select every column, as in SELECT * FROM event_log('<pipeline id>')";

function* rowsIn(documents: Iterable<Located>, notes: Set<string>): Generator<Located> {
  let last: unknown;
  for (const document of documents) {
    last = document.value;
    for (const record of recordsIn([document], "events")) {
      const { value, place } = record;
      if (!isObject(value) || "event_type" in value) yield record;
      else if (statementColumns(value)?.includes("event_type") === false) throw invalid(place, NO_EVENT_LOG);
      // The API leaves `events` out of an empty page.
      else if (!isPaging(value) && Object.keys(value).length > 0) yield* exportRows([record], notes);
    }
  }
  if (isObject(last) && last.next_page_token) notes.add("More pages follow this one. Import them too, in any order.");
}

function toSourceEvent(row: JsonObject, place: string): SourceEvent | string {
  // The system table has its own names for two columns.
  const [id, timestamp] = [row.id ?? row.pipeline_event_id, row.timestamp ?? row.event_time];
  const { pipeline_id, update_id, origin, details, error } = row;
  const renamed = { id, timestamp, pipeline_id, update_id, origin, details, error };
  const event = parseOrExplain(CompiledEvent, renamed, place);
  const pipelineId = event.origin?.pipeline_id ?? event.pipeline_id;
  const update = event.origin?.update_id ?? event.update_id;
  if (!pipelineId) throw invalid(place, "origin.pipeline_id is required. Export every column of the event log");
  if (!update) return "in no update";
  const fact = event.details ? toFact(event) : "their details are missing";
  return typeof fact === "string"
    ? fact
    : { source: "lakeflow", group: groupOf(pipelineId, update), key: event.id, fact };
}

export function readLog(documents: Iterable<Located>): ParsedInput {
  const notes = new Set<string>();
  const skipped = new SkipTally();
  const events: SourceEvent[] = [];
  let used = 0;
  let detailed = 0;
  for (const { value, place } of rowsIn(documents, notes)) {
    if (!USED_EVENTS.includes(parseOrExplain(Typed, value, place).event_type)) {
      skipped.add("the event type says nothing about flows, counts or lineage");
      continue;
    }
    const row = value as JsonObject;
    used += 1;
    if (row.details) detailed += 1;
    if (row.truncation) notes.add("Databricks cut some events short, so counts may be too low.");
    const event = toSourceEvent(row, place);
    if (typeof event === "string") skipped.add(event);
    else events.push(event);
  }
  if (used > 0 && detailed === 0) throw invalid("", NO_DETAILS);
  const batches = [batchOf({ events })];
  return { format: "Lakeflow event log", unit: "events", batches, skipped: skipped.list(), notes: [...notes] };
}

export const lakeflowLog: Format = {
  recognises: (first) => "event_type" in first || "events" in first || isPaging(first) || isStatement(first),
  csvColumn: "event_type",
  read: readLog,
  readLines: readLog,
};
