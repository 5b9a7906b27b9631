// Which columns of quarantined rows may be read. Anyone may tighten a mask, and only a steward may loosen one.
import { columnKey } from "./contract/faults";
import { columnsOf, MALFORMED_TEXT } from "./contract/rules";
import type { Contract } from "./contract/schema";
import { Text } from "./fields";

export interface ColumnMask {
  column: string;
  masked: boolean;
  /** A steward chose it. */
  byHand: boolean;
}

/** PostgreSQL cannot index a longer name. */
const ClearableName = Text.max(800);

/** Messages may use ids as keys. Past this many, a column is no longer remembered, so every new one counts as masked. */
export const MOST_MASKS = 5000;

export function isClearable(column: string): boolean {
  return column !== MALFORMED_TEXT && ClearableName.safeParse(column).success;
}

export function clearedColumns(masks: ColumnMask[]): Set<string> {
  return new Set(masks.flatMap(({ column, masked }) => (masked ? [] : column)));
}

function listedColumns(contract: Contract, pii: boolean): string[] {
  return [...columnsOf(contract)].flatMap(([name, column]) =>
    Boolean(column.pii) === pii && isClearable(name) ? name : [],
  );
}

/** By the key that matches a header to a column, or respelling `email` as `E-Mail` would get round its mask. */
function anySpellingOf(columns: string[]): (column: string) => boolean {
  const keys = new Set(columns.map(columnKey));
  return (column) => keys.has(columnKey(column));
}

function maskedColumns(masks: ColumnMask[]): string[] {
  return masks.flatMap(({ column, masked }) => (masked ? column : []));
}

export interface Circumstances {
  /** An older version that arrives late only adds its `pii` marks. */
  isCurrent: boolean;
  /** Its sender is a person who may see the rows. */
  bySteward: boolean;
  holdsRows: boolean;
}

/** A dataset's masks once it has taken a contract. */
export function masksUnder(masks: ColumnMask[], contract: Contract, how: Circumstances): ColumnMask[] {
  const personal = listedColumns(contract, true);
  const isPersonal = anySpellingOf(personal);
  const next = new Map(masks.map((mask) => [mask.column, mask]));
  const set = (column: string, masked: boolean): unknown => next.set(column, { column, masked, byHand: false });
  for (const column of personal) if (!next.has(column)) set(column, true);
  for (const { column, masked, byHand } of masks) {
    if (!masked && isPersonal(column) && (how.isCurrent || !byHand)) set(column, true);
  }
  if (!how.isCurrent) return [...next.values()];

  const readable = new Set(listedColumns(contract, false).filter((column) => !isPersonal(column)));
  const isBarred = anySpellingOf(maskedColumns(masks.filter(({ byHand }) => byHand || !how.bySteward)));
  const mayHaveArrived = masks.length >= MOST_MASKS && !how.bySteward;
  for (const column of readable) {
    if (next.get(column)?.masked === false || isBarred(column)) continue;
    set(column, mayHaveArrived);
  }
  for (const { column, masked, byHand } of next.values()) {
    if (masked || byHand || readable.has(column)) continue;
    if (how.holdsRows) set(column, true);
    else next.delete(column);
  }
  return [...next.values()];
}

/** The columns that a contract would show, and on which no steward has decided yet. */
export function awaitingSteward(masks: ColumnMask[], contract: Contract): string[] {
  const settled = new Set(masks.flatMap(({ column, masked, byHand }) => (byHand || !masked ? column : [])));
  return listedColumns(contract, false).filter((column) => !settled.has(column));
}

/** The masks of a dataset that takes in another. No column is unmasked in the rows of either. */
export function mergedMasks(own: ColumnMask[], brought: ColumnMask[], bringsRows: boolean): ColumnMask[] {
  const clearedThere = clearedColumns(brought);
  const isMaskedThere = anySpellingOf(maskedColumns(brought));
  const isMaskedHere = own.length >= MOST_MASKS ? () => true : anySpellingOf(maskedColumns(own));
  const masked = (column: string): ColumnMask => ({ column, masked: true, byHand: false });
  const merged = [
    // A steward cleared it for another team's eyes, but a contract's word holds for any.
    ...brought.map((mask) => (!mask.masked && (mask.byHand || isMaskedHere(mask.column)) ? masked(mask.column) : mask)),
    ...own.map((mask) =>
      mask.masked || clearedThere.has(mask.column) || !(bringsRows || isMaskedThere(mask.column))
        ? mask
        : masked(mask.column),
    ),
  ];
  return [...new Map(merged.map((mask) => [mask.column, mask])).values()];
}
