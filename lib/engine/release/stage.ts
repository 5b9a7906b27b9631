// Quarantined rows, from the server's JSON lines into a table of text.
import type { Session } from "@/lib/engine/duckdb/session";
import { quoteText } from "@/lib/engine/sql";
import { groupBy } from "@/lib/model/collections";
import { columnKey } from "@/lib/model/contract/faults";

export interface Staged {
  /** Has `id`, `delivery`, `fingerprint`, `doubts`, and `c0`.. for the columns. */
  relation: string;
  columns: string[];
  /** Whether some row names each column. */
  isGiven: boolean[];
  /** The columns that some row's `doubts` names. */
  doubted: string[];
  rows: number;
}

/** The file holds one BatchRow a line. `wanted` are columns to have even if no row does. */
export async function stageRows(session: Session, path: string, wanted: string[]): Promise<Staged> {
  const [lines, relation] = [session.newName("lines"), session.newName("staged")];
  const rows = await session.run(`
    CREATE TEMP TABLE ${lines} AS FROM read_json(${quoteText(path)}, format = 'newline_delimited',
      columns = { id: 'BIGINT', delivery: 'VARCHAR', fingerprint: 'VARCHAR', doubts: 'VARCHAR[]', "values": 'MAP(VARCHAR, VARCHAR)' })`);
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
    `CREATE TEMP TABLE ${relation} AS SELECT ${["id", "delivery", "fingerprint", "doubts", ...values].join(", ")} FROM ${lines}`,
  );
  await session.run(`DROP TABLE ${lines}`);
  const doubted = await session.rows<{ name: string }>(`SELECT DISTINCT unnest(doubts) AS name FROM ${relation}`);
  return {
    relation,
    doubted: doubted.map(({ name }) => name),
    columns: spellings.map(([name]) => name as string),
    isGiven: spellings.map((names) => names.some((name) => present.has(name))),
    rows,
  };
}
