import { uniqueBy } from "@/lib/importers/collections";
import type { CheckResult, Report, Run, SourceEvent } from "@/lib/model/report";

/** What is kept of one node's result on one table. */
export interface ResultFact extends Pick<Run, "written" | "total"> {
  pipeline: string;
  /** When the invocation ended. */
  endedAt: number;
  /** What failed in the whole invocation. */
  failures?: string;
  /** When the node ended. A skipped one has no time. */
  at?: number;
  flow: string;
  check: CheckResult;
}

/** A group for each table, so that a large project's results need not be stored in one transaction. */
export function groupOf(invocation: string, dataset: string): string {
  return JSON.stringify([invocation, dataset]);
}

/** The audit of one table that one dbt invocation built or tested. */
export function foldInvocation(events: SourceEvent<ResultFact>[], group: string): Report {
  const [invocation, dataset]: [string, string] = JSON.parse(group);
  const results = events.map(({ fact }) => fact);
  const { pipeline = "", endedAt = 0, flow, failures } = results[0] ?? {};
  const run: Run = {
    dataset,
    id: invocation,
    at: results.reduce((newest, { at = 0 }) => Math.max(newest, at), 0) || endedAt,
    mode: "audit",
    pipeline,
    update: invocation,
    flow,
    written: results.find(({ written }) => written !== undefined)?.written,
    total: results.find(({ total }) => total !== undefined)?.total,
    checks: uniqueBy(
      results.map(({ check }) => check),
      (check) => check.name,
    ),
  };
  const state = failures ? "failed" : "completed";
  return {
    runs: [run],
    updates: [{ pipeline, update: invocation, at: endedAt, state, message: failures }],
    definitions: [],
  };
}
