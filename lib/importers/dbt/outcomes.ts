import * as z from "zod";
import { errorClassOf, LooseCount, LooseLabel, sentenceWithClass } from "@/lib/importers/foreign-text";
import { describeFailedValues } from "@/lib/model/failed-values";
import { eventTime, Label } from "@/lib/model/fields";
import type { CheckResult, Run } from "@/lib/model/report";
import { isBuilt, type NodeLookup, resourceType } from "./lookups";
import { Freshness } from "./manifest-schema";

const STATUSES = [
  "success",
  "partial success",
  "pass",
  "warn",
  "fail",
  "error",
  "runtime error",
  "skipped",
  "no-op",
  "reused",
] as const;

/** One entry of run_results.json or sources.json. */
export const Result = z.object({
  unique_id: Label,
  status: z.string().trim().toLowerCase().pipe(z.enum(STATUSES)),
  failures: LooseCount,
  message: z.string().nullish().catch(undefined),
  relation_name: LooseLabel,
  compiled_code: z.string().nullish().catch(undefined),
  timing: z.array(z.object({ completed_at: eventTime("utc").nullish() })).nullish(),
  max_loaded_at_time_ago_in_s: z.number().nullish(),
  criteria: Freshness,
  adapter_response: z.object({ code: LooseLabel, rows_affected: LooseCount }).nullish().catch(undefined),
});

export type Result = z.output<typeof Result>;
type Outcome = Pick<CheckResult, "status" | "failed" | "message">;

const HOUR_SECONDS = 3600;
/** dbt dates a source with no rows to the year 1. */
const NO_ROWS_SECONDS = 1000 * 365 * 24 * HOUR_SECONDS;

function plural(count: number, unit: string): string {
  return `${count} ${unit}${count === 1 ? "" : "s"}`;
}

function describeAge({ status, max_loaded_at_time_ago_in_s: seconds, criteria }: Result): string | undefined {
  if (seconds == null || status === "pass") return undefined;
  if (seconds > NO_ROWS_SECONDS) return "The source has no rows with a load time.";
  const age = `The newest row was ${plural(Number((seconds / HOUR_SECONDS).toFixed(1)), "hour")} old`;
  const limit = status === "warn" ? criteria?.warn_after : criteria?.error_after;
  return limit?.count != null && limit.period
    ? `${age}; the limit is ${plural(limit.count, limit.period)}.`
    : `${age}.`;
}

/** Only where the statement says what was counted. Snowflake calls each a SUCCESS, and counts a new table as 1 row. */
export function rowCountsOf(
  { unique_id: id, status, adapter_response: response }: Result,
  node: NodeLookup,
): Pick<Run, "written" | "total"> {
  if (!isBuilt(id) || status !== "success") return {};
  const { code = "", rows_affected: rows } = response ?? {};
  const isSeeded = resourceType(id) === "seed" && code === "INSERT";
  if (["CREATE TABLE", "SELECT"].includes(code) || isSeeded || node.countsWholeTable) return { total: rows };
  return ["INSERT", "MERGE"].includes(code) ? { written: rows } : {};
}

/** A test has a relation only with `store_failures`. */
function describeTest({ failures, relation_name: stored }: Result, node: NodeLookup): string | undefined {
  if (!failures) return undefined;
  const where = stored && `dbt stored the failures in ${stored}.`;
  return [describeFailedValues(node.testType, failures), where].filter(Boolean).join(" ") || undefined;
}

export function outcomeOf(result: Result, node: NodeLookup, whyBlocked: string | undefined): Outcome {
  if (whyBlocked) return { status: "fail", message: whyBlocked };
  const { unique_id: id, status, failures } = result;
  const because = (what: string): string => sentenceWithClass(what, errorClassOf([result.message]));
  if (status === "skipped" || status === "no-op" || status === "reused") return { status: "skipped" };
  if (isBuilt(id)) {
    if (status === "success" || status === "pass") return { status: "pass" };
    if (status === "warn") return { status };
    return {
      status: "fail",
      message: because(status === "partial success" ? "Some batches failed" : "The build failed"),
    };
  }
  // For a source, dbt's `error` means stale.
  if (resourceType(id) === "source" && status === "error") return { status: "fail", message: describeAge(result) };
  if (status !== "pass" && status !== "warn" && status !== "fail") {
    return { status: "error", message: because("dbt could not run this check") };
  }
  if (resourceType(id) === "source") return { status, message: describeAge(result) };
  return {
    status,
    failed: failures === 0 && node.hasThreshold ? undefined : failures,
    message: describeTest(result, node),
  };
}
