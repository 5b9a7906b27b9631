// An old table, and new ones with known differences.
import pg from "pg";
import type { Counts } from "../checks/entrant";

/** Of row `i`. */
const VALUES = {
  customer_id: "hashint4(i) & 65535",
  amount: "CAST((hashint4(i + 1) & 1048575) / 100.0 AS numeric(12,2))",
  currency: "(ARRAY['EUR', 'USD', 'GBP'])[1 + i % 3]",
  email: "'user' || (hashint4(i) & 1048575) || '@example.com'",
  ordered_at: "timestamptz '2026-01-01' + i * interval '3 s'",
  weight: "(hashint4(i + 2) & 1023) / CAST(8 AS float8)",
  gift: "i % 7 = 0",
};

export const COLUMNS = Object.keys(VALUES);

/** One row in so many is changed. A tenth as many are missing, and as many again are new. */
export const ONE_IN = { few: 100_000, many: 10 };
export type Differences = keyof typeof ONE_IN;

export function expectedCounts(rows: number, differences: Differences): Counts {
  const every = ONE_IN[differences];
  const moved = Math.ceil((rows - 1) / (10 * every));
  return { onlyA: moved, onlyB: moved, changed: Math.ceil(rows / every) };
}

export async function execute(url: string, ...statements: string[]): Promise<pg.QueryResultRow[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    let rows: pg.QueryResultRow[] = [];
    for (const statement of statements) ({ rows } = await client.query(statement));
    return rows;
  } finally {
    await client.end();
  }
}

export function tableName(rows: number, differences?: Differences): string {
  return `${differences ?? "old"}_${rows}`;
}

/** With a primary key and statistics, as both tools like it. It is made once. */
export async function makeTable(url: string, rows: number, differences?: Differences): Promise<void> {
  const name = tableName(rows, differences);
  if ((await execute(url, `SELECT to_regclass('${name}') AS found`))[0]?.found) return;
  const every = differences && ONE_IN[differences];
  const changes = every && { amount: `CAST(${VALUES.amount} + CAST(i % ${every} = 1 AS integer) AS numeric(12,2))` };
  const values = Object.entries({ ...VALUES, ...changes }).map(([column, value]) => `${value} AS ${column}`);
  const id = every ? `CASE WHEN i % ${10 * every} = 2 THEN i + ${rows} ELSE i END` : "i";
  await execute(
    url,
    `CREATE UNLOGGED TABLE ${name} AS SELECT CAST(${id} AS bigint) AS id, ${values.join(", ")} FROM (SELECT generate_series(1, ${rows}) AS i) numbers`,
    `ALTER TABLE ${name} ADD PRIMARY KEY (id)`,
    `VACUUM ANALYZE ${name}`,
  );
}
