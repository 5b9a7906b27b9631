// The other side of a reconciliation: control totals to add up, or a dataset to run the same SQL on.
import { comparableWith, DUCKDB } from "@/lib/engine/duckdb/dialect";
import { guessColumns, withGuesses } from "@/lib/engine/duckdb/guesses";
import { type Reach, readOther } from "@/lib/engine/duckdb/read/other";
import { columnIn, RAW, type Table } from "@/lib/engine/duckdb/read/table";
import { withOtherWarehouse } from "@/lib/engine/others";
import { scopeOf, wordsIn } from "@/lib/engine/plan";
import { allOf, enclose, quoteName, quoteText } from "@/lib/engine/sql";
import type { Column, Reconciliation } from "@/lib/model/contract/schema";
import { isTable, labelOf } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import { counted } from "@/lib/model/format";
import { holdsTotals, type Ours, theirTotalling } from "./sides";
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

async function countUnreadable({ session }: Reach, other: Table, filter: string): Promise<number> {
  const { misfits } = await session.row<{ misfits: number }>(`
    SELECT count(*) AS misfits FROM ${other.relation} WHERE list_count(${RAW}) > 0 AND coalesce(${filter}, true)`);
  return misfits + other.malformed.lines;
}

function refusal({ against }: Reconciliation, fault: string): SluiceError {
  return new SluiceError("invalid", `${labelOf(against)} ${fault}.`);
}

async function totalFiles(
  reach: Reach,
  reconciliation: Reconciliation,
  { loaded, columns, delivery }: Ours,
): Promise<Totals> {
  const { session } = reach;
  const { measures, by, against } = reconciliation;
  const theirSql = [
    { ...measures, ...against.measures },
    { ...by, ...against.by },
  ].flatMap(Object.values<string>);
  const mentioned = wordsIn([...theirSql, against.where ?? ""]);
  const { totals, keys } = controlColumns(reconciliation, loaded);
  const declared = new Map([...totals, ...keys]);
  if (against.delivery && !declared.has(against.delivery)) declared.set(against.delivery, deliveryColumn(delivery));
  const read = (): Promise<Table> => readOther(reach, { source: against, declared, mentioned });
  let other = await read();
  if (against.delivery && other.schema.missing[0])
    throw refusal(reconciliation, `has no column named "${other.schema.missing[0]}"`);

  const areTotals = holdsTotals(reconciliation, columns, other);
  if (!areTotals) for (const [name] of totals) declared.delete(name);
  if (!areTotals && totals.some(([name]) => columnIn(other, name))) other = await read();

  const ofDelivery = against.delivery
    ? `${DUCKDB.asText(quoteName(against.delivery))} = ${quoteText(delivery ?? "")}`
    : "true";
  const unreadable = await countUnreadable(reach, other, ofDelivery);
  if (unreadable > 0)
    throw refusal(reconciliation, `has ${counted(unreadable, "row")} whose keys or totals cannot be read`);
  const theirs = theirTotalling(reconciliation, areTotals, (name) =>
    declared.has(name) && columnIn(other, name) ? quoteName(name) : undefined,
  );
  return storeTotals(session, {
    from: withGuesses(other.relation, await guessColumns(session, other, mentioned, { source: against, declared })),
    where: allOf([ofDelivery, scopeOf(against)]),
    keys: theirs.keys.map((key, index) => `CAST(${enclose(key)} AS ${loaded.keyTypes[index]})`),
    measures: theirs.measures,
  });
}

export async function storeExpected(reach: Reach, reconciliation: Reconciliation, ours: Ours): Promise<Totals> {
  const { session } = reach;
  const { against } = reconciliation;
  const { delivery } = ours;
  if (against.delivery && delivery === undefined)
    throw new SluiceError("invalid", "against.delivery needs a delivery: a load of files, or a table's partition.");
  const expected = isTable(against)
    ? await withOtherWarehouse(reach, against.connection, async (warehouse) =>
        (await import("@/lib/engine/warehouse/check/totals")).stageExpected(session, warehouse, reconciliation, ours),
      )
    : await totalFiles(reach, reconciliation, ours);
  if (!against.delivery) return expected;
  const { rows } = await session.row<{ rows: number | null }>(`SELECT sum(n) AS "rows" FROM ${expected.relation}`);
  if (!rows) throw refusal(reconciliation, `has no row whose ${against.delivery} is ${delivery}`);
  return expected;
}
