// Where a contract's rows are: in files, in a warehouse's table or on a topic.
import * as z from "zod";
import { ConnectionName } from "@/lib/model/connection";
import { Count, Label } from "@/lib/model/fields";
import { STREAM_SOURCE_KEYS } from "./sections/stream";
import { DateFormat, Duration, Flag, Literal } from "./values";

export const FileSource = z.strictObject({
  path: Label.describe(
    "A file, folder or glob, relative to this file. `{delivery}` stands for the part that names a delivery.",
  ),
  table: Label.optional().describe("The table or view, on the connection or in the DuckDB file."),
  format: z
    .enum(["csv", "tsv", "jsonl", "parquet"])
    .optional()
    .describe("Needed only when the file's ending does not say."),
  delimiter: z.string().length(1).optional().describe("Found from the header unless set."),
  decimal: z.enum([".", ","]).optional().describe("The decimal mark. Found from the values unless set."),
  dateFormat: DateFormat.optional().describe("How dates are spelt. Needed only when the values leave it open."),
  encoding: Label.optional().meta({ description: "UTF-8 unless set.", examples: ["windows-1252", "utf-16"] }),
  skip: Count.optional().describe("Lines above the header. Found from the header unless set."),
  multiline: Flag.optional().describe("Quoted values have several lines, even where those look like rows."),
  keepTotals: Flag.optional().describe("A last row that looks like totals is a record like the others."),
  nulls: z.array(Literal).optional().describe("Text that means no value, beside an empty cell."),
});
export type FileSource = z.output<typeof FileSource>;

/** What a reference or a reconciliation reads. */
export const OtherSource = FileSource.partial({ path: true }).extend({
  connection: ConnectionName.optional().describe("A connection's name, in place of a path."),
});

export const Source = OtherSource.extend({
  fallback: z
    .preprocess(
      (fallback) => (typeof fallback === "string" ? { connection: fallback } : fallback),
      z.strictObject({
        connection: ConnectionName,
        table: Label.optional().describe("Where it has another name there."),
        after: Duration.optional().describe("How long the first connection gets. A third of the limit unless set."),
      }),
    )
    .meta({ type: ["object", "string"] })
    .optional()
    .describe("A connection to use when the first times out or runs out of resources."),
  partition: Label.optional().describe("The column whose value --partition names."),
  incremental: Label.optional().describe("A column that only grows. Each run checks the rows added since the last."),
  ...STREAM_SOURCE_KEYS,
});
export type Source = z.output<typeof Source>;

export interface TableSource extends Source {
  connection: string;
  table: string;
}

export interface TopicSource extends Source {
  connection: string;
  topic: string;
}

export function isFile(source: Source | undefined): source is FileSource {
  return source?.path !== undefined;
}

export function isTable(source: Source | undefined): source is TableSource {
  return source?.connection !== undefined && source.table !== undefined;
}

export function isTopic(source: Source | undefined): source is TopicSource {
  return source?.connection !== undefined && source.topic !== undefined;
}

export function labelOf({ table, topic, path = "" }: Source): string {
  return table ?? topic ?? path;
}
