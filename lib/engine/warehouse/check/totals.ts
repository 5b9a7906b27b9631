// A side of a reconciliation that is in a warehouse, added up there.
import { familyOf } from "@/lib/engine/duckdb/dialect";
import { columnIn } from "@/lib/engine/duckdb/read/table";
import { holdsTotals, type Ours, theirSqlOf, theirTotalling } from "@/lib/engine/duckdb/reconcile/sides";
import { selectTotals, type Totalling, type Totals, totalsIn } from "@/lib/engine/duckdb/reconcile/totals";
import type { Session } from "@/lib/engine/duckdb/session";
import { scopeOf } from "@/lib/engine/plan";
import { allOf } from "@/lib/engine/sql";
import { stageSelect } from "@/lib/engine/warehouse/stage";
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import type { Reconciliation } from "@/lib/model/contract/schema";
import type { TableSource } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import { asForFile, faultInSql } from "./authored";
import { openTable, type RemoteTable } from "./table";

export async function stageTotals(
  session: Session,
  warehouse: Warehouse,
  table: RemoteTable,
  totalling: Totalling,
): Promise<Totals> {
  const measures = totalling.measures.map((sql) => asForFile(sql, table));
  const select = selectTotals({ ...totalling, from: `${totalling.from} typed`, measures });
  return totalsIn(session, await stageSelect(session, warehouse, select), totalling.keys.length);
}

/** A key that one system stores as text is compared in our type. Numbers compare as they are, and are never rounded. */
function withOurKeyTypes(theirs: Totals, { keyTypes }: Totals): Totals {
  const isNumber = (type = ""): boolean => /integer|decimal|float/.test(familyOf(type));
  const casts = keyTypes.flatMap((type, index) =>
    isNumber(type) && isNumber(theirs.keyTypes[index]) ? [] : `CAST(k${index} AS ${type}) AS k${index}`,
  );
  return casts.length === 0
    ? theirs
    : { ...theirs, relation: `(SELECT * REPLACE (${casts.join(", ")}) FROM ${theirs.relation})` };
}

export async function stageExpected(
  session: Session,
  warehouse: Warehouse,
  reconciliation: Reconciliation,
  { loaded, columns, delivery }: Ours,
): Promise<Totals> {
  const { against, measures, by } = reconciliation;
  const source = against as TableSource;
  const mentioned = [...Object.keys(measures), ...Object.keys(by), against.delivery ?? []].flat();
  const other = await openTable(warehouse, {
    source,
    declared: new Map(),
    mentioned,
    timezone: session.options.timezone,
  });
  const { asText, quoteText } = other.dialect;
  const fault = theirSqlOf(against).flatMap((sql) => faultInSql(sql, other.dialect) ?? [])[0];
  if (fault) throw new SluiceError("invalid", fault);
  const deliveryColumn = against.delivery && columnIn(other, against.delivery)?.sql;
  if (against.delivery && !deliveryColumn)
    throw new SluiceError("invalid", `${source.table} has no column named "${against.delivery}".`);
  const theirs = await stageTotals(session, warehouse, other, {
    from: other.rows(),
    where: allOf([deliveryColumn && `${asText(deliveryColumn)} = ${quoteText(delivery ?? "")}`, scopeOf(against)]),
    ...theirTotalling(
      reconciliation,
      holdsTotals(reconciliation, columns, other),
      (name) => columnIn(other, name)?.sql,
    ),
  });
  return withOurKeyTypes(theirs, loaded);
}
