// Stores what becomes of monitored tables. A table's runs and its state share a transaction, so a kill loses no change.
import { known } from "@/lib/model/collections";
import { findingOf } from "@/lib/model/schemas/judge";
import type { Place, Step } from "@/lib/model/schemas/report";
import type { TableState } from "@/lib/model/schemas/state";
import { insertRows, onConflict } from "@/lib/platform/store/bulk";
import { textList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { SYSTEM } from "@/lib/services/authorise";
import type { Changes } from "@/lib/services/health/changes";
import { type Intake, Tally } from "@/lib/services/ingest/intake";
import { resolveNames } from "@/lib/services/ingest/names";
import { storeSlice } from "@/lib/services/ingest/store-slice";
import { nameOf, readStates, type Schema } from "./find";

/** About 50 ms of work. */
export const TABLES_PER_TRANSACTION = 100;

const CHANGING = { everyMs: "float", method: "text", scanMs: "float", finding: "text", state: "text" } as const;
const COLUMNS = {
  schemaId: "int",
  name: "text",
  datasetId: "int",
  dataset: "text",
  lookedAt: "float",
  ...CHANGING,
} as const;

export interface Named {
  name: string;
  dataset: string;
}

/** Without a step the table is left as it is. */
export type Decide = (place: Place, before: TableState | undefined, now: number) => Step | undefined;

export function placeOf(schema: Schema, { name, dataset }: Named): Place {
  return { connection: schema.connection, schema: nameOf(schema), table: name, dataset, suffix: schema.suffix };
}

/** Decides from the states as they are in this transaction, so that a look and a person cannot undo each other. */
export async function recordSteps(changes: Changes, schema: Schema, tables: Named[], decide: Decide): Promise<void> {
  const { tx } = changes;
  const stored = await readStates(
    tx,
    schema.id,
    tables.map(({ name }) => name),
  );
  const steps = tables.flatMap(({ name, dataset }) => {
    const before = stored.get(name)?.state;
    // Two runs of one millisecond would tie, and the worse would win.
    const step = decide(placeOf(schema, { name, dataset }), before, Math.max(tx.now, (before?.reportedAt ?? 0) + 1));
    return step ? { name, dataset, ...step } : [];
  });
  const { environment } = schema;
  const intake: Intake = { ...changes, actor: SYSTEM, environment, sample: false, tally: new Tally(), ids: new Map() };
  const [runs, definitions] = [steps.flatMap((step) => step.runs), steps.flatMap((step) => step.definitions)];
  await storeSlice(intake, { runs, definitions, events: [], lookups: [] });

  const kept = steps.flatMap(({ name, dataset, state }) => (state ? { name, dataset, state } : []));
  await resolveNames(intake, new Set(kept.map(({ dataset }) => dataset).filter((name) => !intake.ids.has(name))), []);
  const rows = kept.map(({ name, dataset, state }) => ({
    ...{
      schemaId: schema.id,
      name,
      dataset,
      datasetId: known(intake.ids, dataset),
      lookedAt: 0,
      everyMs: state.everyMs,
    },
    ...{ method: state.measure?.method ?? "none", scanMs: state.measure?.scanMs ?? 0 },
    ...{ finding: findingOf(state), state: JSON.stringify(state) },
  }));
  const restate = onConflict("MonitoredTable", ["schemaId", "name"], Object.keys(CHANGING));
  await insertRows(tx, "MonitoredTable", COLUMNS, rows, restate);
  const ended = steps.filter(({ state }) => !state).map(({ name }) => name);
  if (ended.length > 0)
    await tx.execute(sql`DELETE FROM "MonitoredTable" WHERE "schemaId" = ${schema.id} AND name IN ${textList(ended)}`);
}
