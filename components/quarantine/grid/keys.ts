import type { KeyboardEvent } from "react";

/** The heading is row -1. */
export interface Position {
  row: number;
  column: number;
}

const PAGE_STEP = 10;

/** Where a key moves the cursor, or undefined for any other key. It may be off the grid's edge. */
export function moved({ key, ctrlKey, metaKey }: KeyboardEvent, { row, column }: Position): Position | undefined {
  const far = ctrlKey || metaKey;
  const step = far ? Infinity : 1;
  switch (key) {
    case "ArrowUp":
      return { row: far ? 0 : row - 1, column };
    case "ArrowDown":
      return { row: row + step, column };
    case "ArrowLeft":
      return { row, column: column - step };
    case "ArrowRight":
      return { row, column: column + step };
    case "PageUp":
      return { row: Math.max(0, row - PAGE_STEP), column };
    case "PageDown":
      return { row: row + PAGE_STEP, column };
    case "Home":
      return { row: far ? 0 : row, column: 0 };
    case "End":
      return { row: far ? Infinity : row, column: Infinity };
    default:
      return undefined;
  }
}

export function within({ row, column }: Position, rows: number, columns: number): Position {
  return { row: Math.max(-1, Math.min(row, rows - 1)), column: Math.max(0, Math.min(column, columns - 1)) };
}
