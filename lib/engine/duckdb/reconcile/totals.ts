// Either side of a reconciliation as a table of totals: a count `n`, keys k0.. and measures m0...
import { DUCKDB } from "@/lib/engine/duckdb/dialect";
import type { Session } from "@/lib/engine/duckdb/session";
import { enclose } from "@/lib/engine/sql";
import type { ColumnType } from "@/lib/model/contract/values";

const USUAL_PLACES = 14;

export interface Totals {
  relation: string;
  keyTypes: string[];
  /** Holds every place of every measure. */
  amountType: ColumnType;
}

export interface Totalling {
  from: string;
  where: string;
  keys: string[];
  measures: string[];
}

/** One row for each key. Without keys, one row even when there are none to total. */
export function selectTotals({ from, where, keys, measures }: Totalling): string {
  const columns = [
    ...keys.map((sql, index) => `${enclose(sql)} AS k${index}`),
    ...measures.map((sql, index) => `${enclose(sql)} AS m${index}`),
  ];
  const grouping = keys.length > 0 ? `GROUP BY ${keys.map((_, index) => index + 1).join(", ")}` : "";
  return `SELECT ${columns.join(", ")}, count(*) AS n FROM ${from} WHERE ${where} ${grouping}`;
}

export async function storeTotals(session: Session, totalling: Totalling): Promise<Totals> {
  const relation = session.newName("totals");
  await session.run(`CREATE TEMP TABLE ${relation} AS ${selectTotals(totalling)}`);
  return totalsIn(session, relation, totalling.keys.length);
}

export async function totalsIn(session: Session, relation: string, keys: number): Promise<Totals> {
  const types = (await session.describe(relation)).map(({ storage }) => storage);
  const places = types.slice(keys).map((type) => Number(/^DECIMAL\(\d+,(\d+)\)$/.exec(type)?.[1] ?? 0));
  return {
    relation,
    keyTypes: types.slice(0, keys),
    amountType: `decimal(38,${Math.max(USUAL_PLACES, ...places)})`,
  };
}

/** A sum of doubles carries noise in its last digits, which is no difference. */
export function asAmount(value: string, type: ColumnType): string {
  const rounded = `printf('%.13g', ${value}::DOUBLE)`;
  return `CAST(CASE WHEN typeof(${value}) IN ('DOUBLE', 'FLOAT') THEN ${rounded} ELSE ${DUCKDB.asText(value)} END AS ${type})`;
}
