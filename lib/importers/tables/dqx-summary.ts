// DQX's summary table has one row for each metric of each run or micro-batch.
import * as z from "zod";
import { embedded, exportRows, hasColumn, OptionalName } from "@/lib/importers/databricks/rows";
import type { JsonDocument } from "@/lib/importers/documents";
import { digest, fitName } from "@/lib/importers/foreign-text";
import { batchOf, type Format, type ImportContext, SkipTally } from "@/lib/importers/format";
import { needsHints, requireHints } from "@/lib/importers/hints";
import { parseOrExplain } from "@/lib/model/errors";
import { Count, eventTime, Label } from "@/lib/model/fields";
import { normaliseName } from "@/lib/model/names";
import { addTo } from "@/lib/model/quarantine/summary";
import { summaryPrefixOf } from "@/lib/model/quarantine/table-rows";
import type { Lookup, ParsedInput, SourceEvent } from "@/lib/model/report";
import { dayOf, isoDay, isoTime } from "@/lib/model/time";
import type { DqxFact } from "./dqx-fold";

const MetricRow = z.object({
  run_id: OptionalName,
  input_location: OptionalName,
  output_location: OptionalName,
  metric_name: Label,
  metric_value: z.unknown(),
  run_time: eventTime("utc").nullish(),
});
const RowCount = z.object({ metric_value: Count });
const CheckMetrics = z.object({
  metric_value: embedded(
    z.array(z.object({ check_name: Label, error_count: Count.nullish(), warning_count: Count.nullish() })),
  ),
});
const COUNTS = {
  input_row_count: "input",
  error_row_count: "errors",
  warning_row_count: "warnings",
  valid_row_count: "valid",
};

/** The key under which a run's dataset is kept for its quarantined rows. */
export function summaryLookup(run: string): string {
  return `dqx run ${run}`;
}

function measureOf(name: string, value: unknown, place: string): Partial<DqxFact> | undefined {
  if (Object.hasOwn(COUNTS, name))
    return { [COUNTS[name as keyof typeof COUNTS]]: parseOrExplain(RowCount, value, place).metric_value };
  if (name !== "check_metrics") return undefined;
  const checks = parseOrExplain(CheckMetrics, value, place).metric_value ?? [];
  return {
    checks: checks.map(({ check_name, error_count, warning_count }) => [
      check_name,
      error_count ?? 0,
      warning_count ?? 0,
    ]),
  };
}

function readSummary(documents: JsonDocument[], { hints }: ImportContext): ParsedInput {
  const [notes, skipped] = [new Set<string>(), new SkipTally()];
  const rows = Array.from(exportRows(documents, notes), ({ value, place }) => {
    const row = parseOrExplain(MetricRow, value, place);
    const table = row.output_location ?? row.input_location;
    return { row, table: table && normaliseName(table), measure: measureOf(row.metric_name, value, place) };
  });
  const isOneTable = new Set(rows.map(({ table }) => table)).size === 1;
  const twins = new Map<string, number>();
  const events: SourceEvent<DqxFact>[] = [];
  const lookups = new Map<string, Lookup>();
  for (const { row, table, measure } of rows) {
    if (!measure) {
      skipped.add("a custom metric");
      continue;
    }
    const dataset = (isOneTable ? hints.dataset : undefined) ?? table ?? hints.dataset;
    if (!dataset) throw needsHints(["dataset"], "it has no output_location");
    const at = row.run_time ?? requireHints(hints, { at: "it has no run_time" }).at;
    const run = row.run_id ?? isoTime(at);
    // A stream's run lasts for weeks, so it gives one for each day.
    const id = fitName(summaryPrefixOf(run) + isoDay(dayOf(at)));
    const input = row.input_location ? normaliseName(row.input_location) : undefined;
    const fact: DqxFact = { dataset, id, at, source: input === table ? undefined : input, ...measure };
    const [group, key] = [JSON.stringify([dataset, id]), `${at} ${digest(JSON.stringify(measure))}`];
    // Micro-batches may share a run_time and a count.
    addTo(twins, group + key);
    events.push({ source: "dqx", group, key: `${key} ${twins.get(group + key)}`, fact });
    lookups.set(run, { key: summaryLookup(run), at, value: dataset });
  }
  return {
    format: "DQX summary metrics",
    unit: "metrics",
    batches: [batchOf({ events, lookups: [...lookups.values()] })],
    skipped: skipped.list(),
    notes: [...notes],
  };
}

export const dqxSummary: Format = {
  hints: ["dataset", "at"],
  recognises: (first, hints) =>
    hints.reasons === undefined && hasColumn(first, "metric_name") && hasColumn(first, "metric_value"),
  csvColumn: "metric_name",
  read: readSummary,
};
