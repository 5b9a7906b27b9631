import * as z from "zod";
import { entryOf } from "@/lib/model/collections";
import { parseOrExplain } from "@/lib/model/errors";
import { consumerKey } from "@/lib/model/names";
import type { Batch, CheckResult, Definition, ParsedInput, QuarantinedRow, Run } from "@/lib/model/report";
import { RunRecord, statusFromCounts } from "@/lib/model/run-record";
import { invalid, isObject, type JsonDocument, type Located, locate, readDocuments, recordsIn } from "./documents";
import { fitName } from "./foreign-text";
import { batchOf, type Format } from "./format";
import { parseDigits, stepInto, valuesAsText } from "./quarantined-values";

const CompiledRecord = z.compile(RunRecord);

// The store hashes a run's JSON, so objects are written out in full to fix the order of their keys.

function toResult(check: NonNullable<RunRecord["checks"]>[number], mode: Run["mode"]): CheckResult {
  return {
    name: check.name,
    kind: check.kind ?? undefined,
    action: check.action ?? undefined,
    status: check.status ?? statusFromCounts(check.failed ?? 0, check.action ?? "warn", mode),
    passed: check.passed ?? undefined,
    failed: check.failed ?? undefined,
    column: check.column ?? undefined,
    description: check.description ?? undefined,
    message: check.message ?? undefined,
    build: check.build ?? undefined,
    comparison: check.comparison ?? undefined,
  };
}

function toRun(record: RunRecord, quarantine: QuarantinedRow[] | undefined): Run {
  const isLoad = (record.rows ?? record.stopped ?? record.quarantine ?? record.delivery) != null;
  const mode = record.mode ?? (isLoad ? "load" : "audit");
  return {
    dataset: record.dataset,
    id: record.id,
    at: record.at,
    mode,
    pipeline: record.pipeline ?? undefined,
    update: record.update ?? undefined,
    flow: record.flow ?? undefined,
    delivery: record.delivery ?? undefined,
    contract: record.contract ?? undefined,
    rows: record.rows ?? undefined,
    written: record.written ?? undefined,
    total: record.total ?? undefined,
    dataVersion: record.dataVersion ?? undefined,
    stopped: record.stopped || undefined,
    checks: record.checks?.map((check) => toResult(check, mode)) ?? [],
    quarantine,
  };
}

function toQuarantine(record: RunRecord, source: Located, twin: () => unknown): QuarantinedRow[] | undefined {
  if (!record.quarantine?.length) return undefined;
  return record.quarantine.map((row, index) => {
    // From the source, because Zod drops a column named `__proto__`.
    const values = stepInto(source.value, "quarantine", index, "values");
    return {
      reasons: [...new Set(row.reasons)],
      origin: row.origin ?? undefined,
      inTarget: row.inTarget ?? undefined,
      values: isObject(values) ? valuesAsText(values, () => stepInto(twin(), "quarantine", index, "values")) : {},
    };
  });
}

function toDefinition({ dataset, at, owner, inputs, consumers }: RunRecord): Definition | undefined {
  if (!owner && !inputs?.length && !consumers?.length) return undefined;
  const readers = (consumers ?? []).map((consumer) => ({
    key: fitName(consumerKey(consumer.name.replace(/\s+/g, " "))),
    name: consumer.name,
    type: consumer.type ?? "dashboard",
    owner: consumer.owner ?? undefined,
    contact: consumer.contact ?? undefined,
    url: consumer.url ?? undefined,
  }));
  const upstream = [...new Set(inputs)].filter((input) => input !== dataset);
  return {
    at,
    datasets: owner ? [{ name: dataset, owner }] : [],
    consumers: readers,
    edges: [
      ...upstream.map((from) => ({ from, to: dataset })),
      ...readers.map(({ key }) => ({ from: dataset, to: key })),
    ],
  };
}

/** Ignoring an `environment` there would send a test's runs to production. */
function refuseFieldsBesideRuns({ value, place }: JsonDocument): void {
  const stray = isObject(value) && "runs" in value && Object.keys(value).find((key) => key in RunRecord.shape);
  if (stray) throw invalid(place, `"${stray}" belongs in each run, not beside "runs"`);
}

function readRunRecords(documents: Iterable<JsonDocument>): ParsedInput {
  const batches = new Map<string | undefined, Batch>();
  for (const document of documents) {
    refuseFieldsBesideRuns(document);
    let twins: Located[] | undefined;
    recordsIn([document], "runs").forEach((source, index) => {
      const record = parseOrExplain(CompiledRecord, source.value, source.place);
      const twin = (): unknown => {
        twins ??= document.text ? recordsIn([{ value: parseDigits(document.text), place: "" }], "runs") : [];
        return twins[index]?.value;
      };
      const run = toRun(record, toQuarantine(record, source, twin));
      const environment = record.environment ?? undefined;
      const batch = entryOf(batches, environment, () => batchOf({ environment }));
      if (record.part == null) batch.runs.push(run);
      else
        batch.events.push({
          source: "parts",
          group: JSON.stringify([run.dataset, run.id]),
          key: record.part,
          fact: run,
        });
      const definition = toDefinition(record);
      if (definition) batch.definitions.push(definition);
    });
  }
  return { format: "run records", unit: "runs", batches: [...batches.values()], skipped: [], notes: [] };
}

/** Each document is `{ runs: [...] }`, an array of records or one record. */
export function parseRunRecords(documents: unknown[]): ParsedInput {
  return readRunRecords(locate(documents));
}

/** The body of `POST /api/v1/runs`. */
export function parseRunsRequest(text: string): ParsedInput {
  const documents = readDocuments(text);
  if (documents.length === 0) throw invalid("", 'The body is empty. Send { "runs": [...] }');
  return readRunRecords(documents);
}

export const runRecords: Format = {
  recognises: (first) => "runs" in first || ("dataset" in first && !isObject(first.dataset)),
  read: readRunRecords,
  readLines: readRunRecords,
};
