import { readdirSync, readFileSync } from "node:fs";
import { SluiceError } from "@/lib/model/errors";
import { installedPath } from "@/lib/platform/install";
import type { Provider } from "./current";

interface Connection {
  run(script: string): Promise<unknown>;
  read(query: string): Promise<{ name: string }[]>;
}

/** Applies the shipped SQL directly, because `prisma migrate` needs an engine that it downloads. */
export async function migrate(provider: Provider, connection: Connection): Promise<void> {
  const shipped = readdirSync(installedPath("prisma/migrations"))
    .filter((name) => /^\d{4}_\w+$/.test(name))
    .sort();
  await connection.run(`CREATE TABLE IF NOT EXISTS "Migration" (name TEXT PRIMARY KEY)`);
  const applied = (await connection.read(`SELECT name FROM "Migration"`)).map(({ name }) => name);
  const unknown = applied.find((name) => !shipped.includes(name));
  if (unknown) {
    throw new SluiceError(
      "conflict",
      `This store was written by a newer Sluice (migration ${unknown}). Upgrade to open it.`,
    );
  }
  for (const name of shipped.filter((each) => !applied.includes(each))) {
    const script = readFileSync(installedPath("prisma/migrations", name, `${provider}.sql`), "utf8");
    await connection
      .run(`BEGIN; ${script}; INSERT INTO "Migration" VALUES ('${name}'); COMMIT`)
      .catch(async (error) => {
        await connection.run("ROLLBACK").catch(() => undefined);
        throw error;
      });
  }
  await connection.run(`INSERT INTO "Revision" VALUES (1, 0, 0, 0) ON CONFLICT DO NOTHING`);
}
