import { execFile } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { parseRunRecords } from "@/lib/importers/run-records";
import { formatCount } from "@/lib/model/format";
import { closeStore, openStore } from "@/lib/platform/store/open";
import { sqlitePath } from "@/lib/platform/store/sqlite-file";
import { startPostgres } from "@/scripts/postgres";
import { printTable, timed } from "./measure";
import { LAST_NIGHT, record, withStore } from "./stores";
import { CHECKS, NIGHTS, runOf } from "./workload";

const DATASETS = 500;

async function fill(dataDir: string): Promise<void> {
  await openStore({ dataDir, allowedFolders: [] });
  for (let day = LAST_NIGHT - NIGHTS + 1; day <= LAST_NIGHT; day++)
    await record(parseRunRecords(Array.from({ length: DATASETS }, (_, index) => runOf(index, day, day % 10 === 0))));
  await closeStore();
}

/** Of the children that have ended, which leaves out PostgreSQL's own. Linux only. */
function childCpuSeconds(): number {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1]?.split(" ") ?? [];
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

async function time(what: string, script: string, env: Record<string, string>): Promise<Record<string, string>> {
  const before = childCpuSeconds();
  const ms = await timed(() => promisify(execFile)("sh", ["-ec", script], { env: { ...process.env, ...env } }));
  return { What: what, Seconds: (ms / 1000).toFixed(1), "CPU seconds": (childCpuSeconds() - before).toFixed(1) };
}

/** Whole commands, beside PostgreSQL's own tools on the same database. */
export async function benchBackup(): Promise<void> {
  const postgres = await startPostgres({ fsync: true });
  await withStore("empty", async (dataDir) => {
    await fill(dataDir);
    const file = join(dataDir, "backup.sluice");
    const paths = { FILE: file, DUMP: join(dataDir, "dump"), SLUICE_URL: "" };
    const inSqlite = { ...paths, SLUICE_DATA_DIR: dataDir, SLUICE_DATABASE_URL: "" };
    const inPostgres = { ...inSqlite, SLUICE_DATABASE_URL: postgres.url };
    const [backup, restore] = ['dist/sluice.js backup "$FILE"', 'dist/sluice.js restore "$FILE" --replace'];
    const database = '--dbname="$SLUICE_DATABASE_URL"';
    const rows = [
      await time("Back up SQLite", backup, inSqlite),
      await time("Restore into SQLite", restore, inSqlite),
      await time("Restore into PostgreSQL", restore, inPostgres),
      await time("Back up PostgreSQL", backup, inPostgres),
      await time("pg_dump", `pg_dump ${database} --format=d --compress=1 --jobs=2 --file="$DUMP"`, inPostgres),
      await time(
        "pg_restore",
        `pg_restore ${database} --clean --jobs=2 "$DUMP"; psql ${database} -c ANALYZE`,
        inPostgres,
      ),
    ];
    const [store, kept] = [sqlitePath(dataDir), file].map((path) => formatCount(statSync(path).size / 2 ** 20));
    printTable(
      `Backups: ${formatCount(DATASETS * NIGHTS * CHECKS)} results, ${store} MiB stored, ${kept} MiB kept`,
      rows,
    );
  });
  postgres.stop();
}
