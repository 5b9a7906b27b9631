import { compareNaturally, groupBy } from "@/lib/model/collections";
import { addLedgers } from "@/lib/model/ledger";
import type { CheckResult, Report, Run, SourceEvent } from "@/lib/model/report";
import { severityOf } from "@/lib/model/vocabulary";
import { addCounts } from "./collections";

function addResults(a: CheckResult, b: CheckResult): CheckResult {
  const [worse, better] = severityOf(b.status) > severityOf(a.status) ? [b, a] : [a, b];
  return {
    name: a.name,
    kind: a.kind ?? b.kind,
    action: worse.action ?? better.action,
    status: worse.status,
    passed: addCounts(a.passed, b.passed),
    failed: addCounts(a.failed, b.failed),
    column: a.column ?? b.column,
    description: a.description ?? b.description,
    message: worse.message,
    build: a.build ?? b.build,
    comparison: worse.comparison ?? better.comparison,
  };
}

function addTotals(a: Run, b: Run): Run {
  const [newer, older] = b.at >= a.at ? [b, a] : [a, b];
  return {
    dataset: a.dataset,
    id: a.id,
    at: newer.at,
    mode: a.mode === "load" ? "load" : b.mode,
    pipeline: a.pipeline ?? b.pipeline,
    update: a.update ?? b.update,
    flow: a.flow ?? b.flow,
    delivery: a.delivery ?? b.delivery,
    contract: a.contract ?? b.contract,
    rows: a.rows && b.rows ? addLedgers(a.rows, b.rows) : (a.rows ?? b.rows),
    written: addCounts(a.written, b.written),
    total: newer.total ?? older.total,
    dataVersion: newer.dataVersion ?? older.dataVersion,
    stopped: a.stopped || b.stopped || undefined,
    checks: [],
  };
}

/** A run sent in parts is their sum. */
export function foldParts(events: SourceEvent<Run>[]): Report {
  const parts = events.toSorted((a, b) => compareNaturally(a.key, b.key)).map(({ fact }) => fact);
  const results = groupBy(
    parts.flatMap((part) => part.checks),
    (check) => check.name,
  );
  const quarantine = parts.flatMap((part) => part.quarantine ?? []);
  const run: Run = {
    ...parts.reduce(addTotals),
    checks: Array.from(results.values(), (same) => same.reduce(addResults)),
    quarantine: quarantine.length > 0 ? quarantine : undefined,
  };
  return { runs: [run], updates: [], definitions: [] };
}
