import { PrismaPg } from "@prisma/adapter-pg";
import type pg from "pg";
import { PrismaClient } from "@/lib/platform/generated/postgresql/client";
import { log } from "@/lib/platform/log";
import type { Store } from "./current";
import { migrate } from "./migrate";
import { configOf, MIGRATION_LOCK, SERVING_LOCK, withPostgresql } from "./postgresql-client";

export async function openPostgresql(url: string): Promise<Store["prisma"]> {
  const schema = await withPostgresql(url, async (client) => {
    await client.query("SELECT pg_advisory_lock($1)", [MIGRATION_LOCK]);
    await migrate("postgresql", {
      run: (script) => client.query(script),
      read: async (query) => (await client.query<{ name: string }>(query)).rows,
    });
    // Prisma would look in "public" while raw statements follow the search path.
    return (await client.query<{ name: string }>("SELECT current_schema() AS name")).rows[0]?.name;
  });
  const onError = (error: Error): void => log.warn({ error: error.message }, "lost a PostgreSQL connection");
  // Compiling a statement takes longer than running any of Sluice's.
  const onConnect = (pooled: pg.ClientBase): unknown =>
    pooled.query(`SET jit = off; SELECT pg_advisory_lock_shared(${SERVING_LOCK})`);
  const adapter = new PrismaPg(
    { ...configOf(url), onConnect },
    { schema, onPoolError: onError, onConnectionError: onError },
  );
  return new PrismaClient({ adapter }) as unknown as Store["prisma"];
}
