// Profiles of columns given as lists, made by the code that summarises real ones.
import { compareText } from "@/lib/model/collections";
import { summarise, talliesOf } from "@/lib/model/profile/summarise";

/** The same numbers from 0 to 1 for the same seed. */
export function randomFrom(seed) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function columnOf(name, cells) {
  const present = cells.filter((cell) => cell !== null);
  const [first] = present;
  const kind = first instanceof Date ? "time" : typeof first === "number" ? "number" : "text";
  const type = { time: "timestamp", text: "text", number: present.every(Number.isInteger) ? "bigint" : "double" }[kind];
  const sorted = present.sort(kind === "text" ? compareText : (a, b) => a - b);
  const tallies = talliesOf(sorted.map((cell) => (kind === "time" ? cell.toISOString() : String(cell))));
  const counts = { nulls: cells.length - present.length, misfits: 0, nonFinite: 0, distinct: tallies.length };
  const values = summarise({ kind, type }, tallies, { sampled: false });
  return { name, type, kind, ...counts, distinctIsEstimate: false, values };
}

/** `columns` maps each name to its numbers, dates or texts. */
export function profileOf(columns, segmentBy = undefined) {
  const entries = Object.entries(columns);
  const whole = { rows: entries[0][1].length, columns: entries.map(([name, cells]) => columnOf(name, cells)) };
  if (!segmentBy) return whole;
  const { [segmentBy]: by, ...others } = columns;
  const only = (name) =>
    Object.entries(others).map(([key, cells]) => [key, cells.filter((_, row) => by[row] === name)]);
  const items = [...new Set(by)].map((name) => ({ name, ...profileOf(Object.fromEntries(only(name))) }));
  return { ...whole, segments: { by: segmentBy, items, more: 0 } };
}
