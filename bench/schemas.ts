import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import type { SchemaView } from "@/lib/model/views/schemas";
import { startPostgres } from "@/scripts/postgres";
import { percentile, printTable, timed } from "./measure";
import { type Server, withServer } from "./server";

const SIZES = { small: 50, large: 2000 };
const ROWS = 5000;
const CHANGED = 0.05;
const POLL_MS = 50;
const PAGE_SAMPLES = 20;

async function fill(client: pg.Client, schema: string, tables: number): Promise<void> {
  await client.query(`CREATE SCHEMA ${schema}`);
  for (let index = 0; index < tables; index++) {
    await client.query(`CREATE TABLE ${schema}.t${index} WITH (autovacuum_enabled = false) AS
      SELECT id, now() AS at, id * 1.5 AS amount, 'note' AS note FROM generate_series(1, ${ROWS}) id`);
  }
  // Half are analysed, so that the first look has both kinds.
  await client.query("SELECT pg_stat_force_next_flush()");
  for (let index = 0; index < tables; index += 2) await client.query(`ANALYZE ${schema}.t${index}`);
}

/** What a monitor without the catalog does at each look. It stores nothing. */
async function countEach(client: pg.Client, schema: string, tables: number): Promise<void> {
  await client.query("SELECT * FROM information_schema.columns WHERE table_schema = $1", [schema]);
  for (let index = 0; index < tables; index++) await client.query(`SELECT count(*) FROM ${schema}.t${index}`);
}

async function measure(
  server: Server,
  client: pg.Client,
  schema: string,
  tables: number,
): Promise<Record<string, string>[]> {
  let view = {} as SchemaView;
  async function look(name: string, path: string, body: object): Promise<Record<string, string>> {
    const ms = await timed(async () => {
      view = JSON.parse(await server.send("POST", path, body));
      while (view.looking)
        view = JSON.parse(await sleep(POLL_MS).then(() => server.send("GET", `/api/v1/schemas/${view.id}`)));
    });
    if (view.health.healthy !== tables) throw new Error(`${view.health.healthy} of ${tables} tables are healthy`);
    const bare = await timed(() => countEach(client, schema, tables));
    const pages: number[] = [];
    for (let turn = 0; turn < PAGE_SAMPLES; turn++)
      pages.push(await timed(() => server.send("GET", `/schemas/${view.id}`)));
    return {
      Tables: String(tables),
      Look: name,
      Queries: String(view.lastLook?.queries),
      Sluice: ms.toFixed(0),
      "count(*) of each": bare.toFixed(0),
      Ratio: `${(bare / ms).toFixed(1)}x`,
      "Its page, p50": percentile(pages, 0.5).toFixed(0),
      "Peak MiB": server.peakMib().toFixed(0),
    };
  }
  const first = await look("first", "/api/v1/schemas", { connection: "bench", schema });
  const again = `/api/v1/schemas/${view.id}/look`;
  const quiet = await look("nothing changed", again, {});
  for (let index = 0; index < tables * CHANGED; index++)
    await client.query(`INSERT INTO ${schema}.t${index} (id) VALUES (0)`);
  await client.query("SELECT pg_stat_force_next_flush()");
  return [first, quiet, await look(`${CHANGED * 100}% changed`, again, {})];
}

export async function benchSchemas(only = ""): Promise<void> {
  const postgres = await startPostgres();
  const client = new pg.Client(postgres.url);
  const dataDir = mkdtempSync(join(tmpdir(), "sluice-bench-"));
  try {
    await client.connect();
    const rows: Record<string, string>[] = [];
    await withServer(dataDir, async (server) => {
      await server.send("POST", "/api/v1/connections", { name: "bench", url: postgres.url });
      for (const [size, tables] of Object.entries(SIZES).filter(([name]) => name.includes(only))) {
        await fill(client, size, tables);
        rows.push(...(await measure(server, client, size, tables)));
      }
    });
    printTable(
      `A look at a PostgreSQL schema whose tables have ${ROWS} rows each, from the call to its end, in ms.`,
      rows,
    );
  } finally {
    await client.end();
    postgres.stop();
    rmSync(dataDir, { recursive: true });
  }
}
