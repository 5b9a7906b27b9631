import type { Dialect } from "@/lib/engine/plan";

/** What pushing a whole contract down needs, beyond its row rules. */
export interface WarehouseDialect extends Dialect {
  types: Record<"text" | "double" | "timestamp", string>;
  /** Matches the types of time that hold a zone. */
  zoned: RegExp;
  /** Matches the other types whose values are words, as text is: UUIDs and enums. */
  wordy?: RegExp;
  /** Whether a sum of 64-bit integers has only 64 bits. */
  sumsOverflow?: boolean;
  /** An aggregate in which NaN is the greatest value, where `max` passes over it. */
  maxWithNaN?(value: string): string;
  /** Stands for a value of any type, and can be put in order. */
  orderable(value: string): string;
  /** Matches a text, a quoted name or a comment, in which a bracket is no bracket. */
  quoted: RegExp;
  /** Replaces every match. `replacement` names groups as $1. */
  replace(text: string, pattern: string, replacement: string): string;
  /** From `2026-03-16 08:00:00`, with an offset straight after it or a zone's name after a space. */
  asInstant(text: string): string;
  /** The date that a time with a zone has in `zone`, whatever the session's is. */
  dayIn(instant: string, zone: string): string;
  /** When a date begins in `zone`. */
  midnightIn(day: string, zone: string): string;
  /** Whole milliseconds since 1970, of a date or a time. */
  epochMs(time: string): string;
  /** An aggregate that changes with any value of any row, and not with their order. */
  checksum(values: string[]): string;
  /** A SELECT as a relation whose values are worked out once, and only for its own rows. */
  fenced(select: string): string;
  /** Follows AS in a WITH, where the engine would otherwise store the rows. */
  inlined: string;
  /** A SELECT of how many rows repeat `k0`, an integer, where the engine has a quicker way than grouping by it. */
  countRepeatedIntegers?(keyed: string): string;
  /** Lets this session group and join in memory, where the engine's default is small. */
  makeRoom?: string;
  /** A SELECT of the name and a column of each unique index that holds for all of a table. */
  selectUniqueIndexes?(table: string): string;
}
