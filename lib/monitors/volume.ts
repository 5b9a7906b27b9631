import { counted, formatCount } from "@/lib/model/format";
import { DAY } from "@/lib/model/time";
import { type Calendar, wallClock } from "./calendar";
import { median } from "./statistics";
import type { Band } from "./verdict";

export interface VolumePoint {
  /** Any moment in the step. */
  at: number;
  rows: number;
  /** A person said that this was expected. */
  expected?: boolean;
}

export interface VolumeOptions extends Calendar {
  /** A day unless set. */
  stepMs?: number;
}

export interface VolumeVerdict {
  status: "learning" | "normal" | "incomplete" | "surplus";
  because: string;
  band: Band | null;
}

/** How many steps of history the monitor reads. */
export function volumeHistorySteps(stepMs = DAY): number {
  return stepMs < DAY ? Math.ceil((56 * DAY) / stepMs) : 400;
}

/** Judges the last point against those before it. Takes points oldest first, one for each step that had a load. */
export function judgeVolume(points: readonly VolumePoint[], options: VolumeOptions = {}): VolumeVerdict {
  const { stepMs = DAY, timezone } = options;
  const slotOf = ({ at }: VolumePoint): number => Math.floor((wallClock(at, timezone) % (7 * DAY)) / stepMs);
  const point = points.at(-1);
  const alike = point ? points.slice(0, -1).filter((each) => slotOf(each) === slotOf(point)) : [];
  if (!point || alike.length < 2) return { status: "learning", because: "Learning the usual row count.", band: null };
  const expected = median(alike.slice(-6).map(({ rows }) => rows));
  const noise = 4 * Math.sqrt(expected + 1);
  const band = { low: Math.max(0, expected * 0.8 - noise), expected, high: expected * 1.6 + noise };
  const outside = point.rows < band.low ? "incomplete" : point.rows > band.high ? "surplus" : "normal";
  const because = `${counted(point.rows, "row")}; expected ${formatCount(band.low)} to ${formatCount(band.high)}.`;
  return { status: point.expected ? "normal" : outside, because, band };
}

/** The verdict on every point, each from the points before it. */
export function judgeVolumes(points: readonly VolumePoint[], options: VolumeOptions = {}): VolumeVerdict[] {
  return points.map((_, index) => judgeVolume(points.slice(0, index + 1), options));
}
