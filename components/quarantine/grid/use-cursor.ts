import { type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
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

/** It starts on the first cell at fault. `g` brings the focus to it from anywhere on the page. */
export function useCursor(rows: RowView[], { columns, width }: Layout): Cursor {
  const table = useRef<HTMLTableElement>(null);
  const [wanted, setWanted] = useState<Position>();
  const atFault = columns.findIndex(({ name }) => rows[0]?.offending.includes(name));
  const at = within(wanted ?? { row: 0, column: LEADING_COLUMNS + atFault }, rows.length, width);
  // On a checkbox or an origin, the cursor leaves the columns shown as they were.
  const [lastStart, setLastStart] = useState(0);
  const value = at.column - LEADING_COLUMNS;
  const start = columns[value] ? value - (value % COLUMNS_SHOWN) : columns[lastStart] ? lastStart : 0;
  if (start !== lastStart) setLastStart(start);

  const cell = (): HTMLElement | null | undefined => table.current?.querySelector<HTMLElement>('[tabindex="0"]');
  function moveTo(position: Position): Position {
    const next = within(position, rows.length, width);
    setWanted(next);
    return next;
  }
  useEffect(() => {
    if (!wanted) return;
    cell()?.focus({ preventScroll: true });
    cell()?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [wanted]);
  useEffect(() => {
    if (wanted && document.activeElement === document.body) cell()?.focus({ preventScroll: true });
  }, [rows]);

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.key === "g" && !event.ctrlKey && !event.metaKey && !isTyping(event)) moveTo(at);
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  return { table, at, start, moveTo };
}
