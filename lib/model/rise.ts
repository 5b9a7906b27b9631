import { counted, formatCount, formatDate, formatRate } from "./format";
import { DAY } from "./time";
import type { Action } from "./vocabulary";

/** How many earlier days say what is usual. */
export const EARLIER_DAYS = 60;
/** One rule can rise far while the others hold the total near its usual, so the total is asked for less. */
const TOTAL_FACTOR = 1.2;
const RULE_FACTOR = 2;

/** A day with row counts. */
export interface CountedDay {
  day: number;
  received: number;
  removed: number;
  /** Rows that broke each rule, by its id. */
  failures: Record<number, number>;
}

export interface Rule {
  id: number;
  name: string;
  action: Action | null;
}

export interface Rise {
  expectation: string;
  /** The newest day of the rise, and its first. */
  day: number;
  since: number;
  share: number;
  usualShare: number;
  because: string;
}

type Count = (day: CountedDay) => number;

/** The share on the middle day, so that a bad week does not become the usual. */
function usualShare(days: CountedDay[], count: Count): number {
  const shares = days.map((day) => count(day) / day.received).sort((a, b) => a - b);
  return shares[Math.floor((shares.length - 1) / 2)] ?? 0;
}

/** Well above the usual, and by more than three times what chance moves a count of that size. */
function standsOut(day: CountedDay, count: Count, usual: number, factor: number): boolean {
  const expected = usual * day.received;
  return count(day) >= factor * expected && count(day) - expected > 3 * Math.sqrt(Math.max(1, expected));
}

function riseOn(day: CountedDay, earlier: CountedDay[], rules: Rule[]): Rise | undefined {
  const removed: Count = (each) => each.removed;
  if (!standsOut(day, removed, usualShare(earlier, removed), TOTAL_FACTOR)) return undefined;
  const [top] = rules
    // A rule whose action is unknown, and that more rows broke than were removed, can only have warned.
    .filter(({ id, action }) => action !== "warn" && day.failures[id] && (action || day.failures[id] <= day.removed))
    .map(({ id, name }) => {
      const count: Count = (each) => each.failures[id] ?? 0;
      return { name, count, share: count(day) / day.received, usual: usualShare(earlier, count) };
    })
    .filter(({ count, usual }) => standsOut(day, count, usual, RULE_FACTOR))
    .sort((a, b) => b.share - b.usual - (a.share - a.usual));
  if (!top) return undefined;

  const { name, count, share, usual } = top;
  const lastCalm = earlier.findLastIndex((each) => !standsOut(each, count, usual, RULE_FACTOR));
  const since = (earlier[lastCalm + 1] ?? day).day;
  const because = [
    `${name} broke ${formatCount(count(day))} of ${counted(day.received, "row")} (${formatRate(share)})`,
    ` on ${formatDate(day.day * DAY)}; usually ${usual === 0 ? "none" : formatRate(usual)}.`,
    since < day.day ? ` The rise began on ${formatDate(since * DAY)}.` : "",
  ].join("");
  return { expectation: name, day: day.day, since, share, usualShare: usual, because };
}

/**
 * The newest rise in the drop rate on or after day `first`, and the rule whose share of broken rows rose most
 * against its own earlier days. A warn rule removes nothing, so it is never the cause. Takes days oldest first.
 */
export function findRise(days: CountedDay[], rules: Rule[], first: number): Rise | null {
  for (let index = days.length - 1; index > 0; index--) {
    const day = days[index] as CountedDay;
    if (day.day < first) break;
    const rise = riseOn(day, days.slice(Math.max(0, index - EARLIER_DAYS), index), rules);
    if (rise) return rise;
  }
  return null;
}
