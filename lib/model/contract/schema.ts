// The descriptions here become the JSON Schema that editors show.
import * as z from "zod";
import { Count, DatasetName, Label, Text } from "@/lib/model/fields";
import { ACTIONS, KINDS } from "@/lib/model/vocabulary";
import { GATE_KEYS } from "./sections/gate";
import { MONITORS_KEYS } from "./sections/monitors";
import { PROFILE_KEYS } from "./sections/profile";
import { SCHEDULE_KEYS } from "./sections/schedule";
import { TARGET_KEYS } from "./sections/target";
import { OtherSource, Source } from "./source";
import { DateFormat, Duration, Flag, Literal, NumberText, Percent, TimeZone, Type, tolerance } from "./values";

const Sql = Text.trim().min(1, "is empty");
const Names = z.union(
  [Label.transform((name) => [name]), z.array(Label).min(1, "is empty")],
  "must be a column, or a list of columns",
);
const Action = z.enum(ACTIONS);
const WarnOrFail = z.enum(["warn", "fail"]);

const Reference = OtherSource.extend({
  column: Names.optional().describe("The column or columns there. The same names unless set."),
});

const SHORTHANDS = {
  required: Flag.optional().describe("Every row has a value."),
  allowed: z.array(Literal).min(1, "is empty").optional().describe("The only values it may hold."),
  forbidden: z.array(Literal).min(1, "is empty").optional().describe("Values it may not hold."),
  min: Literal.optional().describe("The least value, itself allowed."),
  max: Literal.optional().describe("The greatest value, itself allowed."),
  above: Literal.optional().describe("A value that it must be greater than."),
  below: Literal.optional().describe("A value that it must be less than."),
  multipleOf: NumberText.refine((step) => Number(step) >= 1e-12, "must be above 0")
    .optional()
    .describe("Its step, like 5 or 0.05."),
  pattern: Text.optional().describe("A regular expression (RE2) that the whole value matches."),
  minLength: Count.optional().describe("The fewest characters."),
  maxLength: Count.optional().describe("The most characters."),
};

export const Column = z.strictObject({
  type: Type.optional().describe("A value that does not fit breaks its row."),
  looseType: Flag.optional().describe("Stored as another kind of number, or of time, it does not count as retyped."),
  ...SHORTHANDS,
  unique: Flag.optional().describe("No value repeats."),
  references: Reference.optional().describe("Each value is found in another dataset."),
  action: Action.optional().describe(
    "For this column's rules. Unless set, type and required quarantine, and the others warn.",
  ),
  dateFormat: DateFormat.optional().describe("For this column, where it differs from the source's."),
  pii: Flag.optional().describe("Personal data: masked in the quarantine, even for stewards."),
  description: Text.optional(),
});
export type Column = z.output<typeof Column>;

const Outside = Flag.optional().describe("The number must be outside the range that the bounds give.");

const Failures = z.strictObject({
  min: NumberText.optional(),
  max: NumberText.optional(),
  above: NumberText.optional(),
  below: NumberText.optional(),
  outside: Outside,
  unit: z.enum(["rows", "percent"]).default("rows"),
});
export type Failures = z.output<typeof Failures>;

export const Expectation = z.strictObject({
  name: Label,
  condition: Sql.optional().describe("SQL that must be TRUE for each row. NULL is a failure."),
  column: Names.optional().describe("What the shorthands or `references` apply to."),
  ...SHORTHANDS,
  unique: Names.optional().describe("A column, or several together, whose values do not repeat."),
  references: Reference.optional().describe("Each value of `column` is found in another dataset."),
  measure: Sql.optional().describe(
    "An aggregate such as avg(amount), or a (SELECT ... FROM data) of one number, that stays within the bounds.",
  ),
  outside: Outside,
  query: Sql.optional().describe("A SELECT from the table `data` that gives one row for each failure."),
  where: Sql.optional().describe("Only rows for which this is TRUE are judged."),
  tolerate: tolerance(/^\d+$/, "must be a number of rows, or a share like 0.1%")
    .optional()
    .describe("The check passes while no more rows than this break it: 10, or 0.1%."),
  failures: Failures.optional().describe("Bounds on how many rows break it, where `tolerate` cannot say them."),
  action: Action.default("warn").describe(
    "warn keeps a broken row, drop removes it, quarantine keeps it for repair, fail stops the load.",
  ),
  kind: z.enum(KINDS).exclude(["build"]).optional(),
  description: Text.optional(),
});
export type Expectation = z.output<typeof Expectation>;

