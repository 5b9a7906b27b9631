// Parquet files and DuckDB tables have types and row numbers of their own, so they are read where they are.
import { familyOf, patternOf, readParquet } from "@/lib/engine/duckdb/dialect";
import type { Session } from "@/lib/engine/duckdb/session";
import { quoteName, quoteText, textList } from "@/lib/engine/sql";
import { suggest } from "@/lib/model/contract/faults";
import { SluiceError } from "@/lib/model/errors";
import { byPosition, NO_MALFORMED, type ReadRequest, ROW_BITS, type Table } from "./table";
import { describeRetyping, nameFields, selectTyped } from "./typed";

interface Scan {
  from: string;
  row: string;
  /** Names, in lower case, that some of the files lack. */
  partial: string[];
}

async function scanParquet(session: Session, { files }: ReadRequest): Promise<Scan> {
  const paths = files.map(({ path }) => path);
  const from = readParquet(paths);
  if (files.length === 1) return { from, row: "file_row_number", partial: [] };
  const partial = await session.rows<{ name: string }>(`
    SELECT lower(name) AS name FROM parquet_schema([${textList(paths.map(patternOf))}]) GROUP BY 1 HAVING count(DISTINCT file_name) < ${files.length}`);
  return {
    from,
    row: `(file_index::BIGINT << ${ROW_BITS}) + file_row_number`,
    partial: partial.map(({ name }) => name),
  };
}

async function scanDatabase(session: Session, { files: [file], source }: ReadRequest): Promise<Scan> {
  const path = quoteText(file?.path ?? "");
  // A contract may refer to a second table of the same file, which can be attached only once.
  const attached = await session.row<{ name: string } | undefined>(
    `SELECT database_name AS name FROM duckdb_databases() WHERE path = ${path}`,
  );
  const database = attached?.name ?? session.newName("database");
  if (!attached) await session.run(`ATTACH ${path} AS ${database} (READ_ONLY, TYPE duckdb)`);
  const tables = await session.rows<{ schema: string; name: string; isView: boolean }>(`
    SELECT schema_name AS schema, table_name AS name, false AS "isView" FROM duckdb_tables() WHERE database_name = '${database}'
    UNION ALL SELECT schema_name, view_name, true FROM duckdb_views() WHERE database_name = '${database}' AND NOT internal`);
  const labels = tables.map(({ schema, name }) => (schema === "main" ? name : `${schema}.${name}`));
  const wanted = (source.table ?? "").toLowerCase().replace(/^main\./, "");
  const table = tables[labels.findIndex((label) => label.toLowerCase() === wanted)];
  if (!table) {
    const fault = source.table ? `has no table named "${source.table}"` : "is a database, so set source.table";
    throw new SluiceError("invalid", `${file?.name} ${fault}.${suggest(wanted, labels)}`);
  }
  const from = `${database}.${quoteName(table.schema)}.${quoteName(table.name)}`;
  if (!table.isView) return { from, row: "rowid", partial: [] };
  // A view has no row ids, and may give its rows in another order each time.
  const copy = session.newName("view");
  await session.run(`CREATE TEMP TABLE ${copy} AS FROM ${from}`);
  return { from: copy, row: "rowid", partial: [] };
}

export async function readStored(session: Session, request: ReadRequest): Promise<Table> {
  const [file] = request.files;
  session.announce(`Reading ${file?.name}`);
  return readScan(session, request, await (file?.format === "parquet" ? scanParquet : scanDatabase)(session, request));
}

export async function readScan(session: Session, request: ReadRequest, { from, row, partial }: Scan): Promise<Table> {
  const { files, declared, source } = request;
  const found = (await session.describe(from)).map((column, index) => ({ ...column, value: `c${index}` }));
  const fields = nameFields(found, request, files[0]?.name ?? "");
  const { sql, columns } = selectTyped(byPosition(from, found.length), fields, {
    request,
    row,
    spellingOf: (column) => ({
      decimal: source.decimal,
      dateFormat: declared.get(column)?.dateFormat ?? source.dateFormat,
      timezone: session.options.timezone,
    }),
  });
  const relation = session.newName("rows");
  await session.run(`CREATE TEMP VIEW ${relation} AS ${sql}`);
  const complete = fields.filter((_, index) => !partial.includes(found[index]?.name.toLowerCase() ?? ""));
  return {
    relation,
    columns,
    rows: (await session.row<{ rows: number }>(`SELECT count(*) AS "rows" FROM ${from}`)).rows,
    files,
    isText: false,
    decimalComma: false,
    lacksHeader: false,
    malformed: NO_MALFORMED,
    schema: {
      missing: [...declared.keys()].filter((name) => !complete.some((field) => field.name === name)),
      extra: fields.filter(({ isDeclared }) => !isDeclared).map(({ name }) => name),
      retyped: fields.flatMap((field) =>
        describeRetyping(field, familyOf(field.storage), declared.get(field.name)?.looseType),
      ),
    },
    notes: [],
  };
}
