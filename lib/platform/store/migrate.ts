import { readdirSync, readFileSync } from "node:fs";
import { SluiceError } from "@/lib/model/errors";
import { installedPath } from "@/lib/platform/install";
import type { Provider } from "./current";

interface Connection {
  run(script: string): Promise<unknown>;
  read(query: string): Promise<{ name: string }[]>;
}

export const MIGRATION_TABLE = `CREATE TABLE IF NOT EXISTS "Migration" (name TEXT PRIMARY KEY)`;

/** Oldest first. */
export function shippedMigrations(): string[] {
  return readdirSync(installedPath("prisma/migrations"))
    .filter((name) => /^\d{4}_\w+$/.test(name))
    .sort();
}

/** Applies one migration, and notes that it did. */
export function migrationScript(provider: Provider, name: string): string {
  const script = readFileSync(installedPath("prisma/migrations", name, `${provider}.sql`), "utf8");
  return `${script}; INSERT INTO "Migration" VALUES ('${name}')`;
}

export function refuseNewer(applied: string[]): void {
  const shipped = shippedMigrations();
  const unknown = applied.find((name) => !shipped.includes(name));
  if (unknown) {
    throw new SluiceError(
      "conflict",
      `This store was written by a newer Sluice (migration ${unknown}). Upgrade to open it.`,
    );
  }
}

/** Applies the shipped SQL directly, because `prisma migrate` needs an engine that it downloads. */
export async function migrate(provider: Provider, connection: Connection): Promise<void> {
  await connection.run(MIGRATION_TABLE);
  const applied = (await connection.read(`SELECT name FROM "Migration"`)).map(({ name }) => name);
  refuseNewer(applied);
  // SQLite changes a table by dropping and remaking it, which would cascade. Inside a transaction this cannot be set.
  if (provider === "sqlite") await connection.run("PRAGMA foreign_keys = OFF");
  for (const name of shippedMigrations().filter((each) => !applied.includes(each))) {
    await connection.run(`BEGIN; ${migrationScript(provider, name)}; COMMIT`).catch(async (error) => {
      await connection.run("ROLLBACK").catch(() => undefined);
      throw error;
    });
  }
  if (provider === "sqlite") await connection.run("PRAGMA foreign_keys = ON");
  await connection.run(`INSERT INTO "Revision" VALUES (1, 0, 0, 0) ON CONFLICT DO NOTHING`);
}