const NamedSql = z.record(Label, Sql);

export const Reconciliation = z.strictObject({
  name: Label,
  measures: NamedSql.describe("Aggregates over the rows received, each under the name of its control column."),
  by: NamedSql.default({}).describe("Compare for each of these keys, each under the name of its control column."),
  where: Sql.optional(),
  against: OtherSource.extend({
    delivery: Label.optional().describe("The column that says which delivery a control row is for."),
    measures: NamedSql.optional().describe("For another dataset: its own aggregates, where they differ from ours."),
    by: NamedSql.optional().describe("For another dataset: its own keys, where they differ from ours."),
    where: Sql.optional(),
  }),
  tolerate: tolerance(/^\d+(\.\d+)?$/, "must be an amount like 0.01, or a share like 0.1%")
    .optional()
    .describe("The difference allowed for each key and measure: 0.01, or 0.1% of what was expected."),
  action: WarnOrFail.default("fail"),
  description: Text.optional(),
});
export type Reconciliation = z.output<typeof Reconciliation>;

const SchemaAction = z.enum(["fail", "warn", "ignore"]);

export const Contract = z.strictObject({
  dataset: DatasetName.describe("Its name in the dashboard, like sales.silver.orders."),
  owner: Label.optional().describe("The owning team."),
  description: Text.optional(),
  source: Source.optional().describe("Without one, give the file with --input."),
  ...TARGET_KEYS,
  mode: z.enum(["load", "audit"]).optional().describe("Unless set, a file is a load and a table is an audit."),
  tableNames: z.array(Label).optional().describe("More names by which a query may call the rows, beside `data`."),
  timezone: TimeZone.default("UTC").describe("For times without an offset, and for SQL."),
  key: Names.optional().describe("Required and unique, also against the target's other deliveries."),
  columns: z
    .record(
      Label,
      z.preprocess((column) => (typeof column === "string" ? { type: column } : (column ?? {})), Column),
    )
    .default({}),
  schema: z
    .strictObject({
      missing: SchemaAction.default("fail"),
      extra: SchemaAction.default("warn"),
      retyped: SchemaAction.default("warn"),
    })
    .prefault({})
    .describe("What a difference from `columns` does."),
  expectations: z.array(Expectation).default([]),
  maxDropRate: Percent.optional().describe("Above it the fault is systemic, and the load is stopped."),
  rowCount: z
    .strictObject({ min: Count.optional(), max: Count.optional(), action: WarnOrFail.default("fail") })
    .optional(),
  freshness: z
    .strictObject({ column: Label, within: Duration, action: WarnOrFail.default("fail") })
    .optional()
    .describe("How old the newest row may be. Stale rows are still published."),
  reconcile: z.array(Reconciliation).default([]),
  quarantine: z
    .strictObject({
      keep: z.array(Label).optional().describe("The only columns sent to the server. Such rows cannot be released."),
      retention: Duration.optional().describe("How long closed rows keep their values. 30 days unless set."),
      expireAfter: Duration.optional().describe(
        "Pending rows older than this are closed as expired. Never unless set.",
      ),
    })
    .prefault({}),
  ...MONITORS_KEYS,
  ...PROFILE_KEYS,
  ...SCHEDULE_KEYS,
  ...GATE_KEYS,
  runbook: z
    .record(Label, Text)
    .default({})
    .describe("What to do first, by check name. `default` is for the whole dataset."),
});
export type Contract = z.output<typeof Contract>;
/** A contract as it is written. */
export type ContractInput = z.input<typeof Contract>;

export function modeOf({ mode, source }: Contract): "load" | "audit" {
  return mode ?? (source?.table ? "audit" : "load");
}
