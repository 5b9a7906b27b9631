// A schema's tables with what decides when each is looked at. It leaves out their states, which are large.
import { CADENCES, type Cadence, cadenceOf, nextSlot } from "@/lib/model/schemas/cadence";
import type { CountMethod, TableFinding } from "@/lib/model/schemas/vocabulary";
import { readRows } from "@/lib/platform/store/bulk";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { type Entry, readCatalog } from "@/lib/services/datasets/catalog";
import { readGraph } from "@/lib/services/lineage/graph";
import type { Schema } from "./find";

interface Row {
  name: string;
  datasetId: number;
  dataset: string;
  method: CountMethod;
  finding: TableFinding | null;
  lookedAt: number;
  everyMs: number | null;
  scanMs: number;
  intervalHours: number | null;
  retiredAt: number | null;
}

export interface Member extends Row {
  entry: Entry;
  cadence: Cadence;
  /** A person retired its dataset, which a result would undo. */
  isSetAside: boolean;
}

export async function readRoster({ id, environment }: Schema, onlyDataset?: number): Promise<Member[]> {
  const rows = await readRows<Row>(
    db(),
    [
      "name",
      "datasetId",
      "dataset",
      "method",
      "finding",
      "lookedAt",
      "everyMs",
      "scanMs",
      "intervalHours",
      "retiredAt",
    ],
    sql`FROM (SELECT t.name, t."datasetId", t.dataset, t.method, t.finding, t."lookedAt", t."everyMs", t."scanMs", d."intervalHours", d."retiredAt"
      FROM "MonitoredTable" t CROSS JOIN "Dataset" d WHERE d.id = t."datasetId"
        AND ${onlyDataset === undefined ? sql`t."schemaId" = ${id}` : sql`t."datasetId" = ${onlyDataset}`}) AS members`,
  );
  const catalog = await readCatalog(environment);
  const graph = await readGraph(catalog);
  return rows.flatMap((row) => {
    const entry = catalog.byId.get(row.datasetId);
    if (!entry) return [];
    const { intervalHours, scanMs, retiredAt } = row;
    const cadence = cadenceOf({ tier: entry.tier, reach: graph.reachOf(entry.id), intervalHours, scanMs });
    return Object.assign(row, { entry, cadence, isSetAside: retiredAt !== null && entry.health === "retired" });
  });
}

/** A slower pace begins only after a look has told the monitors of it. */
export function dueAt({ allDueAt }: Schema, { lookedAt, everyMs, cadence }: Member): number {
  return Math.min(
    nextSlot(lookedAt, Math.min(cadence.everyMs, everyMs ?? Infinity)),
    lookedAt < allDueAt ? allDueAt : Infinity,
  );
}

/** Its tables are listed at each look, and so at least as often as an ordinary table is looked at. */
export function nextLookAt(schema: Schema, roster: Member[]): number {
  if (schema.askedAt !== null || schema.error !== null) return schema.dueAt;
  const listing = nextSlot(schema.lookedAt ?? 0, CADENCES.ordinary);
  return roster.reduce((first, each) => (each.isSetAside ? first : Math.min(first, dueAt(schema, each))), listing);
}
