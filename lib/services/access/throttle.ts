import { SluiceError } from "@/lib/model/errors";
import { formatDuration } from "@/lib/model/format";
import { MINUTE } from "@/lib/model/time";
import { store } from "@/lib/platform/store/current";

const WINDOW = 15 * MINUTE;
/** The tight limit is on the pair, so that one stranger cannot lock a user out. */
const MOST_GUESSES = { pair: 10, address: 100, account: 100 };

type Tallies = Map<string, { guesses: number; until: number }>;

function liveTallies(now: number): Tallies {
  const { caches } = store();
  const tallies = (caches.get("password guesses") as Tallies | undefined) ?? (new Map() as Tallies);
  caches.set("password guesses", tallies);
  // Windows are equally long, so they end in the order they began.
  for (const [key, { until }] of tallies) {
    if (until > now) break;
    tallies.delete(key);
  }
  return tallies;
}

/** Runs a password check, unless too many have failed. A guess counts from its start, so parallel ones gain nothing. */
export async function throttled(email: string, address: string, check: () => Promise<boolean>): Promise<boolean> {
  const now = Date.now();
  const tallies = liveTallies(now);
  const limits = [
    { key: `pair ${email} ${address}`, most: MOST_GUESSES.pair },
    { key: `address ${address}`, most: MOST_GUESSES.address },
    { key: `account ${email}`, most: MOST_GUESSES.account },
  ].map((limit) => ({ ...limit, tally: tallies.get(limit.key) ?? { guesses: 0, until: now + WINDOW } }));
  const reached = limits.find(({ tally, most }) => tally.guesses >= most);
  if (reached) {
    const wait = formatDuration(Math.ceil((reached.tally.until - now) / MINUTE) * MINUTE);
    throw new SluiceError("rate_limited", `Too many wrong passwords. Try again in ${wait}.`);
  }
  for (const { key, tally } of limits) {
    tally.guesses++;
    tallies.set(key, tally);
  }
  const passed = await check();
  if (passed) for (const { tally } of limits) tally.guesses--;
  return passed;
}
