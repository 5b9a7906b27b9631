import type { Shape } from "./tables";

export interface Case extends Shape {
  format: "csv" | "parquet";
  work: "count" | "write";
}

export const SMALL = 10_000;
const WIDE = 500_000;
const LARGE = 10_000_000;
const HUGE = 100_000_000;

export const COMPARED: Case[] = [
  { rows: SMALL, width: "narrow", format: "csv", key: "integer", work: "count" },
  { rows: SMALL, width: "narrow", format: "parquet", key: "text", work: "count" },
  { rows: SMALL, width: "narrow", format: "csv", key: "text", work: "write" },
  { rows: SMALL, width: "200 columns", format: "parquet", key: "integer", work: "write" },
  { rows: WIDE, width: "200 columns", format: "csv", key: "integer", work: "count" },
  { rows: WIDE, width: "200 columns", format: "parquet", key: "integer", work: "count" },
  { rows: LARGE, width: "narrow", format: "parquet", key: "integer", work: "count" },
  { rows: LARGE, width: "narrow", format: "parquet", key: "sparse", work: "count" },
  { rows: LARGE, width: "narrow", format: "parquet", key: "text", work: "count" },
  { rows: LARGE, width: "narrow", format: "csv", key: "integer", work: "count" },
  { rows: LARGE, width: "narrow", format: "parquet", key: "integer", work: "write" },
  { rows: LARGE, width: "narrow", format: "csv", key: "text", work: "write" },
];

/** For the limit on memory. Text keys are the ones that cannot all be held. */
export const SLUICE_ALONE: Case[] = [
  { rows: HUGE, width: "narrow", format: "parquet", key: "text", work: "write" },
  { rows: HUGE, width: "narrow", format: "csv", key: "integer", work: "write" },
];

export function nameOf({ rows, width, format, key, work }: Case): string {
  const size = new Intl.NumberFormat("en", { notation: "compact" }).format(rows);
  return `${size} ${width} ${format} ${key} ${work}`;
}

/** The cases whose names hold all the words, as they are named before scaling. */
export function choose(cases: Case[], words: string, scale: number): Case[] {
  const wanted = words.toLowerCase().match(/[^\s,]+/g) ?? [];
  return cases
    .filter((one) => wanted.every((word) => nameOf(one).toLowerCase().split(" ").includes(word)))
    .map((one) => ({ ...one, rows: Math.max(SMALL, Math.round(one.rows * scale)) }));
}
