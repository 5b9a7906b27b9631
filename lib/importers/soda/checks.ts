// Only counts are kept of a check's diagnostics. Its samples quote rows, and a minimum or a custom metric may be one's value.
import type { DefinedCheck } from "@/lib/importers/audits/names";
import { kindOfTest, LooseCount, Prose } from "@/lib/importers/foreign-text";
import { counted, formatDuration } from "@/lib/model/format";
import type { CheckResult } from "@/lib/model/report";
import type { Kind, Status } from "@/lib/model/vocabulary";
import type { Check } from "./schema";

type Measures = Pick<CheckResult, "passed" | "failed" | "message">;

const KINDS: [RegExp, Kind][] = [
  [/^(reference|cross)$/, "consistency"],
  [/^(aggregate|metric|avg|sum|stddev|variance|percentile)/, "accuracy"],
];

function statusOf({ outcome }: Check): Status {
  if (outcome === "excluded") return "skipped";
  return outcome == null || outcome === "unevaluated" ? "error" : outcome;
}

/** Soda 3 types every check as `generic`. Its SodaCL line follows the header in `definition`. */
function metricOf({ checkType, definition, name }: Check): string {
  if (checkType) return checkType;
  const line = definition?.split("\n", 2)[1]?.replace(/^\s*(- |\? )*['"]?/, "") ?? name;
  if (line.startsWith("values in ")) return "reference";
  if (line.startsWith("row_count same as")) return "cross";
  return line.startsWith("failed rows") ? "failed_rows" : (/^\w+/.exec(line)?.[0] ?? "");
}

/** Neither Soda's `identity`, which changes with the file's name, nor Soda 4's default names, which repeat. */
function nameOf({ name, checkPath, column, definition }: Check): string {
  if (checkPath) {
    const prefix = column ? `columns.${column}.checks.` : "checks.";
    return checkPath.startsWith(prefix)
      ? `${checkPath.slice(prefix.length)}${column ? ` (${column})` : ""}`
      : checkPath;
  }
  const filter = /^.* \[([\w -]+)\]['"]?:/.exec(definition ?? "")?.[1];
  const isFiltered = /^ +filter:/m.test(definition ?? "") && !/^ +name:/m.test(definition ?? "");
  return `${name}${filter ? ` [${filter}]` : ""}${isFiltered ? " (filtered)" : ""}`;
}

function countRows({ diagnostics, definition }: Check, metric: string, total: number | undefined): Measures {
  const { v4, value, blocks } = diagnostics ?? {};
  const lessFailed = (rows: number | undefined, failed: number | undefined): Measures => ({
    passed: rows === undefined || failed === undefined || rows < failed ? undefined : rows - failed,
    failed,
  });
  if (v4) return lessFailed(v4.checkRowsTested && v4.checkRowsTested - (v4.missingCount ?? 0), v4.failedRowsCount);
  if (!/^((missing|invalid)_(count|percent)|reference|failed_rows)$/.test(metric)) return {};
  const sampled = blocks?.find(({ totalFailingRows }) => totalFailingRows !== undefined)?.totalFailingRows;
  const failed = metric.endsWith("_percent") && value !== 0 ? sampled : LooseCount.parse(value);
  const sawAllRows = !/^.*\]['"]?:|^ +(filter|fail query):/m.test(definition ?? "");
  return lessFailed(sawAllRows ? total : undefined, failed);
}

function measure(check: Check, metric: string, total: number | undefined): Measures {
  const status = statusOf(check);
  if (status === "skipped") return {};
  if (status === "error") return { message: "Soda could not evaluate this." };
  const { value, measure: unit } = check.diagnostics ?? {};
  if (status !== "pass" && value != null && value >= 0) {
    if (unit === "time") return { message: `The newest row was ${formatDuration(value)} old.` };
    if (metric === "row_count") return { message: `Found ${counted(value, "row")}.` };
    if (metric === "duplicate_count") return { message: `Found ${counted(value, "repeated value")}.` };
  }
  return countRows(check, metric, total);
}

/** `total` is the size of its table, if the scan counted that. */
export function defineCheck(check: Check, total: number | undefined): DefinedCheck {
  const metric = metricOf(check);
  const status = statusOf(check);
  const { warn, fail } = check.diagnostics ?? {};
  const onlyWarns = warn != null ? fail == null : status === "warn" && !/^ +fail:/m.test(check.definition ?? "");
  return {
    definition: check.definition ?? "",
    check: {
      name: nameOf(check),
      kind: KINDS.find(([pattern]) => pattern.test(metric))?.[1] ?? kindOfTest(metric),
      column: check.column,
      description: check.checkPath ? Prose.parse(check.name) : undefined,
      action: onlyWarns ? "warn" : "fail",
      status,
      ...measure(check, metric, total),
    },
  };
}
