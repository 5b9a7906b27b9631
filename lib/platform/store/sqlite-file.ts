import { join } from "node:path";
import Database from "libsql";
import { SluiceError } from "@/lib/model/errors";
import { storeOutageOf } from "@/lib/platform/outage";

export function sqlitePath(dataDir: string): string {
  return join(dataDir, "sluice.db");
}

export function lockSqlite(dataDir: string): Database.Database {
  const connection = new Database(sqlitePath(dataDir), { timeout: 1000 });
  try {
    // The exclusive lock is the operating system's, so it keeps a second server out and dies with this one.
    connection.exec(`
      PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
      PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON; PRAGMA cache_size = -24576; PRAGMA wal_autocheckpoint = 8000;
      BEGIN IMMEDIATE; COMMIT`);
  } catch (error) {
    if (!(error instanceof Database.SqliteError) || !error.code.startsWith("SQLITE_BUSY")) throw error;
    throw new SluiceError(
      "conflict",
      `Another Sluice is using ${dataDir}. Stop it, or set SLUICE_DATA_DIR to another folder.`,
    );
  }
  return connection;
}

export function unlockSqlite(connection: Database.Database): void {
  // Prepared statements keep the file open until they are collected, so the lock is given up by hand.
  try {
    connection.exec("PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; SELECT 1 FROM sqlite_schema LIMIT 1");
  } catch (error) {
    // With no room to fold the log into the file, the next start does that.
    if (!storeOutageOf(error)) throw error;
  }
  connection.close();
}
