import type { Groups } from "@/lib/model/views/quarantine-rows";
import type { Cell } from "./desk";

/** One sentence of the groups card: a reason's rows, or those of them that share a value. */
export interface GroupLine {
  reason: string;
  rows: number;
  /** The column at fault, with the value if these rows share one. */
  cell?: Cell;
  /** It is a part of the line above. */
  within: boolean;
  masked: boolean;
  /** Every one of its rows has had a repair. */
  repaired: boolean;
}

type Group = Groups["items"][number];

/** Values that occur once say nothing about a large group. */
const FEW_ROWS = 3;

function linesOfGroup({ reason, rows, columns }: Group, repaired: Group | undefined): GroupLine[] {
  const [column] = columns.toSorted((a, b) => (b.values[0]?.rows ?? 0) - (a.values[0]?.rows ?? 0));
  const repairedValues = repaired?.columns.find(({ name }) => name === column?.name)?.values ?? [];
  const whole: GroupLine = {
    reason,
    rows,
    cell: column && { column: column.name },
    within: false,
    masked: column?.masked ?? false,
    repaired: repaired?.rows === rows,
  };
  if (!column) return [whole];
  const parts = column.values
    .filter((part) => part.rows > 1 || rows <= FEW_ROWS)
    .map((part) => ({
      ...whole,
      rows: part.rows,
      cell: { column: column.name, value: part.value },
      within: part.rows < rows,
      repaired: repairedValues.some((other) => other.value === part.value && other.rows === part.rows),
    }));
  return parts[0]?.rows === rows ? parts.slice(0, 1) : [whole, ...parts];
}

/** `repaired` holds the same groups, of the repaired rows alone. */
export function linesOf(groups: Groups, repaired: Groups | undefined): GroupLine[] {
  return groups.items.flatMap((group) =>
    linesOfGroup(
      group,
      repaired?.items.find(({ reason }) => reason === group.reason),
    ),
  );
}
