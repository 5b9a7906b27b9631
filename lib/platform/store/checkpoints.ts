// SQLite writes to its log, and only a checkpoint changes the store's own file.
import { db, store } from "./current";
import { literal, sql } from "./statement";

const LAST_TURN = "checkpoints";

function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const { caches } = store();
  const result = Promise.resolve(caches.get(LAST_TURN)).then(work);
  caches.set(
    LAST_TURN,
    result.catch(() => undefined),
  );
  return result;
}

async function checkpoint(): Promise<void> {
  const [outcome] = await db().query<{ busy: number }>(sql`PRAGMA wal_checkpoint(TRUNCATE)`);
  if (outcome?.busy !== 0) throw new Error("SQLite could not fold its log into the store");
}

/** SQLite zeroes what is deleted, but its log still has the old pages. PostgreSQL leaves this to its vacuum. */
export async function forgetDeleted(): Promise<void> {
  if (store().provider === "sqlite") await inTurn(checkpoint);
}

/** Until `work` ends, the file holds the store as it is now. Reads and writes go on, through the log. */
export function whileFileIsStill(work: () => Promise<void>): Promise<void> {
  return inTurn(async () => {
    const [usual] = await db().query<{ wal_autocheckpoint: number }>(sql`PRAGMA wal_autocheckpoint`);
    await db().query(sql`PRAGMA wal_autocheckpoint = 0`);
    try {
      await checkpoint();
      await work();
    } finally {
      await db().query(literal(`PRAGMA wal_autocheckpoint = ${usual?.wal_autocheckpoint}`));
    }
  });
}
