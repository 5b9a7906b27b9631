import { statfs } from "node:fs/promises";
import { diskIsFull } from "@/lib/model/errors";
import { readSettings } from "@/lib/platform/settings";
import { store } from "./current";
import { sql } from "./statement";
import { transact } from "./transaction";

const LEAST_BYTES = 2 ** 20;

/** Throws unless a mebibyte could be written. That a small write succeeds says nothing: it fits in space already held. */
export async function requireRoom(): Promise<void> {
  const { dataDir } = readSettings();
  const { bavail, blocks, bsize } = await statfs(dataDir);
  // Some network file systems report no size at all.
  if (blocks > 0 && bavail * bsize < LEAST_BYTES) throw diskIsFull(dataDir);
  if (!store().wasFull) return;
  // PostgreSQL does not say how much room it has.
  await transact(async (tx) => {
    await tx.execute(sql`CREATE UNLOGGED TABLE "Room" AS SELECT repeat('x', 1024) FROM generate_series(1, 1024)`);
    await tx.execute(sql`DROP TABLE "Room"`);
  });
  store().wasFull = false;
}
