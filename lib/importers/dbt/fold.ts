import { uniqueBy } from "@/lib/importers/collections";
import { groupBy } from "@/lib/model/collections";
import type { CheckResult, Report, Run, SourceEvent } from "@/lib/model/report";

/** What is kept of one node's result. */
export interface ResultFact {
  project: string;
  /** When the invocation ended. */
  endedAt: number;
  /** When the node ended. A skipped one has no time. */
  at?: number;
  results: ({ dataset: string; flow: string; check: CheckResult } & Pick<Run, "written" | "total">)[];
}

/** An audit of each table that one dbt invocation built or tested. */
export function foldInvocation(events: SourceEvent<ResultFact>[], invocation: string): Report {
  const { project: pipeline = "", endedAt = 0 } = events[0]?.fact ?? {};
  const results = events.flatMap(({ fact }) => fact.results.map((result) => ({ ...result, at: fact.at ?? 0 })));
  const runs = Array.from(
    groupBy(results, (result) => result.dataset),
    ([dataset, own]): Run => ({
      dataset,
      id: invocation,
      at: own.reduce((newest, { at }) => Math.max(newest, at), 0) || endedAt,
      mode: "audit",
      pipeline,
      update: invocation,
      flow: own[0]?.flow,
      written: own.find(({ written }) => written !== undefined)?.written,
      total: own.find(({ total }) => total !== undefined)?.total,
      checks: uniqueBy(
        own.map(({ check }) => check),
        (check) => check.name,
      ),
    }),
  );
  const failed = results.some(({ check }) => check.status === "fail" || check.status === "error");
  return {
    runs,
    updates: [{ pipeline, update: invocation, at: endedAt, state: failed ? "failed" : "completed" }],
    definitions: [],
  };
}
