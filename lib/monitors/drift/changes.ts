// The ways in which one column can drift. Each must be both large and beyond chance.
import { sumBy } from "@/lib/model/collections";
import { counted, formatCount, formatList, formatRate } from "@/lib/model/format";
import { formatValue } from "@/lib/model/profile/format";
import { loosened } from "@/lib/model/profile/patterns";
import type { Role, Seen } from "@/lib/model/profile/role";
import { filledIn, isComplete, type Tally, type Values } from "@/lib/model/profile/schema";
import { rateOf, type Share, shiftBetween, sizeOfChange, surpriseOfShares, surpriseOfShift } from "./evidence";

export interface Change {
  /** Holds no value of the column. */
  plain: string;
  /** The same with values, for those who may see them. */
  full?: string;
}

/** A change of rate, as Cohen's h. */
const LEAST_RATE_CHANGE = 0.2;
/** The share of the values that must have moved. */
const LEAST_MOVED = 0.1;
/** The share that a value must have, or have had, to count as new or vanished. */
const LEAST_NEW = 0.001;
/** Free text always has a tail of rare patterns. */
const LEAST_NEW_PATTERN = 0.01;
const MANY_DISTINCT = 10;

const RATES = {
  nulls: "are null",
  misfits: "do not fit its type",
  nonFinite: "are NaN or infinite",
} as const;

function rateChanges(before: Seen, after: Seen, bar: number): Change[] {
  return (["nulls", "misfits", "nonFinite"] as const).flatMap((name) => {
    const [old, now] = [
      { count: before[name], of: before.rows },
      { count: after[name], of: after.rows },
    ];
    if (sizeOfChange(old, now) < LEAST_RATE_CHANGE || surpriseOfShares(old, now) < bar) return [];
    const way = rateOf(now) > rateOf(old) ? "up" : "down";
    return { plain: `${formatRate(rateOf(now))} of its rows ${RATES[name]}, ${way} from ${formatRate(rateOf(old))}.` };
  });
}

/** Needs only counts, so it also finds a default that has filled a masked column. */
function collapse(before: Seen, after: Seen): Change[] {
  const filled = filledIn(after, after.rows);
  const wasVaried = before.distinct >= Math.max(MANY_DISTINCT, filledIn(before, before.rows) / 2);
  if (!wasVaried || after.distinct !== 1 || filled < MANY_DISTINCT * 3) return [];
  const say = (what: string): string =>
    `All ${formatCount(filled)} of its values are ${what}, where it had ${counted(before.distinct, "distinct value")}.`;
  const [only] = after.values?.top ?? [];
  return [{ plain: say("the same"), full: only && say(formatValue(after, only.value)) }];
}

function shift(column: Seen, before: Values, after: Values, bar: number): Change[] {
  if (!before.percentiles || !after.percentiles) return [];
  const { up, down } = shiftBetween(column.kind, before.percentiles, after.percentiles);
  const distance = Math.max(up, down);
  if (distance < LEAST_MOVED || surpriseOfShift(distance, before.basis, after.basis) < bar) return [];
  const isOneWay = Math.min(up, down) < distance / 2;
  const moved = `At least ${formatRate(distance)} of its values moved${isOneWay ? (up > down ? " up" : " down") : ""}`;
  const at = (values: Values, percent: number): string => formatValue(column, values.percentiles?.[percent]);
  const span = (values: Values): string => `${at(values, 10)} to ${at(values, 90)}`;
  const detail =
    isOneWay && at(before, 50) !== at(after, 50)
      ? `the median went from ${at(before, 50)} to ${at(after, 50)}`
      : `the middle 80% span ${span(after)}, and spanned ${span(before)}`;
  return [{ plain: `${moved}.`, full: `${moved}: ${detail}.` }];
}

interface Listing {
  counts: Map<string, number>;
  basis: number;
  /** The most that a value which is not listed can have. */
  unlisted: number;
}

function listingOf(tallies: Tally[], values: Values, keyOf = (value: string): string => value): Listing {
  const counts = new Map<string, number>();
  for (const { value, count } of tallies) counts.set(keyOf(value), (counts.get(keyOf(value)) ?? 0) + count);
  const rest = values.basis - sumBy(tallies, ({ count }) => count);
  const rarest = Math.max(tallies.at(-1)?.count ?? 0, values.sampled ? 4 : 1);
  const unlisted = counts.size < tallies.length ? rest : Math.min(rest, rarest);
  return { counts, basis: values.basis, unlisted: isComplete(tallies, values) ? 0 : unlisted };
}

