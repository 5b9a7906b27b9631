import pg from "pg";
import { SluiceError } from "@/lib/model/errors";

/** Any number will do, as long as every replica uses the same. */
export const MIGRATION_LOCK = 7_584_230;
/** Every connection of a server shares it, which is how a restore knows that one runs. */
export const SERVING_LOCK = `${MIGRATION_LOCK}, hashtext(current_schema())`;

export function configOf(url: string): pg.ClientConfig {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new SluiceError(
      "invalid",
      "SLUICE_DATABASE_URL must look like postgresql://user:password@host:5432/database.",
    );
  }
  return { connectionString: url, connectionTimeoutMillis: 10_000 };
}

/** A connection of its own. Its end gives up its locks, and rolls back what it has not committed. */
export async function withPostgresql<Result>(
  url: string,
  use: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  // The statement that is cut off fails too, and says why.
  const client = new pg.Client(configOf(url)).on("error", () => undefined);
  await client.connect().catch((error: NodeJS.ErrnoException) => {
    throw new SluiceError("unavailable", `Cannot connect to SLUICE_DATABASE_URL: ${error.message || error.code}.`);
  });
  try {
    return await use(client);
  } finally {
    await client.end();
  }
}
