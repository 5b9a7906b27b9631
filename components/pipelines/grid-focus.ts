import type { KeyboardEvent, SyntheticEvent } from "react";

const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export function placeOf({
  target,
}: SyntheticEvent): { link: HTMLAnchorElement; row: number; column: number } | undefined {
  const link = (target as Element).closest("a");
  const cell = link?.closest("td");
  const row = link?.closest("tr");
  return link && cell && row ? { link, row: row.sectionRowIndex, column: cell.cellIndex - 1 } : undefined;
}

/** Arrow keys go to the next cell that has a run. */
export function moveFocus(event: KeyboardEvent<HTMLTableSectionElement>): void {
  const [from, move] = [placeOf(event), MOVES[event.key]];
  if (!from || !move || event.altKey) return;
  event.preventDefault();
  for (let step = 1; ; step++) {
    const cell =
      event.currentTarget.rows[from.row + move[0] * step]?.querySelectorAll("td")[from.column + move[1] * step];
    const link = cell?.querySelector("a");
    link?.focus();
    if (!cell || link) return;
  }
}
