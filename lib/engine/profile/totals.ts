// What is measured on all of a column's rows.

import { DUCKDB } from "@/lib/engine/duckdb/dialect";
import { quoteName } from "@/lib/engine/sql";
import { sumBy } from "@/lib/model/collections";
import { isIdentifierName } from "@/lib/model/profile/kept-rules";
import { expressionOf, patternOf } from "@/lib/model/profile/patterns";
import type { ColumnProfile, Tally } from "@/lib/model/profile/schema";
import { summarise } from "@/lib/model/profile/summarise";
import { isTextual, keyOf, type ProfiledColumn, textOf } from "./columns";

/** A column's values in one row of every so many. */
export interface Sample {
  tallies: Tally[];
  every: number;
}

export interface Totals {
  present: number;
  filled: number;
  misfits?: number;
  distinct?: number;
  estimate?: number;
  tallies?: Tally[] | null;
  min?: string | null;
  max?: string | null;
  sum?: string | null;
  average?: number | null;
  minLength?: number | null;
  maxLength?: number | null;
  offPattern?: number;
}

/** Up to about this many distinct values in all the parts together, each is counted on all rows. */
const MOST_COUNTED = 5000;
/** A trillion values of this many digits add up within DuckDB's 38. */
const SUMMED_DIGITS = 26;
const MEAN_PLACES = 4;

/** Each value that a sample holds once stands for about `every` that it missed. */
function mostDistinct({ tallies, every }: Sample): number {
  return tallies.length + tallies.filter(({ count }) => count === 1).length * every;
}

function scaleIn({ stored }: ProfiledColumn): number {
  return Number(/(\d+)\)$/.exec(stored.storage)?.[1] ?? 0);
}

function selectNumbers(column: ProfiledColumn): Record<string, string> {
  const { value, stored } = column;
  const average = `avg(CAST(${value} AS DOUBLE))`;
  const finiteAverage = `CASE WHEN isfinite(${average}) THEN ${average} END`;
  if (stored.family === "float") return { average: finiteAverage };
  if (!/HUGEINT|DECIMAL\((2[7-9]|3\d)/.test(stored.storage)) return { sum: DUCKDB.asText(`sum(${value})`) };
  const fits = `abs(CAST(${value} AS DOUBLE)) < 1e${SUMMED_DIGITS - scaleIn(column)}`;
  const sum = DUCKDB.asText(`sum(CASE WHEN ${fits} THEN ${value} END)`);
  return { sum: `CASE WHEN bool_and(${fits}) THEN ${sum} END`, average: finiteAverage };
}

/** The expression of a sample's one pattern. Only all the rows can show that there is no other. */
function soleExpression({ tallies }: Sample): string | undefined {
  const pattern = patternOf(tallies[0]?.value ?? "");
  const expression = expressionOf(pattern);
  return expression && tallies.every(({ value }) => patternOf(value) === pattern) ? expression : undefined;
}

function selectDistinct(column: ProfiledColumn, samples: Sample[]): Record<string, string> {
  const { name, value } = column;
  if (samples.every(({ every }) => every === 1)) return {};
  if (sumBy(samples, (sample) => mostDistinct(sample)) <= MOST_COUNTED) {
    const tally = `{value: ${textOf(column, "entry.key")}, count: entry.value}`;
    return { tallies: `list_transform(list_sort(map_entries(histogram(${keyOf(column)}))), lambda entry: ${tally})` };
  }
  // Whether an id repeats is worth an exact count, which spills to disk if it must.
  const mayBeKey = isIdentifierName(name) && samples.every(({ tallies }) => tallies.every(({ count }) => count === 1));
  return mayBeKey ? { distinct: `count(DISTINCT ${value})` } : { estimate: `approx_count_distinct(${value})` };
}

/** An aggregate that gives a column's Totals as JSON. There is a sample for each part of the rows. */
export function selectTotals(column: ProfiledColumn, samples: Sample[]): string {
  const { value, kind, stored, showsValues } = column;
  const totals: Record<string, string> = {
    present: `count(${quoteName(stored.name)})`,
    filled: `count(${value})`,
    ...selectDistinct(column, samples),
  };
  if (stored.mistyped) totals.misfits = `count(CASE WHEN ${stored.mistyped} THEN 1 END)`;
  if (showsValues) {
    if (kind === "number") Object.assign(totals, selectNumbers(column));
    if (kind === "number" || kind === "time")
      Object.assign(totals, { min: textOf(column, `min(${value})`), max: textOf(column, `max(${value})`) });
    if (isTextual(column))
      Object.assign(totals, { minLength: `min(length(${value}))`, maxLength: `max(length(${value}))` });
    const expression = kind === "text" && samples.length === 1 && soleExpression(samples[0] as Sample);
    if (expression) totals.offPattern = `count(CASE WHEN NOT ${DUCKDB.matches(value, expression)} THEN 1 END)`;
  }
  return DUCKDB.asText(`to_json({${Object.entries(totals).map(([name, sql]) => `"${name}": ${sql}`)}})`);
}

/** Rounded half away from zero, to four more places than the sum has. */
function exactMean(sum: string, count: number): string {
  const [whole = "", fraction = ""] = sum.replace("-", "").split(".");
  const places = fraction.length + MEAN_PLACES;
  const units = (BigInt(whole + fraction.padEnd(places, "0")) * 2n + BigInt(count)) / BigInt(2 * count);
  const digits = String(units).padStart(places + 1, "0");
  const mean = `${digits.slice(0, -places)}.${digits.slice(-places)}`.replace(/\.?0*$/, "");
  return sum.startsWith("-") && units > 0n ? `-${mean}` : mean;
}

function meanOf({ sum, average, filled }: Totals): string | undefined {
  if (sum) return exactMean(sum, filled);
  // The last digits depend on the order in which threads added the values.
  return typeof average === "number" ? String(Number(average.toPrecision(12))) : undefined;
}

export function toColumnProfile(column: ProfiledColumn, rows: number, totals: Totals, sample: Sample): ColumnProfile {
  const { name, type, kind, showsValues } = column;
  const { present, filled, misfits = 0, offPattern } = totals;
  const tallies = totals.tallies ?? sample.tallies;
  const sampled = !totals.tallies && sample.every > 1 && filled > 0;
  const distinct = sampled
    ? (totals.distinct ?? Math.min(filled, Math.max(tallies.length, totals.estimate ?? 0)))
    : tallies.length;
  const measured = {
    sampled,
    min: totals.min ?? undefined,
    max: totals.max ?? undefined,
    mean: meanOf(totals),
    minLength: totals.minLength ?? undefined,
    maxLength: totals.maxLength ?? undefined,
    hasOnePattern: offPattern === 0 || undefined,
  };
  return {
    name,
    type,
    kind,
    nulls: rows - present - misfits,
    misfits,
    nonFinite: present - filled,
    distinct,
    distinctIsEstimate: sampled && totals.distinct === undefined,
    values: showsValues ? summarise(column, tallies, measured) : undefined,
  };
}
