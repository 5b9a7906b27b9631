// Gives staged rows the types that a load would have seen.
import { comparableWith, TIMESTAMP } from "@/lib/engine/duckdb/dialect";
import { castText } from "@/lib/engine/duckdb/read/casts";
import { NO_MALFORMED, OWN, type ReadRequest, ROW, type Table } from "@/lib/engine/duckdb/read/table";
import { type NamedField, nameFields, selectTyped } from "@/lib/engine/duckdb/read/typed";
import type { Session } from "@/lib/engine/duckdb/session";
import { formatByEnding } from "@/lib/engine/files/find";
import { quoteText } from "@/lib/engine/sql";
import type { Source } from "@/lib/model/contract/source";
import type { Staged } from "./stage";

/** Holds each row's delivery, or an empty text. In a list, which a source's spellings of null leave alone. */
export const DELIVERY = `${OWN}delivery`;

/** The columns of the target's files. */
export type Stored = { name: string; storage: string }[];

export interface TypedRows extends Table {
  /** SELECTs of the ids of rows that do not fit a column, beside those that its declared type finds. */
  misfits: [column: string, select: string][];
}

export function storageIn(stored: Stored, name: string): string | undefined {
  return stored.find((column) => column.name.toLowerCase() === name.toLowerCase())?.storage;
}

export function formatOfSource(source: Source | undefined): string | undefined {
  return source && (source.table ? "duckdb" : (source.format ?? formatByEnding(source.path ?? "") ?? "csv"));
}

function asStored(text: string, storage: string, timezone: string): string {
  // A time that was stored without a zone must not pass through one.
  const { type } =
    storage.startsWith("TIMESTAMP") && storage !== TIMESTAMP ? { type: undefined } : comparableWith(storage);
  return `TRY_CAST(${type ? castText(text, type, { timezone }) : text} AS ${storage})`;
}

/**
 * A load has already respelt every value that fitted its type, so the file's own decimal mark no longer applies, and
 * no spelling is inferred. A column with no declared type takes the one that it has in the target.
 */
export async function typeRows(
  session: Session,
  staged: Staged,
  request: ReadRequest,
  source: Source | undefined,
  stored: Stored = [],
): Promise<TypedRows> {
  const { timezone } = session.options;
  const misfits: TypedRows["misfits"] = [];
  const misfit = (column: string, where: string): unknown =>
    misfits.push([column, `SELECT id FROM ${staged.relation} WHERE ${where}`]);
  const texts = staged.columns.map((name, index) => ({ name, value: `c${index}`, storage: "VARCHAR" }));
  const fields = nameFields(texts, request, "The quarantined rows").map((field): NamedField => {
    const storage = field.type ? undefined : storageIn(stored, field.name);
    if (staged.doubted.includes(field.name)) misfit(field.name, `list_contains(doubts, ${quoteText(field.name)})`);
    if (!storage || storage === "VARCHAR" || storage === '"NULL"') return field;
    const value = asStored(field.value, storage, timezone);
    misfit(field.name, `${field.value} IS NOT NULL AND ${value} IS NULL`);
    return { ...field, value, storage };
  });
  const delivery: NamedField = {
    name: DELIVERY,
    value: "[coalesce(delivery, '')]",
    storage: "VARCHAR[]",
    isDeclared: true,
  };
  // A repair can write what the file would have meant as no value.
  const nulls = [...(source?.nulls ?? []), ...(/^[ct]sv$/.test(formatOfSource(source) ?? "") ? [""] : [])];
  const { sql, columns } = selectTyped(staged.relation, [...fields, delivery], {
    request: { ...request, source: { path: "", nulls: nulls.length > 0 ? nulls : undefined } },
    row: "id",
    spellingOf(column) {
      const dateFormat = request.declared.get(column)?.dateFormat ?? source?.dateFormat;
      // Such a format would misread the dates that the load has respelt.
      return { dateFormat: /^%Y[-/]%d/.test(dateFormat ?? "") ? undefined : dateFormat, timezone };
    },
  });
  const relation = session.newName("rows");
  await session.run(`CREATE TEMP TABLE ${relation} AS ${sql}`);
  return {
    relation,
    // A value that does not fit is there all the same, so `required` lets it pass.
    columns: columns.map((column) => {
      const select = column.mistyped ? undefined : misfits.findLast(([name]) => name === column.name)?.[1];
      return select ? { ...column, mistyped: `${ROW} IN (${select})` } : column;
    }),
    misfits,
    rows: staged.rows,
    files: [],
    isText:
      stored.length === 0 ||
      (!/parquet|duckdb/.test(formatOfSource(source) ?? "") && fields.every(({ storage }) => storage === "VARCHAR")),
    decimalComma: source?.decimal === ",",
    lacksHeader: false,
    malformed: NO_MALFORMED,
    schema: { missing: [], extra: fields.filter(({ isDeclared }) => !isDeclared).map(({ name }) => name), retyped: [] },
    notes: [],
  };
}
