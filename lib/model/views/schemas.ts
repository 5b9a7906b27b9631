import * as z from "zod";
import { ConnectionName } from "@/lib/model/connection";
import { Label } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { COUNT_METHODS, TABLE_FINDINGS, TABLE_KINDS } from "@/lib/model/schemas/vocabulary";
import { HEALTHS } from "@/lib/model/vocabulary";
import { InEnvironment, IsoTime, pageOf } from "./common";
import { ByPosition } from "./position";

const Patterns = z
  .preprocess(
    (typed) => (typeof typed === "string" ? typed.split(/[,\n]/).filter((each) => each.trim()) : typed),
    z.array(Label).max(LIMITS.schemaPatterns, `takes up to ${LIMITS.schemaPatterns} patterns`),
  )
  .describe("Tables' names, in which * stands for any text. A list, or text with commas between.");

const Choices = {
  include: Patterns.optional(),
  exclude: Patterns.optional(),
  countViews: z.boolean().optional().describe("Count the rows of views too, which runs their queries at each look."),
};

export const OfConnection = InEnvironment.extend({ name: ConnectionName });
export type OfConnection = z.output<typeof OfConnection>;

export const NewSchema = z.strictObject({
  ...InEnvironment.shape,
  connection: ConnectionName,
  schema: Label.describe("`public`, or with its database or catalog: `shop.public`."),
  ...Choices,
});
export type NewSchema = z.output<typeof NewSchema>;

export const OneSchema = z.object({
  id: z.coerce
    .number("is not a schema's id")
    .int()
    .min(1)
    .max(2 ** 31 - 1),
});
export type OneSchema = z.output<typeof OneSchema>;

export const SchemaChange = z.strictObject({ ...OneSchema.shape, ...Choices, paused: z.boolean().optional() });
export type SchemaChange = z.output<typeof SchemaChange>;

export const OfferedSchema = z.object({
  name: z.string(),
  monitoredAs: z.number().nullable().describe("Its id, if it is monitored."),
});
export type OfferedSchema = z.output<typeof OfferedSchema>;

export const SchemaView = z.object({
  id: z.number(),
  environment: z.string(),
  connection: z.string(),
  name: z.string(),
  include: z.array(z.string()),
  exclude: z.array(z.string()),
  countViews: z.boolean(),
  paused: z.boolean(),
  looking: z.boolean().describe("A look that someone asked for has not ended."),
  lastLook: z.object({ at: IsoTime, ms: z.number(), queries: z.number() }).nullable(),
  nextLookAt: IsoTime.nullable(),
  error: z.object({ since: IsoTime, because: z.string() }).nullable(),
  tables: z.number(),
  health: z.record(z.enum(HEALTHS), z.number()),
  methods: z.record(z.enum(COUNT_METHODS), z.number()).describe("How many tables have their count from each."),
  findings: z.number().describe("Tables with a change that nobody has accepted."),
  learning: z.number().describe("Tables whose usual row count is not known yet, which takes a week."),
});
export type SchemaView = z.output<typeof SchemaView>;

export const TableView = z.object({
  name: z.string(),
  dataset: z.string(),
  kind: z.enum(TABLE_KINDS),
  health: z.enum([...HEALTHS, "retired"]),
  because: z.string().nullable(),
  rows: z.number().nullable(),
  method: z.enum(COUNT_METHODS),
  how: z.string().nullable().describe("Where the count came from, or why there is none."),
  countedAt: IsoTime.nullable(),
  provenUnchanged: z.boolean().describe("At the last look the catalog showed that this count still holds."),
  problem: z.string().nullable().describe("Why the last look could not read it."),
  changedAt: IsoTime.nullable().describe("When its data last changed. Null until a change is seen."),
  isCommitTime: z.boolean().describe("The engine gave `changedAt`. Otherwise it is the time of the look that saw it."),
  lookedAt: IsoTime.nullable(),
  everyMinutes: z.number(),
  everyBecause: z.string(),
  learning: z.array(z.enum(["freshness", "completeness"])).describe("The monitors that have too little history."),
  finding: z.enum(TABLE_FINDINGS).nullable(),
  retiresAt: IsoTime.nullable().describe("For a dropped table."),
  columnChanges: z.array(z.object({ column: z.string(), from: z.string().nullable(), to: z.string().nullable() })),
});
export type TableView = z.output<typeof TableView>;

export const TableFilter = z.object({
  search: z.string().max(200).optional(),
  health: z.enum(HEALTHS).optional(),
  method: z.enum(COUNT_METHODS).optional(),
  ...ByPosition,
});
export type TableFilter = z.output<typeof TableFilter>;

export const TablesQuery = TableFilter.extend(OneSchema.shape);
export type TablesQuery = z.output<typeof TablesQuery>;

export const TableList = pageOf(TableView).extend({ total: z.number() });
export type TableList = z.output<typeof TableList>;

export const DatasetTable = TableView.extend({
  schema: SchemaView.pick({ id: true, connection: true, name: true, paused: true, error: true }),
  columns: z.array(z.object({ name: z.string(), type: z.string() })),
});
export type DatasetTable = z.output<typeof DatasetTable>;
