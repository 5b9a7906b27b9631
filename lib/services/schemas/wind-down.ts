// Takes tables out of monitoring, for a while or for good.
import { chunksOf } from "@/lib/model/collections";
import { tableFilter } from "@/lib/model/schemas/patterns";
import { pauseTable, retireTable } from "@/lib/model/schemas/report";
import { db } from "@/lib/platform/store/current";
import { changeDatasets } from "@/lib/services/health/refresh";
import { nameOf, type Schema } from "./find";
import { type Decide, type Named, recordSteps, TABLES_PER_TRANSACTION } from "./record";
import { type Member, readRoster } from "./roster";

/** No look is ever due. */
const NEVER = 8e15;

export function filterOf(schema: Schema): (table: string) => boolean {
  return tableFilter(nameOf(schema), JSON.parse(schema.include), JSON.parse(schema.exclude));
}

async function recordAll(schema: Schema, tables: Named[], decide: Decide): Promise<void> {
  for (const chunk of chunksOf(tables, TABLES_PER_TRANSACTION))
    await changeDatasets((changes) => recordSteps(changes, schema, chunk, decide));
}

export async function retireTables(schema: Schema, tables: Member[], why: string): Promise<void> {
  // A last result would bring back a dataset that a person has retired.
  const setAside = new Set(tables.filter(({ isSetAside }) => isSetAside).map(({ name }) => name));
  await recordAll(
    schema,
    tables,
    (place, before, now) =>
      before && retireTable(place, setAside.has(place.table) ? { ...before, statuses: {} } : before, why, now),
  );
}

export async function retireExcluded(schema: Schema): Promise<void> {
  const isWanted = filterOf(schema);
  const excluded = (await readRoster(schema)).filter(({ name }) => !isWanted(name));
  await retireTables(schema, excluded, "The schema's patterns now leave it out.");
}

/** The job does it too, in case the server that was asked stopped halfway. */
export async function pauseTables(schema: Schema): Promise<void> {
  const tables = (await readRoster(schema)).filter(({ isSetAside }) => !isSetAside);
  await recordAll(schema, tables, (place, before, now) => before && pauseTable(place, before, now));
  const { monitoredSchema } = db().prisma;
  await monitoredSchema.updateMany({ where: { id: schema.id, paused: true }, data: { dueAt: NEVER } });
}
