// What a comparison of two tables found. The command prints it, the server stores it and the page shows it.

import * as z from "zod";
import { WAREHOUSE_ENGINES } from "@/lib/model/connection";
import { DatasetName, Label, Text } from "@/lib/model/fields";
import { DIFF_LIMITS } from "@/lib/model/limits";
import { IsoTime, Rate } from "@/lib/model/views/common";

export const SIDES = ["a", "b"] as const;
export type SideName = (typeof SIDES)[number];
export type Both<Each> = Record<SideName, Each>;

export function otherThan(side: SideName): SideName {
  return side === "a" ? "b" : "a";
}

export function both<Each>(make: (side: SideName) => Each): Both<Each> {
  return { a: make("a"), b: make("b") };
}

const Count = z.int().min(0);
const Names = z.array(Text).max(DIFF_LIMITS.columns);
const Value = Text.nullable();
const KeyValues = z.array(Value).max(DIFF_LIMITS.keyColumns);

export const DiffSide = z.object({
  label: Text.describe("As it was named on the command line."),
  engine: z.enum([...WAREHOUSE_ENGINES, "duckdb", "csv", "jsonl", "parquet"]),
  table: Text.nullable(),
  where: Text.nullable(),
  rows: Count,
  only: Count.describe("Rows whose key the other side lacks."),
  onlyExamples: z.array(KeyValues).max(DIFF_LIMITS.examples),
  nullKeys: Count.describe("Rows with a NULL in the key."),
  duplicateKeys: Count.describe("Keys that several rows have."),
  surplusRows: Count.describe("Rows beyond the first of each such key."),
  unpaired: Count.describe("Rows whose key has a NULL, or is repeated on either side. They are compared whole."),
  unmatched: Count.describe("Those of them that have no equal on the other side."),
});
export type DiffSide = z.output<typeof DiffSide>;

export const DiffColumn = z.object({
  name: Text,
  nameInB: Text.nullable().describe("Where B spells it another way."),
  typeA: Text.nullable().describe("Null where the side lacks the column, or is a text file."),
  typeB: Text.nullable(),
  change: z
    .enum(["onlyA", "onlyB", "renamed", "kind", "type"])
    .nullable()
    .describe("`type` is another type of the same kind, and the only change that is no difference."),
  tolerance: Text.nullable(),
  mismatches: Count.describe("Among the paired rows."),
  nullInA: Count.describe("Mismatches in which A has NULL."),
  nullInB: Count,
  tolerated: Count.describe("Unequal, but within the tolerance."),
  largestGap: Value.describe("Between two numbers that mismatch."),
  examples: z.array(z.object({ key: KeyValues, a: Value, b: Value })).max(DIFF_LIMITS.examples),
});
export type DiffColumn = z.output<typeof DiffColumn>;

export const Diff = z.object({
  at: IsoTime,
  seconds: z.number().min(0),
  method: z.enum(["pushdown", "streamed", "local"]),
  key: z.array(Text).min(1).max(DIFF_LIMITS.keyColumns),
  a: DiffSide,
  b: DiffSide,
  same: Count.describe("Paired rows that agree in every compared column."),
  changed: Count,
  columns: z.array(DiffColumn).max(DIFF_LIMITS.columns),
  leftOut: Names,
  duplicateExamples: z.array(z.object({ key: KeyValues, a: Count, b: Count })).max(DIFF_LIMITS.examples),
  cleared: Names.describe("The columns whose values are shown. Every other value is masked."),
  notes: z.array(Text).max(100),
});
export type Diff = z.output<typeof Diff>;

export const JudgedDiff = Diff.extend({
  equal: z.boolean(),
  summary: z.string(),
  columns: z.array(DiffColumn.extend({ mismatchRate: Rate })),
});
export type JudgedDiff = z.output<typeof JudgedDiff>;

function addsUp(diff: Diff): boolean {
  return SIDES.every((side) => {
    const { rows, only, unpaired, unmatched } = diff[side];
    return rows === diff.same + diff.changed + only + unpaired && unmatched <= unpaired;
  });
}

export const SentDiff = Diff.extend({
  id: Label.max(100).describe("The sender's. Sending it again changes nothing."),
  dataset: DatasetName.optional().describe("Unless set, the known dataset that B's or else A's table names."),
}).refine(addsUp, "each side's rows must be the sum of same, changed, only and unpaired");
export type SentDiff = z.output<typeof SentDiff>;
