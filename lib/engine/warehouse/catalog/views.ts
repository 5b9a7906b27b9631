// Views on engines whose catalogs list neither their sources nor whether they still work.
import { hash } from "node:crypto";
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import type { Described, Sources } from "@/lib/model/schemas/state";
import { type Answer, attempt, quotePath, refusalOf, type SchemaPath, selectEach } from "./reader";

const PROBES_PER_STATEMENT = 20;

/** The engine plans each and reads nothing, which finds one that is broken or may not be read. */
export async function probeViews(
  warehouse: Warehouse,
  schema: SchemaPath,
  views: Described[],
): Promise<Map<string, Answer>> {
  const found = await selectEach(
    warehouse,
    views,
    PROBES_PER_STATEMENT,
    ({ name }, tag) => `SELECT ${tag} FROM ${quotePath(warehouse, ...schema, name)} WHERE false`,
  );
  return new Map(
    [...found].map(([{ name }, rows]) => [name, rows instanceof Error ? { refusal: refusalOf(rows) } : {}]),
  );
}

/** A plan is asked for only when the view's definition has changed. One that cannot be had leaves the lineage as it was. */
export async function sourcesFromPlan(
  warehouse: Warehouse,
  text: string,
  before: Sources | undefined,
  explain: string,
  namesIn: (plan: string) => string[],
): Promise<Sources | undefined> {
  const definition = hash("sha1", text, "base64url");
  if (before?.definition === definition) return before;
  const plan = await attempt(warehouse, explain);
  if (plan instanceof Error) return before;
  return { definition, names: [...new Set(namesIn(plan.map(([line]) => line).join("\n")))].sort() };
}
