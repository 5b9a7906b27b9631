// Two tables on one connection are compared there, and only counts and examples travel.
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import { type Both, both } from "@/lib/model/diff/schema";
import { compare } from "./compare";
import { DIFF_DIALECTS } from "./dialects";
import { tunePostgresql } from "./postgresql";
import { type Outcome, prepare } from "./prepare";
import type { DiffRequest, TablePlace } from "./request";
import { describeTable } from "./table";

const PROGRESS_MS = 250;

export async function compareInWarehouse(
  request: DiffRequest,
  places: Both<TablePlace>,
  warehouse: Warehouse,
): Promise<Outcome> {
  const { engine, query } = warehouse;
  const sides = { a: await describeTable(warehouse, places.a), b: await describeTable(warehouse, places.b) };
  const { chosen, planFor } = prepare(
    request,
    both((side) => sides[side].columns.map(({ name }) => name)),
  );
  const plan = planFor(DIFF_DIALECTS[engine], sides);
  const tuning = engine === "postgresql" ? await tunePostgresql(plan, query) : {};
  let doing = "";
  const timer = setInterval(() => request.onProgress?.(doing, undefined), PROGRESS_MS);
  const announce = (step: string): void => {
    doing = step;
  };
  const compared = await compare(plan, { query, announce, ...tuning }).finally(() => clearInterval(timer));
  return { ...chosen, ...compared, notes: [] };
}
