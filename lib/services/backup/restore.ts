import { SluiceError } from "@/lib/model/errors";
import { findKey, NO_SHARED_KEY, openWith, SEALED_VALUES, saveKey, sealWith } from "@/lib/platform/sealing";
import type { Settings } from "@/lib/platform/settings";
import { shippedMigrations } from "@/lib/platform/store/migrate";
import { withPostgresql } from "@/lib/platform/store/postgresql-client";
import { type Table, tablesAfter } from "./catalog";
import { damaged, readPieces } from "./file";
import { replacePostgresql } from "./postgresql-replacement";
import { withSqliteReplacement } from "./sqlite-replacement";
import type { Replacement } from "./stores";
import { type Survey, surveyBackup, takenByNewer } from "./survey";

/** What a server writes by itself, before anyone has used it. */
const OF_A_NEW_STORE = ["Migration", "Revision", "Invitation", "Lease", "Runner"];

function refuseOtherTables(path: string, survey: Survey, tables: Table[]): void {
  const expected = tables.map(({ name, columns }) => `${name} ${columns.map((column) => column.name)}`);
  const found = survey.tables.map(({ table, columns }) => `${table} ${columns}`);
  if (expected.join("\n") !== found.join("\n"))
    throw damaged(path, `its tables are not those of migration ${survey.migration}`);
}

function refuseUsed({ used }: Replacement, place: string): void {
  if (used?.every((table) => OF_A_NEW_STORE.includes(table))) return;
  throw new SluiceError("conflict", `The store in ${place} holds data. To put the backup in its place, add --replace.`);
}

/** A key that is already here stays, since other servers and workers may share it. */
function resealer(from: string | null, to: string | undefined): (lines: string) => string {
  if (from === null || to === undefined || from === to) return (lines) => lines;
  return (lines) =>
    lines.replace(SEALED_VALUES, (sealed) => {
      const text = openWith(from, sealed);
      return text === undefined ? sealed : sealWith(to, text);
    });
}

async function loadTables(store: Replacement, path: string, survey: Survey, tables: Table[]): Promise<void> {
  const reseal = resealer(survey.secretKey, findKey());
  const pieces = readPieces(path);
  async function* untilNextHeading(): AsyncIterable<string> {
    for (let { value } = await pieces.next(); typeof value === "string"; { value } = await pieces.next())
      yield reseal(value);
  }
  try {
    await pieces.next();
    for (const [index, table] of tables.entries())
      await store.load(table, survey.tables[index]?.lastId ?? null, untilNextHeading());
  } finally {
    await pieces.return(undefined);
  }
}

/** Makes the store what the backup holds, brought up to this version. If it throws, the store is as it was. */
export async function restoreBackup(settings: Settings, path: string, { replace = false } = {}): Promise<Survey> {
  const { dataDir, databaseUrl, secretKey } = settings;
  const survey = await surveyBackup(path);
  const shipped = shippedMigrations();
  const had = shipped.slice(0, shipped.indexOf(survey.migration) + 1);
  if (had.length === 0) throw takenByNewer(path, survey, `migration ${survey.migration}`);
  const tables = tablesAfter(had);
  refuseOtherTables(path, survey, tables);
  if (databaseUrl && !secretKey && survey.secrets > 0)
    throw new SluiceError("conflict", `The backup holds secrets. ${NO_SHARED_KEY}`);

  async function fill(store: Replacement): Promise<void> {
    if (!replace) refuseUsed(store, databaseUrl ? "this database" : dataDir);
    await store.begin();
    for (const name of had) await store.migrate(name);
    await loadTables(store, path, survey, tables);
    for (const name of shipped.slice(had.length)) await store.migrate(name);
    if (!databaseUrl && survey.secretKey !== null && findKey() === undefined) saveKey(survey.secretKey);
    await store.commit();
  }
  if (databaseUrl) await withPostgresql(databaseUrl, async (client) => fill(await replacePostgresql(client)));
  else await withSqliteReplacement(dataDir, fill);
  return survey;
}
