// What a repair or an undo does to one row. A preview and the real thing both ask here.
import { WELL_FORMED } from "@/lib/model/contract/rules";
import { MASK, type RowValues } from "@/lib/model/masking";
import type { Repairs } from "@/lib/model/views/quarantine-actions";
import type { RowFilter } from "@/lib/model/views/quarantine-rows";
import type { Row } from "./block";
import { type Edit, valueIn } from "./row";

/** Who acts, and the revision at which they last looked, if they say. */
export interface Hand {
  by: string;
  seenAt?: number;
}

export interface RepairSpec extends Repairs {
  filter: RowFilter;
  seenAt?: number;
  /** The columns that expressions may read. */
  readable: string[];
  /** The columns to write that the person cannot see. */
  unseen: string[];
}

export type Refusal = { conflict: string } | "skipped";

/** Without a revision, only one's own edits count as seen. */
function isUnseen({ revision, by }: Edit, hand: Hand): boolean {
  return hand.seenAt === undefined ? by !== hand.by : revision > hand.seenAt;
}

function lastEditOf(edits: Edit[] | undefined, column: string): Edit | undefined {
  return edits?.findLast(({ values }) => Object.hasOwn(values, column));
}

export function writtenBy({ set, replace, expression }: Repairs): string[] {
  return [set, replace, expression].flatMap(Object.keys);
}

/** `computed` holds the expressions' values for this row, or is null where one failed. Undefined means no change. */
export function repairOf(
  row: Row,
  spec: RepairSpec,
  by: string,
  computed: RowValues | null,
): { values: RowValues } | Refusal | undefined {
  const { filter, unseen, seenAt } = spec;
  // A line of text has none of the columns, and one meant for whole rows would make it pass for a row.
  if (row.work.malformed && !filter.ids && filter.reason !== WELL_FORMED) return "skipped";
  if (computed === null || Object.values(computed).some((value) => value?.includes(MASK))) return "skipped";
  const present = row.values;
  const wanted = [...Object.entries(spec.set), ...Object.entries(computed)];
  for (const [column, { from, to }] of Object.entries(spec.replace))
    if (valueIn(present, column) === from) wanted.push([column, to]);
  // Leaving an equal value alone would tell, by the count, what a masked cell holds.
  const cells = wanted.filter(([column, value]) => present[column] !== value || unseen.includes(column));
  for (const [column] of cells) {
    const edit = lastEditOf(row.work.edits, column);
    if (edit && isUnseen(edit, { by, seenAt })) return { conflict: edit.by };
  }
  return cells.length > 0 ? { values: Object.fromEntries(cells) } : undefined;
}

/** The edits that are left when one repair, or else every repair, is taken back. */
export function undoOf(
  edits: Edit[] = [],
  repair: number | undefined,
  hand: Hand,
): { edits?: Edit[] } | Refusal | undefined {
  const undone = edits.filter(({ action }) => repair === undefined || action === repair);
  if (undone.length === 0) return undefined;
  const builtUpon = (edit: Edit): Edit[] =>
    Object.keys(edit.values)
      .flatMap((column) => lastEditOf(edits, column) ?? [])
      .filter((last) => last !== edit);
  const [rival] = repair === undefined ? undone.filter((edit) => isUnseen(edit, hand)) : undone.flatMap(builtUpon);
  if (rival) return { conflict: rival.by };
  const left = edits.filter((edit) => !undone.includes(edit));
  return { edits: left.length > 0 ? left : undefined };
}

/** A malformed line becomes a row only once someone has given every column a value, or a null. */
export function isWhole(row: Row, values: RowValues, declared: string[]): boolean {
  if (!row.work.malformed) return true;
  return Object.keys(values).length > 1 && declared.every((column) => Object.hasOwn(values, column));
}
