// A side that is a table in a warehouse.
import { quoteTable } from "@/lib/engine/warehouse/names";
import { troubleOf, type Warehouse } from "@/lib/engine/warehouse/warehouse";
import { SluiceError } from "@/lib/model/errors";
import { DIFF_DIALECTS } from "./dialects";
import type { TablePlace } from "./request";
import { nativeColumn, rowsOf, type Side } from "./side";

/** Says what a statement that the engine refuses was about. */
function naming(subject: string): (error: Error) => never {
  return (error) => {
    const trouble = troubleOf(error);
    throw trouble === "statement" || trouble === "denied"
      ? new SluiceError("invalid", `${subject}: ${error.message}`)
      : error;
  };
}

export async function describeTable(warehouse: Warehouse, { label, table, where }: TablePlace): Promise<Side> {
  const from = quoteTable(warehouse.dialect, table);
  const found = await warehouse.describe(`SELECT * FROM ${from}`).catch(naming(label));
  if (where)
    await warehouse.describe(`SELECT 1 FROM ${rowsOf({ from, where })}`).catch(naming(`The condition on ${label}`));
  return { from, where, columns: found.map((column) => nativeColumn(DIFF_DIALECTS[warehouse.engine], column)) };
}
