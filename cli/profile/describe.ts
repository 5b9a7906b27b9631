// A profile as tables for a terminal.
import { plain, styled } from "@/cli/terminal";
import type { Reading } from "@/lib/engine/profile/alone";
import { chunksOf } from "@/lib/model/collections";
import { counted, formatList, formatRate } from "@/lib/model/format";
import {
  describeOddValues,
  formatDistinct,
  formatMiddle,
  formatRange,
  formatSegment,
  formatValue,
  leadersOf,
} from "@/lib/model/profile/format";
import { type ColumnProfile, filledIn, type Part, type Profile } from "@/lib/model/profile/schema";

const BARS = "▁▂▃▄▅▆▇█";
const MOST_BARS = 15;
const WIDEST = 32;

function clipped(text: string): string {
  const characters = [...plain(text)];
  return characters.length > WIDEST ? `${characters.slice(0, WIDEST - 1).join("")}…` : plain(text);
}

/** Neighbouring bins share a bar, to keep a line short. */
function barsOf(bins: number[] = []): string {
  const counts = chunksOf(bins, Math.ceil(bins.length / MOST_BARS) || 1).map(
    (some) => some.reduce((sum, count) => sum + count) / some.length,
  );
  const most = Math.max(...counts);
  return counts.map((count) => (count === 0 ? " " : BARS[Math.ceil((count / most) * BARS.length) - 1])).join("");
}

function describeValues(column: ColumnProfile, rows: number): string {
  const { values } = column;
  if (!values) return filledIn(column, rows) === 0 ? "" : "counts only";
  if (values.histogram) return [formatRange(column, values), formatMiddle(column, values)].filter(Boolean).join(", ");
  const { isPatterns, tallies } = leadersOf(values);
  const shares = tallies
    .slice(0, 3)
    .map(({ value, count }) => `${clipped(formatValue(column, value))} ${formatRate(count / values.basis)}`);
  return `${isPatterns && shares.length > 0 ? "like " : ""}${shares.join(", ")}${tallies.length > 3 ? ", …" : ""}`;
}

function describePart({ rows, columns }: Part): string[] {
  const cells = [
    ["column", "type", "nulls", "distinct", "histogram", "values"],
    ...columns.map((column) => [
      clipped(column.name),
      column.type,
      rows === 0 ? "–" : formatRate(column.nulls / rows),
      formatDistinct(column),
      barsOf(column.values?.histogram?.counts),
      [describeValues(column, rows), describeOddValues(column)].filter(Boolean).join("; "),
    ]),
  ];
  const widths = [0, 1, 2, 3, 4].map((index) => Math.max(...cells.map((row) => row[index]?.length ?? 0)));
  const [header = "", ...lines] = cells.map((row) =>
    row
      .map((cell, index) => cell[index === 2 || index === 3 ? "padStart" : "padEnd"](widths[index] ?? 0))
      .join("  ")
      .trimEnd(),
  );
  return [styled("dim", header), ...lines];
}

function describeSegments({ segments }: Profile): string[] {
  if (!segments) return [];
  const tables = segments.items.flatMap((segment) => [
    "",
    styled("bold", plain(`${segments.by} = ${formatSegment(segment.name)}: ${counted(segment.rows, "row")}`)),
    ...describePart(segment),
  ]);
  return segments.more > 0
    ? [...tables, "", `${counted(segments.more, "smaller segment is", "smaller segments are")} left out.`]
    : tables;
}

export function describeProfile(profile: Profile): string {
  const isEstimated = profile.columns.some(({ distinctIsEstimate, values }) => distinctIsEstimate || values?.sampled);
  const note = "≈ marks an estimate. A column of many values has its histogram and shares from a sample.";
  return [
    ...describePart(profile),
    ...describeSegments(profile),
    ...(isEstimated ? ["", styled("dim", note)] : []),
  ].join("\n");
}

export function describeReading({ profile, files, notes, malformedLines }: Reading): string {
  const read = files.length > 2 ? counted(files.length, "file") : files.join(", ");
  const remarks = [
    notes.length > 0 && `Read with ${formatList(notes, 9)}.`,
    malformedLines > 0 && `${counted(malformedLines, "malformed line is", "malformed lines are")} left out.`,
  ];
  return [
    styled("bold", plain(`${read}: ${counted(profile.rows, "row")}, ${counted(profile.columns.length, "column")}`)),
    ...remarks.flatMap((remark) => (remark ? styled("dim", plain(remark)) : [])),
    "",
    describeProfile(profile),
  ].join("\n");
}
