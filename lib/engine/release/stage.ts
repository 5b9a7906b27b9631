// Quarantined rows, from the server's JSON lines into a table that the engine judges like any other.
import { NO_MALFORMED, OWN, type ReadRequest, type Table } from "@/lib/engine/duckdb/read/table";
import { type NamedField, nameFields, selectTyped } from "@/lib/engine/duckdb/read/typed";
import type { Session } from "@/lib/engine/duckdb/session";
import { quoteText } from "@/lib/engine/sql";
import { groupBy } from "@/lib/model/collections";
import { columnKey } from "@/lib/model/contract/faults";
import type { Source } from "@/lib/model/contract/schema";

/** A column that names each row's delivery, or is empty. */
export const DELIVERY = `${OWN}delivery`;

export interface Staged {
  /** Has `id`, `delivery`, `fingerprint`, and `c0`.. for the columns. */
  relation: string;
  columns: string[];
  rows: number;
}

/** The file holds one BatchRow a line. `wanted` are columns to have even if no row does. */
export async function stageRows(session: Session, path: string, wanted: string[]): Promise<Staged> {
  const [lines, relation] = [session.newName("lines"), session.newName("staged")];
  const rows = await session.run(`
    CREATE TEMP TABLE ${lines} AS FROM read_json(${quoteText(path)}, format = 'newline_delimited',
      columns = { id: 'BIGINT', delivery: 'VARCHAR', fingerprint: 'VARCHAR', "values": 'MAP(VARCHAR, VARCHAR)' })`);
  const shapes = await session.rows<{ names: string[] }>(
    `SELECT map_keys("values") AS names FROM ${lines} GROUP BY 1 ORDER BY min(id)`,
  );
  const present = new Set(shapes.flatMap(({ names }) => names));
  // Loads can spell one column differently, but two names in one row are two columns.
  const distinct = new Set(
    shapes.flatMap(({ names }) => [...groupBy(names, columnKey).values()].filter(({ length }) => length > 1).flat()),
  );
  const spellings = [
    ...groupBy(new Set([...wanted, ...present]), (name) =>
      distinct.has(name) ? `\0${name}` : columnKey(name),
    ).values(),
  ];
  const values = spellings.map((names, index) => {
    const cells = names.filter((name) => present.has(name)).map((name) => `"values"[${quoteText(name)}]`);
    return `coalesce(${[...cells, "NULL::VARCHAR"].join(", ")}) AS c${index}`;
  });
  await session.run(
    `CREATE TEMP TABLE ${relation} AS SELECT ${["id", "delivery", "fingerprint", ...values].join(", ")} FROM ${lines}`,
  );
  await session.run(`DROP TABLE ${lines}`);
  return { relation, columns: spellings.map(([name]) => name as string), rows };
}

/**
 * A load has already respelt every value that fitted its type, so the file's own decimal mark no longer applies.
 * Nothing is inferred either: a row's verdict must not depend on the others in its batch.
 */
export async function typeRows(
  session: Session,
  staged: Staged,
  request: ReadRequest,
  source: Source | undefined,
): Promise<Table> {
  const stored = staged.columns.map((name, index) => ({ name, value: `c${index}`, storage: "VARCHAR" }));
  const delivery: NamedField = {
    name: DELIVERY,
    value: "coalesce(delivery, '')",
    storage: "VARCHAR",
    isDeclared: true,
  };
  const fields = nameFields(stored, request, "The quarantined rows");
  const { sql, columns } = selectTyped(staged.relation, [...fields, delivery], {
    request: { ...request, source: { path: "" } },
    row: "id",
    spellingOf(column) {
      const dateFormat = request.declared.get(column)?.dateFormat ?? source?.dateFormat;
      return { dateFormat: dateFormat?.startsWith("%Y") ? undefined : dateFormat, timezone: session.options.timezone };
    },
  });
  const relation = session.newName("rows");
  await session.run(`CREATE TEMP TABLE ${relation} AS ${sql}`);
  return {
    relation,
    columns,
    rows: staged.rows,
    files: [],
    isText: true,
    decimalComma: source?.decimal === ",",
    lacksHeader: false,
    malformed: NO_MALFORMED,
    schema: { missing: [], extra: fields.filter(({ isDeclared }) => !isDeclared).map(({ name }) => name), retyped: [] },
    notes: [],
  };
}
