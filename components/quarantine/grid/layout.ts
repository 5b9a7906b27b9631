import { MALFORMED_TEXT } from "@/lib/model/malformed";
import type { Rows, ShownColumn } from "@/lib/model/views/quarantine-rows";

/** A wider table shows this many at a time, so that its rows stay quick to draw. */
export const COLUMNS_SHOWN = 24;
/** The checkbox and the reasons. */
export const LEADING_COLUMNS = 2;
const FITS_ON_SCREEN = 8;

export type Fact = "State" | "Assignee" | "Origin" | "Arrived";

export interface Layout {
  columns: ShownColumn[];
  /** What follows the values. */
  facts: Fact[];
  width: number;
}

export function layOut({ items, columns }: Rows, known: ShownColumn[], showsState: boolean): Layout {
  // In a wide row the columns at fault come first, so that they show without scrolling.
  const offending = new Set(columns.length > FITS_ON_SCREEN ? items.flatMap((row) => row.offending) : []);
  const facts: Fact[] = [
    ...(showsState ? (["State"] as const) : []),
    ...(items.some(({ assignee }) => assignee) ? (["Assignee"] as const) : []),
    "Origin",
    "Arrived",
  ];
  // Otherwise they keep the queue's order, which does not change from page to page.
  const order = new Map(known.map(({ name }, index) => [name, index]));
  const rank = ({ name }: ShownColumn): number =>
    name === MALFORMED_TEXT
      ? known.length + 1
      : (order.get(name) ?? known.length) - (offending.has(name) ? known.length + 1 : 0);
  return {
    columns: columns.toSorted((a, b) => rank(a) - rank(b)),
    facts,
    width: LEADING_COLUMNS + columns.length + facts.length,
  };
}
