import * as z from "zod";
import { Comparison } from "@/lib/model/comparison";
import { Label } from "@/lib/model/fields";
import { ACTIONS, KINDS, STATUSES } from "@/lib/model/vocabulary";
import { Flag, IsoDay, IsoTime, OneDataset, Paging, pageOf } from "./common";
import { RangeQuery, RangeView } from "./range";

const RunCursor = z
  .string()
  .regex(/^\d{1,15}_\d{1,9}$/, "is not the `next` of a page")
  .optional()
  .describe("The `next` of the page before.");

const Outcome = z.object({
  status: z.enum(STATUSES),
  passed: z.number().nullable(),
  failed: z.number().nullable(),
  message: z.string().nullable(),
});

import { RowStates, Settlement } from "./row-states";

export const ResultView = Outcome.extend({
  name: z.string(),
  kind: z.enum(KINDS).nullable(),
  action: z.enum(ACTIONS).nullable(),
  column: z.string().nullable(),
  comparison: Comparison.nullable(),
});
export type ResultView = z.output<typeof ResultView>;

/** The run record, without its quarantined rows. */
export const RunView = z.object({
  dataset: z.string(),
  id: z.string(),
  at: IsoTime,
  environment: z.string(),
  mode: z.enum(["load", "audit"]),
  pipeline: z.string().nullable(),
  update: z.string().nullable(),
  flow: z.string().nullable(),
  delivery: z.string().nullable(),
  contract: z.string().nullable().describe("The version of the contract that it ran."),
  rows: z
    .object({ received: z.number(), accepted: z.number(), dropped: z.number(), quarantined: z.number() })
    .nullable(),
  written: z.number().nullable(),
  total: z.number().nullable(),
  dataVersion: z.string().nullable(),
  stopped: z.boolean(),
  replaced: z.boolean().describe("A later run evaluated the same delivery, so this one is in no total."),
  status: z.enum(STATUSES).nullable().describe("The worst of its results."),
  checks: z.array(ResultView).describe("Worst first."),
});
export type RunView = z.output<typeof RunView>;

export const RunsQuery = OneDataset.extend({
  limit: Paging.limit,
  cursor: RunCursor,
  day: IsoDay.optional().describe("Only the runs of this UTC day."),
  problemsOnly: Flag.default(false).describe("Leaves out of `checks` the results that passed or were skipped."),
});
export type RunsQuery = z.output<typeof RunsQuery>;

export const OneRun = OneDataset.extend({ id: Label });
export type OneRun = z.output<typeof OneRun>;

export const RunDetail = RunView.extend({
  queue: RowStates.extend({ settlement: Settlement, settled: z.boolean() }).describe(
    "Where its quarantined rows are now. A stopped load queues none.",
  ),
  hasSample: z.boolean().describe("It was stopped, and kept some bad rows to look at."),
  replacedBy: z.string().nullable(),
});
export type RunDetail = z.output<typeof RunDetail>;

export const ResultsQuery = RangeQuery.safeExtend({
  ...OneDataset.shape,
  check: Label,
  limit: Paging.limit,
  cursor: RunCursor,
});
export type ResultsQuery = z.output<typeof ResultsQuery>;

export const CheckResult = Outcome.extend({ run: z.string(), at: IsoTime, stopped: z.boolean() });
export type CheckResult = z.output<typeof CheckResult>;

export const CheckResults = pageOf(CheckResult).extend({ range: RangeView });
export type CheckResults = z.output<typeof CheckResults>;
