import { sumOf } from "@/lib/model/collections";
import { counted, formatRate } from "@/lib/model/format";
import { median } from "./statistics";
import type { Band } from "./verdict";

/** How many points before the judged one the monitor reads. */
export const DROP_RATE_HISTORY = 60;
const BASELINE = 30;
const LEAST_POINTS = 5;
/** So many jumps in a row are the new usual. */
const LASTING = 5;
/** The band's reach in standard deviations, and the least that a jump is: twice the usual, and some rows. */
const REACH = 4;
const LEAST_FACTOR = 2;
const FEW_ROWS = 3;
/** A normal deviation's median size. */
const MIDDLE_DEVIATION = 0.6745;

/** A load, or a day of loads. */
export interface DropPoint {
  received: number;
  /** Dropped and quarantined. */
  removed: number;
  /** Rows that broke each expectation, by name. Leave out those that only warn. */
  failures?: Readonly<Record<string, number>>;
  /** A person said that this was expected. */
  expected?: boolean;
}

export interface DropRateVerdict {
  status: "learning" | "normal" | "jump";
  because: string;
  /** Fractions from 0 to 1. */
  band: Band | null;
  /** The expectation behind a jump, where counts tell. */
  expectation: string | null;
}

interface Finding {
  point: DropPoint;
  status: DropRateVerdict["status"];
  usual: UsualRate | null;
  /** The rate of the jumps that a person expected, which passes too. */
  vouched?: UsualRate;
}

function rateOf({ removed, received }: DropPoint): number {
  return removed / received;
}

function pooledRate(points: readonly DropPoint[], count: (point: DropPoint) => number): number {
  let part = 0;
  let whole = 0;
  for (const point of points) {
    part += count(point);
    whole += point.received;
  }
  return whole > 0 ? part / whole : 0;
}

/** On this scale chance moves a rate by the same amount, 1 / (2 √rows), whatever the rate is. */
function angleOf(rate: number): number {
  return Math.asin(Math.sqrt(rate));
}

/** The rates that a baseline allows a batch of some size. */
class UsualRate {
  readonly expected: number;
  /** Allowed however steady the baseline is. */
  private readonly leastHigh: number;

  constructor(
    readonly baseline: readonly DropPoint[],
    private readonly received: number,
  ) {
    const expected = pooledRate(baseline, ({ removed }) => removed);
    // Twice a high rate could never be reached, so halving what is kept counts too.
    const doubled = Math.min(LEAST_FACTOR * expected, 1 - (1 - expected) / LEAST_FACTOR);
    this.expected = expected;
    this.leastHigh = Math.min(1, Math.max(doubled, expected + FEW_ROWS / received));
  }

  /** Most rates pass without the baseline's spread, which is the costly part. */
  allows(rate: number): boolean {
    return rate <= this.leastHigh || rate <= this.high();
  }

  high(): number {
    const { baseline, received } = this;
    const centre = angleOf(this.expected);
    // What batches differ by beyond chance. Small ones hide it, and one with no bad row says nothing of it.
    const excess = baseline.map((point) => {
      const deviation = point.removed === 0 ? 0 : (angleOf(rateOf(point)) - centre) / MIDDLE_DEVIATION;
      return deviation * deviation - 1 / (4 * point.received);
    });
    const baselineRows = sumOf(baseline.map((point) => point.received));
    const variance = Math.max(0, median(excess)) * (1 + 8 / baseline.length) + (1 / received + 1 / baselineRows) / 4;
    return Math.max(this.leastHigh, Math.sin(Math.min(Math.PI / 2, centre + REACH * Math.sqrt(variance))) ** 2);
  }
}

function bandOf({ usual, vouched }: Finding): Band | null {
  return usual && { low: 0, expected: usual.expected, high: Math.max(usual.high(), vouched?.high() ?? 0) };
}

/** Leaves out the jumps among the first points, which nothing could be judged against when they came. */
function withoutJumps(points: readonly DropPoint[]): DropPoint[] {
  const calm = points.toSorted((a, b) => rateOf(a) - rateOf(b)).slice(0, Math.ceil(points.length * 0.6));
  return points.filter((point) => new UsualRate(calm, point.received).allows(rateOf(point)));
}

/** A rate that has fallen for good is the new usual, or a relapse would pass. */
function sinceCure(baseline: readonly DropPoint[], usual: number): readonly DropPoint[] {
  const newest = baseline.slice(-LASTING);
  return new UsualRate(newest, sumOf(newest.map(({ received }) => received))).allows(usual) ? baseline : newest;
}

