// The new store is a file of its own until it is whole, so a store that no longer opens can be replaced too.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { moveIntoPlace } from "@/lib/engine/files/target";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { MIGRATION_TABLE, migrationScript } from "@/lib/platform/store/migrate";
import { lockSqlite, sqlitePath, unlockSqlite } from "@/lib/platform/store/sqlite-file";
import { columnList, quoted } from "./catalog";
import { asJsonList } from "./file";
import type { Replacement } from "./stores";

function unlessDamaged<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (/^SQLITE_(CORRUPT|NOTADB)/.test((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

function lockOld(dataDir: string): Database.Database | undefined {
  try {
    return unlessDamaged(() => lockSqlite(dataDir));
  } catch (error) {
    if (!isSluiceError(error) || error.code !== "conflict") throw error;
    throw new SluiceError("conflict", `Sluice is running on ${dataDir}. Stop it before restoring.`);
  }
}

function usedTables(old: Database.Database): string[] {
  const tables = old.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'");
  const names = (tables.all() as { name: string }[]).map(({ name }) => name);
  return names.filter((name) => old.prepare(`SELECT 1 FROM ${quoted(name)} LIMIT 1`).all().length > 0);
}

function replacementOf(
  old: Database.Database | undefined,
  draft: Database.Database,
  swap: () => Promise<void>,
): Replacement {
  return {
    used: old && unlessDamaged(() => usedTables(old)),
    async begin(): Promise<void> {
      draft.exec(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF;
        PRAGMA cache_size = -65536; ${MIGRATION_TABLE}`);
    },
    migrate: async (name) => void draft.exec(migrationScript("sqlite", name)),
    async load(table, lastId, lines): Promise<void> {
      const fields = table.columns.map((_, index) => `value->>'$[${index}]'`).join(", ");
      const insert = draft.prepare(
        `INSERT INTO ${quoted(table.name)} (${columnList(table)}) SELECT ${fields} FROM json_each(?)`,
      );
      if (lastId !== null)
        draft.prepare("INSERT INTO sqlite_sequence VALUES (?, CAST(? AS integer))").run([table.name, lastId]);
      draft.exec("BEGIN");
      for await (const some of lines) insert.run([asJsonList(some)]);
      draft.exec("COMMIT");
    },
    commit: swap,
  };
}

export async function withSqliteReplacement(
  dataDir: string,
  fill: (store: Replacement) => Promise<void>,
): Promise<void> {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const [path, draftPath] = [sqlitePath(dataDir), join(dataDir, "restoring.db")];
  const old = lockOld(dataDir);
  rmSync(draftPath, { force: true });
  writeFileSync(draftPath, "", { mode: 0o600 });
  const draft = new Database(draftPath);
  async function swap(): Promise<void> {
    // The old log must never meet the new file. Folding it in first keeps the old store whole until the rename.
    unlessDamaged(() => old?.exec("PRAGMA journal_mode = DELETE"));
    rmSync(`${path}-wal`, { force: true });
    moveIntoPlace(draftPath, path);
  }
  try {
    await fill(replacementOf(old, draft, swap));
  } finally {
    draft.close();
    rmSync(draftPath, { force: true });
    if (old) unlessDamaged(() => unlockSqlite(old));
  }
}
