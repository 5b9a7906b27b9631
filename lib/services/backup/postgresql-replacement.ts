// One transaction drops the old tables and fills the new ones.
import { pipeline } from "node:stream/promises";
import type pg from "pg";
import { from as copyFrom } from "pg-copy-streams";
import { SluiceError } from "@/lib/model/errors";
import { MIGRATION_TABLE, migrationScript, shippedMigrations } from "@/lib/platform/store/migrate";
import { MIGRATION_LOCK, SERVING_LOCK } from "@/lib/platform/store/postgresql-client";
import { columnList, quoted, tablesAfter } from "./catalog";
import { asJsonList } from "./file";
import { NO_TIME_LIMITS, readMigrations } from "./postgresql-snapshot";
import type { Replacement } from "./stores";

const ESCAPES: Record<string, string> = { "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };

function cellOf(value: string | number | null): string | number {
  return typeof value === "string"
    ? value.replace(/[\\\n\r\t]/g, (character) => ESCAPES[character] as string)
    : (value ?? "\\N");
}

async function* asCopyText(lines: AsyncIterable<string>): AsyncIterable<string> {
  for await (const some of lines) {
    const rows: (string | number | null)[][] = JSON.parse(asJsonList(some));
    yield rows.map((row) => `${row.map(cellOf).join("\t")}\n`).join("");
  }
}

async function findOldTables(client: pg.Client): Promise<string[]> {
  const migrations = await readMigrations(client);
  const unknown = migrations.find((name) => !shippedMigrations().includes(name));
  if (unknown) {
    throw new SluiceError(
      "conflict",
      `The database was written by a newer Sluice (migration ${unknown}), whose tables this one does not know. Restore into an empty database.`,
    );
  }
  return migrations.length === 0 ? [] : ["Migration", ...tablesAfter(migrations).map(({ name }) => name)];
}

export async function replacePostgresql(client: pg.Client): Promise<Replacement> {
  await client.query(`${NO_TIME_LIMITS}; BEGIN; SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`);
  const lock = await client.query<{ isFree: boolean }>(`SELECT pg_try_advisory_xact_lock(${SERVING_LOCK}) AS "isFree"`);
  if (!lock.rows[0]?.isFree)
    throw new SluiceError("conflict", "Sluice is running on this database. Stop every server before restoring.");
  const oldTables = await findOldTables(client);
  const used: string[] = [];
  for (const name of oldTables)
    if ((await client.query(`SELECT 1 FROM ${quoted(name)} LIMIT 1`)).rowCount) used.push(name);
  return {
    used,
    async begin(): Promise<void> {
      if (oldTables.length > 0) await client.query(`DROP TABLE ${oldTables.map(quoted).join(", ")}`);
      await client.query(MIGRATION_TABLE);
    },
    migrate: async (name) => void (await client.query(migrationScript("postgresql", name))),
    async load(table, lastId, lines): Promise<void> {
      const name = quoted(table.name);
      await pipeline(
        asCopyText(lines),
        client.query(copyFrom(`COPY ${name} (${columnList(table)}) FROM STDIN (FREEZE)`)),
      );
      await client.query(`ANALYZE ${name}`);
      if (table.counter && lastId)
        await client.query("SELECT setval(pg_get_serial_sequence($1, $2), $3)", [name, table.counter, lastId]);
    },
    commit: async () => void (await client.query("COMMIT")),
  };
}
