// system.data_quality_monitoring.table_results: a row for each scan of each table.
import * as z from "zod";
import type { Located } from "@/lib/importers/documents";
import { digest, fitName, LooseCount, LooseLabel, sentenceWithClass } from "@/lib/importers/foreign-text";
import { batchOf, type Format } from "@/lib/importers/format";
import { NO_VERDICT } from "@/lib/model/databricks";
import { parseOrExplain } from "@/lib/model/errors";
import { eventTime, Label } from "@/lib/model/fields";
import { counted, formatCount, formatTime } from "@/lib/model/format";
import { normaliseName } from "@/lib/model/names";
import type { CheckResult, ParsedInput, Run } from "@/lib/model/report";
import { isoTime, parseTime } from "@/lib/model/time";
import type { Status } from "@/lib/model/vocabulary";
import { embedded, exportRows, hasColumn, OptionalName } from "./rows";

// The figures only explain a verdict, so one that cannot be read is left out.
const Time = LooseLabel.transform((text) => parseTime(text ?? "", "utc"));
const Bound = z
  .union([z.number(), Label.transform(Number).pipe(z.number())])
  .optional()
  .catch(undefined);
const Verdict = z.object({ status: OptionalName, error_code: LooseLabel });
const Commits = Verdict.extend({ last_value: Time, predicted_value: Time });
const RowCount = Verdict.extend({ last_value: LooseCount, min_predicted_value: Bound, max_predicted_value: Bound });
const Freshness = Verdict.extend({ commit_freshness: Commits.nullish() });
const Completeness = Verdict.extend({ total_row_count: RowCount.nullish(), daily_row_count: RowCount.nullish() });

const Scan = z.compile(
  z.object({
    event_time: eventTime("utc"),
    catalog_name: Label,
    schema_name: Label,
    table_name: Label,
    status: OptionalName,
    freshness: embedded(Freshness),
    completeness: embedded(Completeness),
  }),
);

type Verdict = z.output<typeof Verdict>;

/** Unknown, and any word that Databricks adds later, is never green. */
function statusOf(verdict: string | null | undefined): Status {
  const word = verdict?.toLowerCase();
  if (word === "healthy") return "pass";
  return word === "unhealthy" ? "fail" : "error";
}

function judge(
  verdict: Pick<Verdict, "status">,
  parts: (Verdict | null | undefined)[],
  figures: string,
): Pick<CheckResult, "status" | "message"> {
  const status = statusOf(verdict.status);
  if (status !== "error") return { status, message: figures || undefined };
  const code = parts.map((part) => part?.error_code).find((each) => /^[A-Z][A-Z_0-9]{2,80}$/.test(each ?? ""));
  return { status, message: sentenceWithClass(NO_VERDICT, code) };
}

function describeCommits(commits: z.output<typeof Commits> | null | undefined): string {
  if (commits?.last_value === undefined) return "";
  const due =
    commits.predicted_value === undefined ? "" : `; the next was expected by ${formatTime(commits.predicted_value)}`;
  return `Last commit on ${formatTime(commits.last_value)}${due}.`;
}

function describeRows(count: z.output<typeof RowCount> | null | undefined, span: string): string[] {
  if (count?.last_value === undefined) return [];
  const { last_value: rows, min_predicted_value: least, max_predicted_value: most } = count;
  const range =
    least === undefined || most === undefined
      ? ""
      : `; expected ${formatCount(Math.max(0, least))} to ${formatCount(most)}`;
  return [`${counted(rows, "row")} ${span}${range}.`];
}

function toRun(scan: z.output<typeof Scan>): Run {
  const { event_time: at, freshness, completeness } = scan;
  const commits = freshness?.commit_freshness;
  const { daily_row_count: daily, total_row_count: total } = completeness ?? {};
  // The overall verdict is a check of its own, since it may rest on more than the two parts.
  const checks: CheckResult[] = [{ name: "status (Databricks)", ...judge(scan, [], "") }];
  if (freshness) {
    const outcome = judge(freshness, [commits, freshness], describeCommits(commits));
    checks.push({ name: "freshness (Databricks)", kind: "freshness", ...outcome });
  }
  if (completeness) {
    const figures = [...describeRows(daily, "in the last day"), ...describeRows(total, "in all")].join(" ");
    const outcome = judge(completeness, [daily, total, completeness], figures);
    checks.push({ name: "completeness (Databricks)", kind: "completeness", ...outcome });
  }
  const dataset = fitName(normaliseName(`${scan.catalog_name}.${scan.schema_name}.${scan.table_name}`));
  // A scan has no id. With its content in this one, an export of fewer columns cannot conflict with a full one.
  const id = `databricks-monitoring/${isoTime(at)}/${digest(JSON.stringify(checks)).slice(0, 8)}`;
  return { dataset, id, at, mode: "audit", checks };
}

export function readMonitoring(documents: Iterable<Located>): ParsedInput {
  const notes = new Set<string>();
  const runs = Array.from(exportRows(documents, notes), ({ value, place }) =>
    toRun(parseOrExplain(Scan, value, place)),
  );
  const batches = [batchOf({ runs })];
  return {
    format: "Databricks data quality monitoring results",
    unit: "scans",
    batches,
    skipped: [],
    notes: [...notes],
  };
}

export const monitoringResults: Format = {
  recognises: (first) =>
    ["catalog_name", "table_name"].every((column) => hasColumn(first, column)) &&
    ["status", "freshness", "completeness"].some((column) => hasColumn(first, column)),
  csvColumn: "catalog_name",
  read: readMonitoring,
  readLines: readMonitoring,
};
