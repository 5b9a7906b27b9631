import clsx from "clsx";
import type { ReactNode } from "react";

const LONGEST_VALUE = 200;

/** Shows what would be invisible: null, empty text, line breaks, and spaces at either end. */
export function Value({ value }: { value: string | null }): ReactNode {
  if (!value) return <i className="font-sans text-muted">{value === null ? "null" : "empty"}</i>;
  const shown = value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value;
  return shown.replace(/\r\n?|\n/g, "↵").replace(/^\s+|\s+$/g, (spaces) => "␣".repeat(spaces.length));
}

/** A value within a sentence. */
export function Quoted({ value, className }: { value: string | null; className?: string }): ReactNode {
  return (
    <code
      className={clsx(
        "rounded px-1 py-0.5 font-mono text-xs whitespace-pre-wrap wrap-anywhere",
        className ?? "bg-sunken",
      )}
    >
      <Value value={value} />
    </code>
  );
}

export function Change({ before, after }: { before: string | null; after: string | null }): ReactNode {
  return (
    <>
      <Quoted value={before} /> → <Quoted value={after} className="bg-accent-soft text-accent" />
    </>
  );
}

/** Undefined if it has no such column, even one called `constructor`. */
export function ownValue(values: Record<string, string | null>, column: string): string | null | undefined {
  return Object.hasOwn(values, column) ? values[column] : undefined;
}
