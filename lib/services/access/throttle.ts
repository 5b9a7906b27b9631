import { SluiceError } from "@/lib/model/errors";
import { formatDuration } from "@/lib/model/format";
import { MINUTE } from "@/lib/model/time";
import { hashSecret } from "@/lib/platform/secrets";
import { type Db, db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";

const WINDOW = 15 * MINUTE;
/** The tight limit is on the pair, so that one stranger cannot lock a user out. */
const MOST_GUESSES = { pair: 10, address: 100, account: 100 };

interface Limit {
  key: string;
  most: number;
}

async function refuseWhenReached({ prisma }: Db, limits: Limit[], now: number): Promise<void> {
  const reached = await prisma.guessTally.findFirst({
    where: { until: { gt: now }, OR: limits.map(({ key, most }) => ({ key, guesses: { gte: most } })) },
    orderBy: { until: "desc" },
  });
  if (!reached) return;
  const wait = formatDuration(Math.ceil((reached.until - now) / MINUTE) * MINUTE);
  const refusal = new SluiceError("rate_limited", `Too many wrong passwords. Try again in ${wait}.`);
  throw Object.assign(refusal, { retryAfterSeconds: Math.ceil((reached.until - now) / 1000) });
}

/** Runs a password check, unless too many have failed. A guess counts from its start, so parallel ones gain nothing. */
export async function throttled(email: string, address: string, check: () => Promise<boolean>): Promise<boolean> {
  const limits = [
    { key: hashSecret(`pair ${email} ${address}`), most: MOST_GUESSES.pair },
    { key: hashSecret(`address ${address}`), most: MOST_GUESSES.address },
    { key: hashSecret(`account ${email}`), most: MOST_GUESSES.account },
  ];
  // Outside the transaction too, so that someone who is shut out cannot keep the store's one writer busy.
  await refuseWhenReached(db(), limits, Date.now());
  await transact(async (tx) => {
    await refuseWhenReached(tx, limits, tx.now);
    await tx.prisma.guessTally.deleteMany({ where: { until: { lte: tx.now } } });
    for (const { key } of limits) {
      const create = { key, guesses: 1, until: tx.now + WINDOW };
      await tx.prisma.guessTally.upsert({ where: { key }, create, update: { guesses: { increment: 1 } } });
    }
  });
  if (!(await check())) return false;
  const where = { key: { in: limits.map(({ key }) => key) }, guesses: { gt: 0 } };
  await transact(({ prisma }) => prisma.guessTally.updateMany({ where, data: { guesses: { decrement: 1 } } }));
  return true;
}
