import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { SluiceError } from "@/lib/model/errors";
import { PrismaClient } from "@/lib/platform/generated/postgresql/client";
import { log } from "@/lib/platform/log";
import type { Store } from "./current";
import { migrate } from "./migrate";
import { SERVING_LOCK } from "./postgresql-client";

/** Any number will do, as long as every replica uses the same. */
const MIGRATION_LOCK = 7_584_230;

export async function openPostgresql(url: string): Promise<Store["prisma"]> {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new SluiceError(
      "invalid",
      "SLUICE_DATABASE_URL must look like postgresql://user:password@host:5432/database.",
    );
  }
  const config = { connectionString: url, connectionTimeoutMillis: 10_000 };
  // The statement that is cut off fails too, and says why.
  const client = new pg.Client(config).on("error", () => undefined);
  await client.connect().catch((error: NodeJS.ErrnoException) => {
    throw new SluiceError("unavailable", `Cannot connect to SLUICE_DATABASE_URL: ${error.message || error.code}.`);
  });
  let schema: string | undefined;
  try {
    await client.query("SELECT pg_advisory_lock($1)", [MIGRATION_LOCK]);
    await migrate("postgresql", {
      run: (script) => client.query(script),
      read: async (query) => (await client.query<{ name: string }>(query)).rows,
    });
    // Prisma would look in "public" while raw statements follow the search path.
    schema = (await client.query<{ name: string }>("SELECT current_schema() AS name")).rows[0]?.name;
  } finally {
    await client.end();
  }
  const onError = (error: Error): void => log.warn({ error: error.message }, "lost a PostgreSQL connection");
  const onConnect = (pooled: pg.ClientBase): unknown => pooled.query(`SELECT pg_advisory_lock_shared(${SERVING_LOCK})`);
  const adapter = new PrismaPg({ ...config, onConnect }, { schema, onPoolError: onError, onConnectionError: onError });
  return new PrismaClient({ adapter }) as unknown as Store["prisma"];
}
