import { formatList } from "@/lib/model/format";

export type Column = [name: string, type: string];

export interface ColumnChange {
  column: string;
  /** Null for a column that was added. */
  from: string | null;
  /** Null for one that was dropped. */
  to: string | null;
}

const NAMED = 5;
const LONGEST_TYPE = 80;

/** The order of columns is no change. */
export function compareColumns(before: Column[], after: Column[]): ColumnChange[] {
  const [was, is] = [new Map(before), new Map(after)];
  return [...new Set([...was.keys(), ...is.keys()])]
    .map((column) => ({ column, from: was.get(column) ?? null, to: is.get(column) ?? null }))
    .filter(({ from, to }) => from !== to);
}

/** A new column breaks no reader. */
export function isBreaking({ from }: ColumnChange): boolean {
  return from !== null;
}

function shorten(type: string): string {
  return type.length > LONGEST_TYPE ? `${type.slice(0, LONGEST_TYPE)}…` : type;
}

function describeChange({ column, from, to }: ColumnChange): string {
  if (from === null) return `${column} was added`;
  return to === null ? `${column} was dropped` : `${column} went from ${shorten(from)} to ${shorten(to)}`;
}

export function describeChanges(changes: ColumnChange[]): string {
  return formatList(changes.map(describeChange), NAMED);
}
