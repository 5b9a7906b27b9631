// A Bloom filter of a block's cells and origins, so that a search for a rare value reads almost no other block.
import type { Row } from "./block";
import { fileOf, valueIn } from "./row";

const BITS_PER_ENTRY = 14;
const MOST_BYTES = 8192;
const MOST_PROBES = 8;

/** FNV-1a. */
function hashOf(text: string, seed: number): number {
  let hash = seed;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 16777619);
  return hash;
}

function cellMark(columnSeed: number, value: string | null): number {
  return value === null ? ~columnSeed : hashOf(value, columnSeed);
}

function seedOf(column: string): number {
  return hashOf(`${column}\0`, 2166136261);
}

export function markOfCell(column: string, value: string | null): number {
  return cellMark(seedOf(column), value);
}

export function markOfOrigin(origin: string): number {
  return hashOf(origin, 1);
}

function bitOf(mark: number, probe: number, bits: number): number {
  const mixed = Math.imul(mark ^ (mark >>> 15) ^ Math.imul(probe, 0x9e3779b9), 0x85ebca6b);
  return (Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 8) % bits;
}

/** The first byte is the number of probes. */
export function sieveOf(rows: Row[]): Uint8Array {
  const marks = new Set<number>();
  const seeds = new Map<string, number>();
  // Thirty bits are a small integer to V8, which a Set holds without allocating.
  const add = (mark: number): unknown => marks.add(mark >>> 2);
  for (const { values, original } of rows) {
    for (const column in values) {
      if (!seeds.has(column)) seeds.set(column, seedOf(column));
      add(cellMark(seeds.get(column) as number, valueIn(values, column)));
    }
    if (original.origin) for (const origin of [original.origin, fileOf(original.origin)]) add(markOfOrigin(origin));
  }
  const bits = 8 * Math.min(MOST_BYTES, Math.ceil((marks.size * BITS_PER_ENTRY) / 8) + 1);
  const probes = Math.max(1, Math.min(MOST_PROBES, Math.round((bits / (marks.size || 1)) * Math.LN2)));
  const sieve = new Uint8Array(1 + bits / 8);
  sieve[0] = probes;
  for (const mark of marks) {
    for (let probe = 0; probe < probes; probe++) {
      const bit = bitOf(mark, probe, bits);
      sieve[1 + (bit >>> 3)] = (sieve[1 + (bit >>> 3)] ?? 0) | (1 << (bit & 7));
    }
  }
  return sieve;
}

export function mayHold(sieve: Uint8Array, mark: number): boolean {
  for (let probe = 0; probe < (sieve[0] ?? 0); probe++) {
    const bit = bitOf(mark >>> 2, probe, 8 * (sieve.length - 1));
    if (((sieve[1 + (bit >>> 3)] ?? 0) & (1 << (bit & 7))) === 0) return false;
  }
  return true;
}
