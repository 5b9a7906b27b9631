// Rows as the engine, or a pipeline, is given them.
import { fingerprintOf } from "@/lib/engine/release/fingerprint";
import { known } from "@/lib/model/collections";
import { columnKey } from "@/lib/model/contract/faults";
import { MALFORMED_TEXT } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import { isNumeric } from "@/lib/model/contract/values";
import type { RowValues } from "@/lib/model/masking";
import type { Row } from "@/lib/model/quarantine/block";
import type { BatchRow } from "@/lib/model/views/quarantine-actions";
import { db } from "@/lib/platform/store/current";
import { findParsed } from "@/lib/services/contracts/find";
import { runsOf } from "@/lib/services/quarantine/view-rows";

/** Like 15.000, in which the point may group thousands. */
const DOUBTFUL = /^\s*[+-]?[1-9]\d{0,2}\.\d{3}\s*$/;

/** A repair of `ship_to` takes the place of the row's own `Ship To`, and a malformed line's text goes nowhere. */
function withoutReplaced(values: RowValues, { original, work }: Row): RowValues {
  const added =
    values === original.values ? [] : Object.keys(values).filter((column) => !Object.hasOwn(original.values, column));
  if (added.length === 0) return values;
  const keys = new Set(added.map(columnKey));
  const stays = (column: string): boolean =>
    added.includes(column) || !(keys.has(columnKey(column)) || (work.malformed && column === MALFORMED_TEXT));
  return Object.fromEntries(Object.entries(values).filter(([column]) => stays(column)));
}

/** A value that its load did not type is still spelt as its file had it, and how that spelt numbers is not known. */
function doubtsIn(
  { original, work }: Row,
  values: RowValues,
  numeric: string[],
  loadedBy: Contract | undefined,
): string[] | undefined {
  if (!loadedBy || loadedBy.source?.decimal === ".") return undefined;
  const doubts = numeric.filter((column) => {
    const value = values[column];
    if (typeof value !== "string" || value !== original.values[column] || !DOUBTFUL.test(value)) return false;
    return (
      !isNumeric(loadedBy.columns[column]?.type ?? "text") ||
      (work.firstReasons ?? work.reasons).includes(`${column}_type`)
    );
  });
  return doubts.length > 0 ? doubts : undefined;
}

export async function toBatchRows(
  rows: Row[],
  contract: Contract,
  valuesOf = (row: Row): RowValues => row.values,
): Promise<BatchRow[]> {
  const runs = await runsOf(rows);
  const versions = [...runs.values()].flatMap((run) => run.contract ?? []);
  const contracts = await findParsed(db(), rows[0]?.block.head.datasetId ?? 0, versions);
  const numeric = Object.entries(contract.columns).flatMap(([name, { type }]) => (type && isNumeric(type) ? name : []));
  return rows.map((row) => {
    const { delivery, contract: version } = known(runs, row.block.head.runId);
    const values = withoutReplaced(valuesOf(row), row);
    return {
      id: row.work.ticket ?? row.id,
      delivery,
      fingerprint: delivery === null ? undefined : fingerprintOf(row.original.values),
      doubts: doubtsIn(row, values, numeric, contracts.get(version ?? "")?.contract),
      values,
    };
  });
}
