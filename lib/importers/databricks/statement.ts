import * as z from "zod";
import { columnName } from "@/lib/importers/csv";
import { invalid, isObject, type JsonObject, type Located, within } from "@/lib/importers/documents";
import { errorClassOf, LooseCount, sentenceWithClass } from "@/lib/importers/foreign-text";
import { parseOrExplain } from "@/lib/model/errors";

const Statement = z.object({
  status: z.object({
    state: z.enum(["PENDING", "RUNNING", "SUCCEEDED", "FAILED", "CANCELED", "CLOSED"]),
    error: z.object({ message: z.string().nullish() }).nullish(),
  }),
  manifest: z
    .object({
      schema: z.object({ columns: z.array(z.object({ name: z.string() })) }),
      total_row_count: LooseCount,
      truncated: z.boolean().nullish(),
    })
    .nullish(),
  result: z
    .object({
      data_array: z.array(z.array(z.unknown())).nullish(),
      external_links: z.unknown().optional(),
      next_chunk_index: LooseCount,
    })
    .nullish(),
});

function explainNoResult({ state, error }: z.output<typeof Statement>["status"]): string {
  if (state === "PENDING" || state === "RUNNING") {
    return `is still ${state}. Poll GET /api/2.0/sql/statements/{id} until it has SUCCEEDED, and import that answer`;
  }
  const outcome = sentenceWithClass(`is ${state} and has no rows`, errorClassOf([error?.message]));
  return `${outcome} Run the query again`;
}

/** The id alone is not enough: the lineage tables have a column of that name, and a bank's table has a status too. */
export function isStatement(value: JsonObject): boolean {
  return "statement_id" in value && isObject(value.status);
}

const Columns = Statement.pick({ manifest: true });

/** The names of a statement response's columns. Undefined for anything else, or one that has no result. */
export function statementColumns(value: JsonObject): string[] | undefined {
  if (!isStatement(value)) return undefined;
  return Columns.safeParse(value).data?.manifest?.schema.columns.map(({ name }) => columnName(name));
}

/** The rows in an answer of the SQL Statement Execution API, and what it admits to leaving out. */
export function readStatement({ value, place }: Located): { rows: Located[]; notes: string[] } {
  const { status, manifest, result } = parseOrExplain(Statement, value, place);
  const refuse = (cause: string): Error => invalid(place, `this Databricks SQL statement ${cause}`);
  if (status.state !== "SUCCEEDED") throw refuse(explainNoResult(status));
  const columns = manifest?.schema.columns.map(({ name }) => columnName(name)) ?? [];
  if (result?.external_links) throw refuse("holds links instead of rows. Run it with the disposition INLINE");

  const short = result?.data_array?.findIndex((cells) => cells.length < columns.length) ?? -1;
  if (short >= 0) throw refuse(`has fewer cells in row ${short + 1} than it has columns`);
  const rows = (result?.data_array ?? []).map((cells, index) => ({
    value: Object.fromEntries(columns.map((name, position) => [name, cells[position]])),
    place: within(place, `row ${index + 1}`),
  }));
  const notes: string[] = [];
  if (manifest?.truncated) {
    notes.push("Databricks truncated this result, so counts may be too low. Export the rest in shorter periods.");
  }
  if (result?.next_chunk_index !== undefined || (manifest?.total_row_count ?? 0) > rows.length) {
    notes.push(
      `This answer holds only its first chunk (${rows.length} rows), so counts may be too low. ` +
        "Export the rest in shorter periods.",
    );
  }
  return { rows, notes };
}
