// Compares two tables, wherever they are.
import { openWarehouse } from "@/lib/engine/warehouse/open";
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import { engineOf } from "@/lib/model/connection";
import { both, type Diff, type DiffSide } from "@/lib/model/diff/schema";
import { isoTime } from "@/lib/model/time";
import type { Outcome } from "./prepare";
import { compareInWarehouse } from "./pushdown";
import { type DiffRequest, type FilePlace, isTablePlace, type TablePlace } from "./request";

function describePlace(place: TablePlace | FilePlace): Pick<DiffSide, "label" | "engine" | "table" | "where"> {
  const { label, where = null } = place;
  if (isTablePlace(place))
    return { label, engine: engineOf(place.connection.url) as DiffSide["engine"], table: place.table, where };
  return { label, engine: place.files[0]?.format ?? "csv", table: place.source.table ?? null, where };
}

async function compareWherever(
  request: DiffRequest,
  open: (place: TablePlace) => Promise<Warehouse>,
): Promise<Outcome & Pick<Diff, "method">> {
  const { a, b } = request;
  if (isTablePlace(a) && isTablePlace(b) && a.connection.url === b.connection.url)
    return { method: "pushdown", ...(await compareInWarehouse(request, { a, b }, await open(a))) };
  // DuckDB takes a while to load, and a pushed-down diff does without it.
  const { compareLocally } = await import("./local");
  return {
    method: isTablePlace(a) || isTablePlace(b) ? "streamed" : "local",
    ...(await compareLocally(request, open)),
  };
}

/** Its examples hold the values of the columns that the request chose to show, and its conditions are as written. */
export async function diffTables(request: DiffRequest): Promise<Diff> {
  const { limits, timezone, signal } = request;
  const [at, start] = [isoTime(Date.now()), performance.now()];
  const opened: Warehouse[] = [];
  async function open({ connection }: TablePlace): Promise<Warehouse> {
    const warehouse = await openWarehouse(connection, { timeoutMs: limits.seconds * 1000, timezone, signal });
    opened.push(warehouse);
    return warehouse;
  }
  try {
    const outcome = await compareWherever(request, open);
    const sides = both((side) => ({ ...describePlace(request[side]), ...outcome[side] }));
    return { at, seconds: Math.round(performance.now() - start) / 1000, ...outcome, ...sides };
  } finally {
    await Promise.all(opened.map((warehouse) => warehouse.close()));
  }
}
