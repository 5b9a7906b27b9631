// Stores of a test's own, each given as the settings that lead to it.
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { setInstallRoot } from "@/lib/platform/install";
import { readSettings } from "@/lib/platform/settings";
import { db, store } from "@/lib/platform/store/current";
import { closeStore, openStore } from "@/lib/platform/store/open";
import { literal } from "@/lib/platform/store/statement";
import { ROOT, removeFolder, temporaryFolder } from "./server";
import { newDatabase } from "./workers";

/** The store that this run of the suite is for. */
export const PROVIDER = process.env.SLUICE_TEST_POSTGRES_URL ? "postgresql" : "sqlite";

const closeAny = async () => globalThis.sluiceStore && closeStore();

export function newFolder() {
  const folder = temporaryFolder();
  onTestFinished(() => removeFolder(folder));
  return folder;
}

export async function newPlace(
  provider = PROVIDER,
  key = provider === "sqlite" ? "" : "a-key-of-at-least-32-characters-long",
) {
  const database = provider === "postgresql" ? await newDatabase() : undefined;
  const place = { SLUICE_DATA_DIR: newFolder(), SLUICE_DATABASE_URL: database?.url ?? "", SLUICE_SECRET_KEY: key };
  onTestFinished(async () => {
    await closeAny();
    await database?.drop();
    vi.unstubAllEnvs();
  });
  return place;
}

/** Closes the open store, and gives this process the place's settings. */
export async function goTo(place) {
  await closeAny();
  for (const [name, value] of Object.entries(place)) vi.stubEnv(name, value);
  return readSettings();
}

export const openAt = async (place) => openStore(await goTo(place));

/** Runs `work` as a Sluice would that ships only the migrations that `isShipped`, and those that `add` writes. */
export async function asVersion({ isShipped = (_name) => true, add = (_folder) => {} }, work) {
  const root = newFolder();
  const folder = join(root, "prisma/migrations");
  cpSync(join(ROOT, "prisma/migrations"), folder, { recursive: true });
  for (const name of readdirSync(folder)) if (!isShipped(name)) rmSync(join(folder, name), { recursive: true });
  add(folder);
  setInstallRoot(root);
  return work().finally(() => setInstallRoot(ROOT));
}

/** For `asVersion`: a later version, with one more migration. */
export const withMigration = (script) => ({
  add(folder) {
    mkdirSync(join(folder, "9999_later"));
    for (const provider of ["sqlite", "postgresql"])
      writeFileSync(join(folder, "9999_later", `${provider}.sql`), script);
  },
});

/** Every row of every table of the open store, read through Prisma and listed by the store's own catalog. */
export async function allTables() {
  const catalog =
    store().provider === "sqlite"
      ? "SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'sqlite_sequence'"
      : "SELECT tablename::text AS name FROM pg_tables WHERE schemaname = current_schema()";
  const tables = {};
  for (const { name } of await db().query(literal(catalog))) {
    const rows = await (db().prisma[name[0].toLowerCase() + name.slice(1)]?.findMany() ??
      db().query(literal(`SELECT * FROM "${name}"`)));
    tables[name] = rows.map((row) => JSON.stringify(row)).sort();
  }
  return tables;
}
