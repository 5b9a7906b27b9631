import { type KeyboardEvent, type MouseEvent, type ReactNode, useMemo, useRef, useState } from "react";
import { type Cell, isOffered, ROW_TASKS, type RowTask, useDesk } from "@/components/quarantine/review/desk";
import { ALL_ROWS, isSelected, NO_ROWS, type Selection, withRows } from "@/components/quarantine/review/selection";
import { TASK_BUTTONS } from "@/components/quarantine/review/toolbar";
import { ownValue } from "@/components/quarantine/value";
import { MALFORMED_TEXT } from "@/lib/model/malformed";
import type { Rows } from "@/lib/model/views/quarantine-rows";
import { CellEditor, type Editing } from "./cell-editor";
import { ColumnWindow } from "./column-window";
import { GridHeading, GridRow } from "./grid-row";
import { moved, type Position } from "./keys";
import { LEADING_COLUMNS, layOut } from "./layout";
import { useCursor } from "./use-cursor";
import "./grid.css";

interface GridProps {
  rows: Rows;
  /** Changes with the filter and the cursor. */
  page: string;
  showsState: boolean;
  selection: Selection;
  onSelect(selection: Selection): void;
  onOpen(id: number): void;
  /** `id` and `cell` are the cursor's. */
  onTask(task: RowTask, id: number, cell?: Cell): void;
  onNextPage(): void;
}

function positionOf({ target }: MouseEvent): Position | undefined {
  const cell = (target as Element).closest("td, th");
  return cell
    ? { row: Number(cell.parentElement?.dataset.row), column: Number(cell.getAttribute("aria-colindex")) - 1 }
    : undefined;
}

export function Grid(props: GridProps): ReactNode {
  const { rows, page, showsState, selection, onSelect, onOpen, onTask, onNextPage } = props;
  const { queue, begin, narrow } = useDesk();
  const { items } = rows;
  const layout = useMemo(() => layOut(rows, queue.columns, showsState), [rows, queue.columns, showsState]);
  const { table, at, start, moveTo } = useCursor(items, layout, page);
  const [editing, setEditing] = useState<Editing>();
  // Where Shift began, and what was selected then, so that going back shrinks the range.
  const anchor = useRef<{ row: number; before: Selection; after: Selection }>(undefined);
  const pageSelected = items.every(({ id }) => isSelected(selection, id));

  function toggle(index: number): void {
    const row = items[index];
    onSelect(
      row ? withRows(selection, [row], !isSelected(selection, row.id)) : withRows(selection, items, !pageSelected),
    );
  }

  function move(position: Position, extending: boolean): void {
    const { row } = moveTo(position);
    if (!extending) {
      anchor.current = undefined;
      return;
    }
    const from = anchor.current?.after === selection ? anchor.current : { row: at.row, before: selection };
    const range = items.slice(Math.max(0, Math.min(from.row, row)), Math.max(from.row, row) + 1);
    anchor.current = { ...from, after: withRows(from.before, range, true) };
    onSelect(anchor.current.after);
  }

  function enter(position: Position, element: Element): void {
    const row = items[position.row];
    const column = layout.columns[position.column - LEADING_COLUMNS];
    if (position.column === 0) toggle(position.row);
    else if (!row) column && begin({ kind: "mask", column });
    else if (
      column &&
      row.state === "pending" &&
      !row.malformed &&
      column.name !== MALFORMED_TEXT &&
      isOffered("repair", queue)
    ) {
      setEditing({ row, column, asOf: rows.asOf, beside: element.getBoundingClientRect() });
    } else onOpen(row.id);
  }

  /** What a key does, if it is one of the grid's. */
  function commandOf(event: KeyboardEvent): (() => void) | undefined {
    const { key, shiftKey, target } = event;
    if (event.altKey) return undefined;
    const position = moved(event, at);
    if (position) return () => move(position, shiftKey && position.row !== at.row);
    if (event.ctrlKey || event.metaKey) return key === "a" ? () => onSelect(ALL_ROWS) : undefined;
    if (key === " ") return () => toggle(at.row);
    if (key === "Enter" || key === "F2") return () => enter(at, target as Element);
    if (key === "Escape") return () => onSelect(NO_ROWS);
    if (key === "?") return () => begin({ kind: "keys" });
    if (key === "n") return onNextPage;
    const row = items[at.row];
    if (!row) return undefined;
    if (key === "o") return () => onOpen(row.id);
    const column = layout.columns[at.column - LEADING_COLUMNS];
    const value = column && !column.masked ? (ownValue(row.values, column.name) ?? null) : undefined;
    if (key === "f" && column && value !== undefined) return () => narrow(column.name, value);
    const task = ROW_TASKS.find((each) => TASK_BUTTONS[each].key === key);
    return task && (() => onTask(task, row.id, column && { column: column.name, value }));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const command = commandOf(event);
    if (!command) return;
    event.preventDefault();
    command();
  }

  function onClick(event: MouseEvent): void {
    const position = positionOf(event);
    if (!position) return;
    const target = event.target as Element;
    move(position, event.shiftKey);
    if (!event.shiftKey && (position.column === 0 || target.closest("button"))) enter(position, target);
  }

  function onDoubleClick(event: MouseEvent): void {
    const position = positionOf(event);
    if (position && position.column > 0 && position.row >= 0)
      enter(position, (event.target as Element).closest("td") as Element);
  }

  const line = (row: number): { layout: typeof layout; start: number; cursor: number | undefined } => ({
    layout,
    start,
    cursor: row === at.row ? at.column : undefined,
  });
  return (
    <>
      <ColumnWindow
        columns={layout.columns}
        start={start}
        onShow={(column) => moveTo({ row: at.row, column: LEADING_COLUMNS + column })}
      />
      <div className="-mb-px max-h-[70dvh] overflow-auto border-t">
        <table
          ref={table}
          // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: this is ARIA's data grid
          role="grid"
          aria-label="Quarantined rows"
          aria-multiselectable
          aria-colcount={layout.width}
          className="row-grid"
          // Shift would select text as well.
          onMouseDown={(event) => event.shiftKey && event.preventDefault()}
          {...{ onKeyDown, onClick, onDoubleClick }}
        >
          <thead>
            <GridHeading selected={pageSelected} {...line(-1)} />
          </thead>
          <tbody>
            {items.map((row, index) => (
              // Keyed by position, so that the focus stays in place when its row leaves the queue
              <GridRow key={index} row={row} index={index} selected={isSelected(selection, row.id)} {...line(index)} />
            ))}
          </tbody>
        </table>
      </div>
      {editing && <CellEditor editing={editing} onClose={() => setEditing(undefined)} />}
    </>
  );
}
