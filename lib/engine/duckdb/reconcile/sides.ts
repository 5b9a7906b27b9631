// What the other side of a reconciliation is asked, wherever it is.
import { columnIn, type Shape } from "@/lib/engine/duckdb/read/table";
import { quoteName } from "@/lib/engine/sql";
import type { Reconciliation } from "@/lib/model/contract/schema";
import type { Totalling, Totals } from "./totals";

export interface Ours {
  loaded: Totals;
  columns: { name: string }[];
  delivery: string | undefined;
}

/** The SQL that was written for the other side alone. */
export function theirSqlOf({ measures = {}, by = {}, where }: Reconciliation["against"]): string[] {
  return [...Object.values(measures), ...Object.values(by), where ?? []].flat();
}

/** A dataset may have a column named like a measure, and adding that up would not be `amount: max(amount)`. */
export function holdsTotals({ measures, against }: Reconciliation, ours: Ours["columns"], other: Shape): boolean {
  const names = Object.keys(measures).filter((name) => !Object.hasOwn(against.measures ?? {}, name));
  const isCopy = ours.every(({ name }) => columnIn(other, name));
  return Boolean(against.delivery) || (names.every((name) => columnIn(other, name)) && !isCopy);
}

/** `columnFor` gives the SQL of the other side's column of a name, if it has one. */
export function theirTotalling(
  { measures, by, against }: Reconciliation,
  areTotals: boolean,
  columnFor: (name: string) => string | undefined,
): Pick<Totalling, "keys" | "measures"> {
  return {
    keys: Object.entries(by).map(([name, sql]) => against.by?.[name] ?? columnFor(name) ?? sql),
    measures: Object.entries(measures).map(
      ([name, sql]) => against.measures?.[name] ?? (areTotals ? `sum(${columnFor(name) ?? quoteName(name)})` : sql),
    ),
  };
}
