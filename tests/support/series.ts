import { DAY, dayOf } from "@/lib/model/time";

/** Monday 5 January 2026. */
export const START = Date.parse("2026-01-05T00:00:00Z");

export const at = (text) => Date.parse(`${text}Z`);
export const daysOf = (...dates) => new Set(dates.map((date) => dayOf(Date.parse(date))));
export const isWeekday = (index) => index % 7 < 5;

/** Random numbers that are the same for the same seed. */
export function chance(seed) {
  let state = Math.imul(seed, 2654435761);
  const uniform = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state + 0.5) / 2 ** 32;
  };
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const poisson = (mean) => {
    if (mean > 200) return Math.round(mean + Math.sqrt(mean) * normal());
    let count = 0;
    let time = -Math.log(uniform());
    for (; time < mean; count++) time -= Math.log(uniform());
    return count;
  };
  return { uniform, normal, poisson };
}

/** A point for each step from START, except where `rowsOn` gives null. */
export function series(steps, rowsOn, stepMs = DAY) {
  return Array.from({ length: steps }, (_, index) => ({ at: START + index * stepMs, rows: rowsOn(index) }))
    .filter(({ rows }) => rows !== null)
    .map((point) => ({ ...point, rows: Math.round(point.rows) }));
}
