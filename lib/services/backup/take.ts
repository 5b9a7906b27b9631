import { createWriteStream, existsSync } from "node:fs";
import Database from "libsql";
import { SluiceError } from "@/lib/model/errors";
import { findKey } from "@/lib/platform/sealing";
import type { Settings } from "@/lib/platform/settings";
import { refuseNewer } from "@/lib/platform/store/migrate";
import { withPostgresql } from "@/lib/platform/store/postgresql-client";
import { lockSqlite, sqlitePath, unlockSqlite } from "@/lib/platform/store/sqlite-file";
import packageJson from "@/package.json";
import { tablesAfter } from "./catalog";
import { type Piece, writePieces } from "./file";
import { snapshotOfPostgresql } from "./postgresql-snapshot";
import { snapshotOfSqlite } from "./sqlite-snapshot";
import type { Snapshot } from "./stores";

function noStoreIn(place: string): SluiceError {
  return new SluiceError(
    "not_found",
    `There is no store in ${place}. Set SLUICE_DATA_DIR or SLUICE_DATABASE_URL as for the server.`,
  );
}

async function* piecesOf(snapshot: Snapshot): AsyncIterable<Piece | Buffer> {
  for (const table of tablesAfter(snapshot.migrations)) {
    const lastId = table.counter ? await snapshot.lastId(table) : null;
    yield { table: table.name, columns: table.columns.map(({ name }) => name), lastId };
    yield* snapshot.rows(table);
  }
}

async function write(snapshot: Snapshot, place: string, path: string): Promise<void> {
  const migration = snapshot.migrations.at(-1);
  if (!migration) throw noStoreIn(place);
  refuseNewer(snapshot.migrations);
  const header = {
    sluice: packageJson.version,
    migration,
    takenAt: new Date().toISOString(),
    secretKey: findKey() ?? null,
  };
  await writePieces(header, piecesOf(snapshot), createWriteStream(path, { flags: "wx", mode: 0o600 }));
}

/** Writes a new file at `path`, and changes nothing in the store. `copy` is a copy of the SQLite file that a server holds. */
export async function takeBackup({ dataDir, databaseUrl }: Settings, path: string, copy?: string): Promise<void> {
  if (databaseUrl)
    return withPostgresql(databaseUrl, async (client) =>
      write(await snapshotOfPostgresql(client), "that database", path),
    );
  if (!existsSync(sqlitePath(dataDir))) throw noStoreIn(dataDir);
  const connection = copy ? new Database(copy) : lockSqlite(dataDir);
  try {
    await write(snapshotOfSqlite(connection), dataDir, path);
  } finally {
    unlockSqlite(connection);
  }
}
