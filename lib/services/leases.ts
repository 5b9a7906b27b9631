import { randomUUID } from "node:crypto";
import { IGNORE_KNOWN } from "@/lib/platform/store/bulk";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";

const LEASE_MS = 30_000;

/**
 * Does work unless a server is doing it already, and says whether it did. The signal aborts if the lease is lost. A
 * killed server's lease runs out by itself.
 */
export async function withLease(name: string, work: (lost: AbortSignal) => Promise<void>): Promise<boolean> {
  const { lease } = db().prisma;
  const holder = randomUUID();
  await lease.deleteMany({ where: { name, until: { lt: Date.now() } } });
  await db().execute(
    sql`INSERT INTO "Lease" (name, holder, "until") VALUES (${name}, ${holder}, ${Date.now() + LEASE_MS}) ${IGNORE_KNOWN}`,
  );
  const renew = async (): Promise<boolean> =>
    (await lease.updateMany({ where: { name, holder }, data: { until: Date.now() + LEASE_MS } })).count > 0;
  if (!(await renew())) return false;
  const lost = new AbortController();
  const timer = setInterval(async () => (await renew().catch(() => false)) || lost.abort(), LEASE_MS / 3);
  try {
    await work(lost.signal);
    return true;
  } finally {
    clearInterval(timer);
    await lease.deleteMany({ where: { name, holder } });
  }
}
