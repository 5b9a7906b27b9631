import { counted, formatDuration, formatRate } from "@/lib/model/format";
import { MINUTE } from "@/lib/model/time";

/** A length of time that may be well under a minute: "5 seconds", "15 minutes". */
export function formatSpan(ms: number): string {
  return ms < 2 * MINUTE && ms !== MINUTE ? counted(Math.round(ms / 1000), "second") : formatDuration(ms);
}

const UNITS: [limit: number, size: number, name: string][] = [
  [1000, 1, "ms"],
  [120_000, 1000, "s"],
  [7_200_000, 60_000, "min"],
  [172_800_000, 3_600_000, "h"],
];

function unitFor(ms: number): [limit: number, size: number, name: string] {
  return UNITS.find(([limit]) => ms < limit) ?? [Infinity, 86_400_000, "d"];
}

export function delayUnitOf(ms: number): number {
  return unitFor(ms)[1];
}

/** "120 ms", "4.2 s", "3 d". */
export function formatDelay(ms: number | null): string {
  if (ms === null) return "–";
  const [, size, name] = unitFor(ms);
  return `${Number((ms / size).toFixed(ms / size < 10 && size > 1 ? 1 : 0))}\u00a0${name}`;
}

export function describeEstimate(sample: number): string {
  return `Estimated from a ${formatRate(sample)} sample`;
}
