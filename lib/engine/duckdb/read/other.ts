import type { Session } from "@/lib/engine/duckdb/session";
import { noFiles } from "@/lib/engine/files/find";
import { type Others, withOtherWarehouse } from "@/lib/engine/others";
import { quoteTable, unpadded } from "@/lib/engine/warehouse/names";
import { stageSelect } from "@/lib/engine/warehouse/stage";
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import { isTable } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import { readSource } from "./source";
import { readScan } from "./stored";
import type { ReadRequest, Table } from "./table";
import { nameFields } from "./typed";

export interface Reach extends Others {
  session: Session;
}

type Wanted = Omit<ReadRequest, "files">;

/** Only the distinct values of the declared columns travel. */
async function readDistinct(session: Session, warehouse: Warehouse, table: string, wanted: Wanted): Promise<Table> {
  const { dialect } = warehouse;
  const from = quoteTable(dialect, table);
  const found = await warehouse.describe(`SELECT * FROM ${from}`);
  const fields = found.map((column) => ({
    ...column,
    value: `${unpadded(dialect, column)} AS ${dialect.quoteName(column.name)}`,
  }));
  const declared = nameFields(fields, wanted, table).filter(({ isDeclared }) => isDeclared);
  const absent = [...wanted.declared.keys()].find((name) => !declared.some((field) => field.name === name));
  if (absent) throw new SluiceError("invalid", `${table} has no column named "${absent}".`);
  const staged = await stageSelect(
    session,
    warehouse,
    `SELECT DISTINCT ${declared.map(({ value }) => value).join(", ")} FROM ${from}`,
  );
  return readScan(session, { ...wanted, files: [] }, { from: staged, row: "rowid", partial: [] });
}

/** A source that a reference or a reconciliation names. */
export function readOther(reach: Reach, wanted: Wanted): Promise<Table> {
  const { session, otherFiles, base } = reach;
  const { source } = wanted;
  if (isTable(source))
    return withOtherWarehouse(reach, source.connection, (warehouse) =>
      readDistinct(session, warehouse, source.table, wanted),
    );
  const files = otherFiles.get(source) ?? [];
  if (files.length === 0) throw noFiles(source, base);
  return readSource(session, { ...wanted, files });
}
