import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { RowView } from "@/lib/model/views/quarantine-rows";
import { type Position, within } from "./keys";
import { COLUMNS_SHOWN, type Layout, LEADING_COLUMNS } from "./layout";

interface Cursor {
  table: RefObject<HTMLTableElement | null>;
  at: Position;
  /** The first of the columns shown, which follows the cursor. */
  start: number;
  /** Moves the focus too, and gives where it ended up. */
  moveTo(position: Position): Position;
}

function isTyping({ target }: KeyboardEvent): boolean {
  return (target as Element).closest("input, textarea, select, dialog") !== null;
}

/** It starts on the first cell at fault, and on each new `page` in the first row. `g` brings the focus to it from anywhere on the page. */
export function useCursor(rows: RowView[], { columns, width }: Layout, page: string): Cursor {
  const table = useRef<HTMLTableElement>(null);
  const [wanted, setWanted] = useState<Position & { page: string }>();
  const atFault = columns.findIndex(({ name }) => rows[0]?.offending.includes(name));
  const column = wanted?.column ?? LEADING_COLUMNS + atFault;
  const at = within({ row: wanted?.page === page ? wanted.row : 0, column }, rows.length, width);
  // On a checkbox or an origin, the cursor leaves the columns shown as they were.
  const [lastStart, setLastStart] = useState(0);
  const value = at.column - LEADING_COLUMNS;
  const start = columns[value] ? value - (value % COLUMNS_SHOWN) : columns[lastStart] ? lastStart : 0;
  if (start !== lastStart) setLastStart(start);

  const cell = (): HTMLElement | null | undefined => table.current?.querySelector<HTMLElement>('[tabindex="0"]');
  function moveTo(position: Position): Position {
    const next = within(position, rows.length, width);
    setWanted({ ...next, page });
    return next;
  }
  useEffect(() => {
    if (!wanted) return;
    cell()?.focus({ preventScroll: true });
    cell()?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [wanted]);
  useLayoutEffect(() => {
    // New rows can take the focused cell away. It comes back before the next key is pressed.
    const focused = document.activeElement;
    if (wanted && (focused === document.body || table.current?.contains(focused)))
      cell()?.focus({ preventScroll: true });
  }, [rows, page]);
  useEffect(() => void table.current?.parentElement?.scrollTo({ top: 0 }), [page]);

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== "g" || event.ctrlKey || event.metaKey || isTyping(event)) return;
    table.current?.closest("section")?.scrollIntoView();
    moveTo(at);
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  return { table, at, start, moveTo };
}
