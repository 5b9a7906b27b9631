// The other side of a reconciliation: control totals to add up, or a dataset to run the same SQL on.
import { comparableWith, DUCKDB } from "@/lib/engine/duckdb/dialect";
import { guessColumns, withGuesses } from "@/lib/engine/duckdb/guesses";
import { columnIn, RAW, type Table } from "@/lib/engine/duckdb/read/table";
import { readOther, type Workspace } from "@/lib/engine/duckdb/workspace";
import { scopeOf, wordsIn } from "@/lib/engine/plan";
import { allOf, enclose, quoteName, quoteText } from "@/lib/engine/sql";
import type { Column, Reconciliation } from "@/lib/model/contract/schema";
import { SluiceError } from "@/lib/model/errors";
import { counted } from "@/lib/model/format";
import { storeTotals, type Totals } from "./totals";

/** A date may be spelt in another way in the control file than in the delivery's name. */
export function deliveryColumn(delivery: string | undefined): Column {
  return { type: /^\d{4}-\d\d-\d\d$/.test(delivery ?? "") ? "date" : "text" };
}

/** The columns that control totals would have, each with the type that makes it comparable. */
function controlColumns(
  { measures, by, against }: Reconciliation,
  loaded: Totals,
): Record<"totals" | "keys", [string, Column][]> {
  const totals = Object.keys(measures).map((name): [string, Column] => [name, { type: loaded.amountType }]);
  const keys = Object.keys(by).map((name, index): [string, Column] => [name, comparableWith(loaded.keyTypes[index])]);
  return {
    totals: totals.filter(([name]) => !Object.hasOwn(against.measures ?? {}, name)),
    keys: keys.filter(([name]) => !Object.hasOwn(against.by ?? {}, name)),
  };
}

async function countUnreadable({ session }: Workspace, other: Table, filter: string): Promise<number> {
  const { misfits } = await session.row<{ misfits: number }>(`
    SELECT count(*) AS misfits FROM ${other.relation} WHERE list_count(${RAW}) > 0 AND coalesce(${filter}, true)`);
  return misfits + other.malformed.lines;
}

export async function storeExpected(
  workspace: Workspace,
  reconciliation: Reconciliation,
  loaded: Totals,
  delivery: string | undefined,
): Promise<Totals> {
  const { session, table } = workspace;
  const { measures, by, against } = reconciliation;
  const refusal = (fault: string): SluiceError =>
    new SluiceError("invalid", `${against.table ?? against.path} ${fault}.`);
  if (against.delivery && delivery === undefined)
    throw new SluiceError("invalid", "against.delivery needs a load, since an audit has no delivery.");
  const theirSql = [
    { ...measures, ...against.measures },
    { ...by, ...against.by },
  ].flatMap(Object.values<string>);
  const mentioned = wordsIn([...theirSql, against.where ?? ""]);
  const { totals, keys } = controlColumns(reconciliation, loaded);
  const declared = new Map([...totals, ...keys]);
  if (against.delivery && !declared.has(against.delivery)) declared.set(against.delivery, deliveryColumn(delivery));
  const read = (): Promise<Table> => readOther(workspace, { source: against, declared, mentioned });
  let other = await read();
  if (against.delivery && other.schema.missing[0]) throw refusal(`has no column named "${other.schema.missing[0]}"`);

  // A dataset may have a column named like a measure, and adding that up would not be `amount: max(amount)`.
  const present = totals.filter(([name]) => columnIn(other, name));
  const isCopy = table.columns.every(({ name }) => columnIn(other, name));
  const holdsTotals = Boolean(against.delivery) || (present.length === totals.length && !isCopy);
  if (!holdsTotals) for (const [name] of totals) declared.delete(name);
  if (!holdsTotals && present.length > 0) other = await read();

  const ofDelivery = against.delivery
    ? `${DUCKDB.asText(quoteName(against.delivery))} = ${quoteText(delivery ?? "")}`
    : "true";
  const unreadable = await countUnreadable(workspace, other, ofDelivery);
  if (unreadable > 0) throw refusal(`has ${counted(unreadable, "row")} whose keys or totals cannot be read`);
  const isColumn = (name: string): boolean => declared.has(name) && Boolean(columnIn(other, name));
  const expected = await storeTotals(session, {
    from: withGuesses(other.relation, await guessColumns(session, other, mentioned, { source: against, declared })),
    where: allOf([ofDelivery, scopeOf(against)]),
    keys: Object.entries(by).map(([name, sql], index) => {
      const key = against.by?.[name] ?? (isColumn(name) ? quoteName(name) : sql);
      return `CAST(${enclose(key)} AS ${loaded.keyTypes[index]})`;
    }),
    measures: Object.entries(measures).map(
      ([name, sql]) => against.measures?.[name] ?? (holdsTotals ? `sum(${quoteName(name)})` : sql),
    ),
  });
  if (!against.delivery) return expected;
  const { rows } = await session.row<{ rows: number | null }>(`SELECT sum(n) AS "rows" FROM ${expected.relation}`);
  if (!rows) throw refusal(`has no row whose ${against.delivery} is ${delivery}`);
  return expected;
}
