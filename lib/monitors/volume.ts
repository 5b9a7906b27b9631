import { counted, formatCount, formatRate } from "@/lib/model/format";
import { DAY } from "@/lib/model/time";
import { type Calendar, requireOldestFirst, wallClock } from "./calendar";
import type { Band } from "./verdict";
import { type Finding, LEARNING, VolumeModel } from "./volume-model";

export interface VolumePoint {
  /** Any moment in the step. */
  at: number;
  rows: number;
  /** A person said that this was expected. */
  expected?: boolean;
  /** The share of a usual step's rows that this one should have. 1 unless set. */
  share?: number;
}

export interface VolumeOptions extends Calendar {
  /** A day unless set. A shorter step must divide a day. */
  stepMs?: number;
}

export interface VolumeVerdict {
  status: Finding["status"];
  because: string;
  band: Band | null;
}

/** How many steps of history the monitor reads. */
export function volumeHistorySteps(stepMs = DAY): number {
  return stepMs < DAY ? Math.ceil((56 * DAY) / stepMs) : 400;
}

function scaled({ low, expected, high }: Band, share: number): Band {
  return { low: Math.ceil(low * share), expected: expected * share, high: Math.floor(high * share) };
}

function findingsOf(points: readonly VolumePoint[], { stepMs = DAY, timezone, holidays }: VolumeOptions): Finding[] {
  // A longer step is a daily one with most days absent.
  const stepsPerDay = Math.max(1, DAY / stepMs);
  if (!(stepMs > 0 && Number.isInteger(stepsPerDay))) {
    throw new RangeError(`A step of ${stepMs} ms does not divide a day.`);
  }
  requireOldestFirst(points);
  const model = new VolumeModel(stepsPerDay, holidays);
  return points.map(({ at, rows, expected = false, share = 1 }) => {
    if (!(rows >= 0 && rows < Infinity)) throw new RangeError(`A row count must be 0 or more, but got ${rows}.`);
    const finding = model.next(Math.floor(wallClock(at, timezone) / (DAY / stepsPerDay)), rows / share, expected);
    return share === 1 || !finding.band ? finding : { ...finding, band: scaled(finding.band, share) };
  });
}

function explain({ status, band, occasion }: Finding, point: VolumePoint | undefined): string {
  if (!band || !point) return "Learning the usual row count, which takes a week and at least 7 loads.";
  const rows = counted(point.rows, "row");
  const range = `${formatCount(band.low)} to ${formatCount(band.high)}${occasion && ` ${occasion}`}`;
  const usual = `the usual ${formatCount(band.expected)}`;
  if (point.expected) return `${rows}, marked as expected; the range was ${range}.`;
  if (status === "incomplete" && point.rows > 0) {
    return `${rows}, ${formatRate(point.rows / band.expected)} of ${usual}; expected ${range}.`;
  }
  if (status === "surplus" && band.expected >= 1) {
    return `${rows}, ${(point.rows / band.expected).toFixed(1)} times ${usual}; expected ${range}.`;
  }
  if (status === "normal" && point.rows < band.low) return `${rows}, as often happens; otherwise ${range}.`;
  return `${rows}; expected ${range}.`;
}

function verdictOf(finding: Finding, point: VolumePoint | undefined): VolumeVerdict {
  return { status: finding.status, because: explain(finding, point), band: finding.band };
}

/** Wording a verdict costs more than reaching it, and of a whole history few are read. */
class WordedOnDemand implements VolumeVerdict {
  readonly status: VolumeVerdict["status"];
  readonly band: Band | null;

  constructor(
    private readonly finding: Finding,
    private readonly point: VolumePoint | undefined,
  ) {
    this.status = finding.status;
    this.band = finding.band;
  }

  get because(): string {
    return explain(this.finding, this.point);
  }
}

/** Judges the last point against those before it. Takes points oldest first, one for each step that had a load. */
export function judgeVolume(points: readonly VolumePoint[], options: VolumeOptions = {}): VolumeVerdict {
  const findings = findingsOf(points.slice(-volumeHistorySteps(options.stepMs) - 1), options);
  return verdictOf(findings.at(-1) ?? LEARNING, points.at(-1));
}

/** The verdict on every point, each from the points before it. */
export function judgeVolumes(points: readonly VolumePoint[], options: VolumeOptions = {}): VolumeVerdict[] {
  return findingsOf(points, options).map((finding, index) => new WordedOnDemand(finding, points[index]));
}