function findingsOf(points: readonly DropPoint[]): Finding[] {
  let baseline: readonly DropPoint[] = [];
  let jumps: DropPoint[] = [];
  let seen = 0;
  return points.map((point) => {
    const { received, removed, expected } = point;
    if (!(removed >= 0 && removed <= received && received < Infinity)) {
      throw new RangeError(`A load cannot remove ${removed} of ${received} rows.`);
    }
    if (received === 0) return { point, usual: null, status: seen < LEAST_POINTS ? "learning" : "normal" };
    if (seen++ < LEAST_POINTS) {
      baseline = seen < LEAST_POINTS ? [...baseline, point] : withoutJumps([...baseline, point]);
      return { point, usual: null, status: "learning" };
    }

    const usual = new UsualRate(baseline, received);
    // An expected jump may be a single one or a new level, so both pass until the next point tells which.
    const excused = jumps.filter((jump) => jump.expected);
    const vouched = excused.length > 0 ? new UsualRate(excused, received) : undefined;
    const isUsual = usual.allows(rateOf(point));
    const status = isUsual || expected || vouched?.allows(rateOf(point)) ? "normal" : "jump";
    const finding: Finding = { point, usual, vouched, status };
    if (isUsual) {
      // A batch too small to show the jump does not end it.
      const last = jumps.at(-1);
      if (last && usual.allows(rateOf(last))) return finding;
      baseline = [...baseline.slice(1 - BASELINE), point];
      if (rateOf(point) < usual.expected / LEAST_FACTOR) baseline = sinceCure(baseline, usual.expected);
      jumps = [];
    } else if (jumps.push(point) >= LASTING || (vouched && status === "normal")) {
      baseline = withoutJumps(jumps);
      jumps = [];
    }
    return finding;
  });
}

/** The expectation whose share of broken rows rose most, if it accounts for a good part of the jump. */
function causeOf(point: DropPoint, { baseline, expected }: UsualRate): { name: string; sentence: string } | undefined {
  const itemised = baseline.filter(({ failures, removed }) => failures || removed === 0);
  const [top] = Object.entries(point.failures ?? {})
    .map(([name, broken]) => {
      const before = pooledRate(
        itemised,
        ({ failures = {} }) => (Object.hasOwn(failures, name) && failures[name]) || 0,
      );
      return { name, broken, before, rise: broken / point.received - before };
    })
    .sort((a, b) => b.rise - a.rise);
  if (!top || top.rise < (rateOf(point) - expected) / 10) return undefined;
  const usually = itemised.length === 0 ? "" : `; usually ${top.before === 0 ? "none" : formatRate(top.before)}`;
  const share = formatRate(top.broken / point.received);
  return { name: top.name, sentence: ` ${counted(top.broken, "row")} (${share}) broke ${top.name}${usually}.` };
}

function verdictOf(finding: Finding | undefined): DropRateVerdict {
  if (!finding || finding.status === "learning") {
    const because = `Learning the usual drop rate, which takes ${LEAST_POINTS} loads with row counts.`;
    return { status: "learning", because, band: null, expectation: null };
  }
  const { point, status, usual } = finding;
  const band = bandOf(finding);
  if (!band) return { status, because: "No rows were received, so there is no drop rate.", band, expectation: null };
  const cause = usual && status === "jump" ? causeOf(point, usual) : undefined;
  const because = [
    `Dropped ${formatRate(rateOf(point))} of ${counted(point.received, "row")}`,
    point.expected ? ", marked as expected" : "",
    `; usually ${band.expected === 0 ? "none" : formatRate(band.expected)}, and at most ${formatRate(band.high)}.`,
    cause?.sentence ?? "",
  ].join("");
  return { status, because, band, expectation: cause?.name ?? null };
}

/** A band and a sentence cost more than a status, and of a whole history few are read. */
class WordedOnDemand implements DropRateVerdict {
  readonly status: DropRateVerdict["status"];
  private worded: DropRateVerdict | undefined;

  constructor(private readonly finding: Finding) {
    this.status = finding.status;
  }

  get band(): Band | null {
    return bandOf(this.finding);
  }

  get because(): string {
    this.worded ??= verdictOf(this.finding);
    return this.worded.because;
  }

  get expectation(): string | null {
    this.worded ??= verdictOf(this.finding);
    return this.worded.expectation;
  }
}

/** Judges the last point against those before it. Takes points oldest first. */
export function judgeDropRate(points: readonly DropPoint[]): DropRateVerdict {
  return verdictOf(findingsOf(points.slice(-DROP_RATE_HISTORY - 1)).at(-1));
}

/** The verdict on every point, each from the points before it. */
export function judgeDropRates(points: readonly DropPoint[]): DropRateVerdict[] {
  return findingsOf(points).map((finding) => new WordedOnDemand(finding));
}