interface Move {
  value: string;
  old: Share;
  now: Share;
  gain: number;
}

/** Largest first. A value that one side does not list is given the count there that makes the least change. */
function surprisingMoves(before: Listing, after: Listing, bar: number): Move[] {
  const values = new Set([...before.counts.keys(), ...after.counts.keys()]);
  const shareIn = (own: Listing, other: Listing, value: string): Share => ({
    count: own.counts.get(value) ?? Math.min(own.unlisted, ((other.counts.get(value) ?? 0) / other.basis) * own.basis),
    of: own.basis,
  });
  return Array.from(values, (value): Move => {
    const [old, now] = [shareIn(before, after, value), shareIn(after, before, value)];
    return { value, old, now, gain: rateOf(now) - rateOf(old) };
  })
    .filter(({ old, now }) => surpriseOfShares(old, now) >= bar + Math.log(values.size))
    .sort((a, b) => Math.abs(b.gain) - Math.abs(a.gain));
}

function mixChanges(moves: Move[], noun: "value" | "pattern", leastNew: number): Change[] {
  const total = (some: Move[]): number => sumBy(some, ({ gain }) => Math.abs(gain));
  const named = (some: Move[]): string =>
    formatList(
      some.map(({ value }) => JSON.stringify(value)),
      3,
    );
  const added = moves.filter(({ old, gain }) => old.count === 0 && gain >= leastNew);
  const gone = moves.filter(({ now, gain }) => now.count === 0 && -gain >= leastNew);
  const changes: Change[] = [];
  const tell = (some: Move[], what: string): void => {
    const subject = noun === "value" ? named(some) : `The ${some.length === 1 ? "pattern" : "patterns"} ${named(some)}`;
    changes.push({ plain: `${counted(some.length, noun)} ${what}.`, full: `${subject} ${what}.` });
  };
  if (added.length > 0) tell(added, `appeared, with a share of ${formatRate(total(added))}`);
  if (gone.length > 0) tell(gone, `vanished, from a share of ${formatRate(total(gone))}`);
  const moved = Math.max(total(moves.filter(({ gain }) => gain > 0)), total(moves.filter(({ gain }) => gain < 0)));
  const largest = moves.find((move) => !added.includes(move) && !gone.includes(move));
  // What came or went must have taken its share from the others, which is no second change.
  if (largest && moved - Math.max(total(added), total(gone)) >= LEAST_MOVED) {
    const said = `Its mix of ${noun}s changed by ${formatRate(moved)}`;
    const detail = `${named([largest])} went from ${formatRate(rateOf(largest.old))} to ${formatRate(rateOf(largest.now))}`;
    changes.push({ plain: `${said}.`, full: `${said}: ${detail}.` });
  }
  return changes;
}

function valueChanges(column: Seen, before: Values, after: Values, role: Role, bar: number): Change[] {
  const tops = (): Change[] =>
    mixChanges(surprisingMoves(listingOf(before.top, before), listingOf(after.top, after), bar), "value", LEAST_NEW);
  if (role === "category") return tops();
  if (role === "measure") {
    const shifted = shift(column, before, after, bar);
    // A few numbers, such as HTTP statuses, are categories too.
    const areFew = [before, after].every(
      (values) => values.top.length <= MANY_DISTINCT && isComplete(values.top, values),
    );
    return shifted.length === 0 && areFew ? tops() : shifted;
  }
  const keyOf = role === "text" ? undefined : loosened;
  const [old, now] = [before, after].map((values) => values.patterns && listingOf(values.patterns, values, keyOf));
  const patterns = old && now ? mixChanges(surprisingMoves(old, now, bar), "pattern", LEAST_NEW_PATTERN) : [];
  return role === "text" && patterns.length === 0 ? tops() : patterns;
}

/** `bar` is the surprise that a difference must reach. */
export function changesOf(before: Seen, after: Seen, role: Role, bar: number): Change[] {
  const rates = rateChanges(before, after, bar);
  // The type of an empty column in a text file is anyone's guess.
  if (before.distinct === 0 || after.distinct === 0) return rates;
  if (before.kind !== after.kind)
    return [{ plain: `Its type changed from ${before.type} to ${after.type}.` }, ...rates];
  const collapsed = collapse(before, after);
  if (collapsed.length > 0 || !before.values || !after.values) return [...rates, ...collapsed];
  return [...rates, ...valueChanges(after, before.values, after.values, role, bar)];
}
