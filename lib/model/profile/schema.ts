// A profile as the engine makes it and the server takes it. Data values are text, so that no digit is lost.

import * as z from "zod";
import { sumBy } from "@/lib/model/collections";
import { DatasetName, eventTime, Label, Text } from "@/lib/model/fields";
import { PROFILE_LIMITS } from "@/lib/model/limits";

const Count = z.int().min(0);
const Value = z.string().max(200);
const Tallies = z.array(z.strictObject({ value: Value, count: Count })).max(PROFILE_LIMITS.listedValues);
export type Tally = z.output<typeof Tallies>[number];

/** Everything that tells of a column's values. A masked column has none of it. */
export const Values = z.strictObject({
  basis: Count.min(1).describe("How many values `percentiles`, `histogram`, `top` and `patterns` were counted on."),
  sampled: z.boolean().describe("Those values are a sample. Range, mean and lengths are always of all rows."),
  min: Value.optional(),
  max: Value.optional(),
  mean: Value.optional(),
  percentiles: z.array(Value).length(101).optional().describe("From the least value, at 0, to the greatest."),
  histogram: z
    .strictObject({ edges: z.array(Value).max(51), counts: z.array(Count).min(1).max(50) })
    .refine(({ edges, counts }) => edges.length === counts.length + 1, "needs one more edge than it has counts")
    .optional()
    .describe("A bin holds its lower edge. The last one holds both."),
  top: Tallies.describe("Most frequent first."),
  patterns: Tallies.optional().describe("A is a capital, 9 a digit and a any run of other letters."),
  hasOnePattern: z.boolean().optional().describe("Every row's value has the first pattern."),
  minLength: Count.optional(),
  maxLength: Count.optional(),
});
export type Values = z.output<typeof Values>;

export const ColumnProfile = z.strictObject({
  name: Text,
  type: Text,
  kind: z.enum(["number", "time", "boolean", "text", "other"]),
  nulls: Count,
  misfits: Count.describe("Values that do not fit the type."),
  nonFinite: Count.describe("NaN and infinities, which no other figure includes."),
  distinct: Count,
  distinctIsEstimate: z.boolean(),
  values: Values.optional().describe("Absent for a column that is masked or empty."),
});
export type ColumnProfile = z.output<typeof ColumnProfile>;
export type Kind = ColumnProfile["kind"];

/** A table's rows, or one segment of them. */
export interface Part {
  rows: number;
  columns: ColumnProfile[];
}

/** How many rows hold a usable value. */
export function filledIn({ nulls, misfits, nonFinite }: ColumnProfile, rows: number): number {
  return rows - nulls - misfits - nonFinite;
}

function tallied(tallies: Tally[] = []): number {
  return sumBy(tallies, ({ count }) => count);
}

/** Whether a list of values or patterns leaves none of the basis out. */
export function isComplete(tallies: Tally[], { basis }: Values): boolean {
  return tallied(tallies) === basis;
}

function faultIn({ rows, columns }: Part): string | undefined {
  if (new Set(columns.map(({ name }) => name)).size < columns.length) return "two columns have the same name";
  const wrong = columns.find((column) => {
    const { basis = 0, top, patterns } = column.values ?? {};
    return (
      Math.max(column.distinct, basis) > filledIn(column, rows) || Math.max(tallied(top), tallied(patterns)) > basis
    );
  });
  return wrong && `the counts of ${wrong.name} do not add up`;
}

function refuseFaults(part: Part, context: z.RefinementCtx): void {
  const fault = faultIn(part);
  if (fault) context.addIssue(fault);
}

const PART = { rows: Count, columns: z.array(ColumnProfile).max(PROFILE_LIMITS.columns) };

const Segments = z
  .strictObject({
    by: Text,
    items: z
      .array(z.strictObject({ name: Value.nullable(), ...PART }).superRefine(refuseFaults))
      .max(PROFILE_LIMITS.segments),
    more: Count.describe("How many smaller segments are left out."),
  })
  .refine(
    ({ items }) => items.flatMap(({ columns }) => columns).length <= PROFILE_LIMITS.segmentCells,
    `can hold up to ${PROFILE_LIMITS.segmentCells} columns in all`,
  );
export type Segments = z.output<typeof Segments>;

export interface Profile extends Part {
  segments?: Segments;
}

export const SentProfile = z
  .strictObject({
    dataset: DatasetName,
    id: Label.max(200).describe("The id of the run that it was made with, if there was one."),
    at: eventTime("refuse"),
    delivery: Label.optional().describe("A later profile of the same delivery takes this one's place."),
    ...PART,
    segments: Segments.optional(),
  })
  .superRefine(refuseFaults);
/** As JSON. */
export type SentProfile = z.input<typeof SentProfile>;
export type ReceivedProfile = z.output<typeof SentProfile>;
