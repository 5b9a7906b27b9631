import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { afterEach, beforeEach } from "vitest";
import { readSettings } from "@/lib/platform/settings";
import { closeStore, openStore } from "@/lib/platform/store/open";

export const ADMIN_TOKEN = "an-admin-token-for-the-tests-only";

/** Set by `npm run test:services`, which runs the same suite on PostgreSQL. */
const server = process.env.SLUICE_TEST_POSTGRES_URL;

async function administer(statement) {
  const client = new pg.Client(server);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

let discard;

/** Replaces the open store with an empty one. */
export async function resetStore() {
  await discard?.();
  const dataDir = mkdtempSync(join(tmpdir(), "sluice-test-"));
  const database = `test_${randomUUID().replaceAll("-", "")}`;
  if (server) await administer(`CREATE DATABASE ${database}`);
  Object.assign(process.env, {
    SLUICE_DATA_DIR: dataDir,
    SLUICE_DATABASE_URL: server ? new URL(`/${database}`, server).href : "",
    SLUICE_ADMIN_TOKEN: ADMIN_TOKEN,
    SLUICE_SECRET_KEY: server ? "a-secret-key-for-the-tests-and-nothing-else" : "",
  });
  await openStore(readSettings());
  discard = async () => {
    discard = undefined;
    await closeStore();
    if (server) await administer(`DROP DATABASE ${database} WITH (FORCE)`);
    rmSync(dataDir, { recursive: true });
  };
}

export function withEmptyStore() {
  beforeEach(resetStore);
  afterEach(() => discard?.());
}
