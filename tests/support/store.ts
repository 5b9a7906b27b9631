// A worker keeps one store and empties it between tests, because opening one takes longer than most tests do.
import { randomUUID } from "node:crypto";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { beforeEach } from "vitest";
import { readSettings } from "@/lib/platform/settings";
import { setStore, store } from "@/lib/platform/store/current";
import { closeStore, openStore } from "@/lib/platform/store/open";

export const ADMIN_TOKEN = "an-admin-token-for-the-tests-only";

/** Set by `npm run test:services`, which runs the same suite on PostgreSQL. */
const server = process.env.SLUICE_TEST_POSTGRES_URL;

let kept;

async function openNewStore() {
  if (globalThis.sluiceStore) await closeStore();
  const database = `test_${randomUUID().replaceAll("-", "")}`;
  if (server) {
    const client = new pg.Client(server);
    await client.connect();
    await client.query(`CREATE DATABASE ${database}`).finally(() => client.end());
  }
  const settings = {
    SLUICE_DATA_DIR: mkdtempSync(join(tmpdir(), "sluice-test-")),
    SLUICE_DATABASE_URL: server ? new URL(`/${database}`, server).href : "",
    SLUICE_ADMIN_TOKEN: ADMIN_TOKEN,
    SLUICE_SECRET_KEY: server ? "a-secret-key-for-the-tests-and-nothing-else" : "",
  };
  Object.assign(process.env, settings);
  await openStore(readSettings());
  kept = { settings, prisma: store().prisma };
}

async function statementsThatEmpty(prisma) {
  if (!server) {
    const tables = await prisma.$queryRaw`SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'Migration'`;
    return tables.map(({ name }) => `DELETE FROM "${name}"`);
  }
  const [{ used }] = await prisma.$queryRaw`SELECT string_agg(quote_ident(relname), ',') AS used FROM pg_class
    WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND relname <> 'Migration' AND pg_relation_size(oid) > 0`;
  return [`TRUNCATE ${used} RESTART IDENTITY CASCADE`];
}

async function emptyKeptStore({ settings, prisma }) {
  Object.assign(process.env, settings);
  await store().lastWrite;
  const statements = [...(await statementsThatEmpty(prisma)), `INSERT INTO "Revision" VALUES (1, 0, 0, 0)`];
  await prisma.$transaction(statements.map((statement) => prisma.$executeRawUnsafe(statement)));
  setStore({ ...store(), caches: new Map() });
  for (const name of readdirSync(settings.SLUICE_DATA_DIR))
    if (!name.startsWith("sluice.db")) rmSync(join(settings.SLUICE_DATA_DIR, name), { recursive: true });
}

/** Leaves an empty store open. One that a test has closed or opened again is not used any more. */
export function resetStore() {
  return kept && kept.prisma === globalThis.sluiceStore?.prisma ? emptyKeptStore(kept) : openNewStore();
}

export function withEmptyStore() {
  beforeEach(resetStore);
}
