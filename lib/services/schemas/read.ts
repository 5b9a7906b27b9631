import type { Actor } from "@/lib/model/actor";
import { compareNaturally } from "@/lib/model/collections";
import { SluiceError } from "@/lib/model/errors";
import { noHealthCounts } from "@/lib/model/health/tally";
import { hasEveryWord, wordsOf } from "@/lib/model/match";
import { columnChangesOf } from "@/lib/model/schemas/judge";
import type { TableState } from "@/lib/model/schemas/state";
import { SCHEMA_LIMITS } from "@/lib/model/schemas/vocabulary";
import { isoTime, isoTimeOrNull, MINUTE } from "@/lib/model/time";
import type { InEnvironment, OneDataset, Page } from "@/lib/model/views/common";
import { pageAt } from "@/lib/model/views/position";
import type { DatasetTable, OneSchema, SchemaView, TableList, TablesQuery, TableView } from "@/lib/model/views/schemas";
import { HEALTHS } from "@/lib/model/vocabulary";
import { db } from "@/lib/platform/store/current";
import { authoriseIn } from "@/lib/services/authorise";
import { findDatasetId } from "@/lib/services/datasets/find";
import { readRevision, remember } from "@/lib/services/revision";
import { loadSchema, nameOf, readStates, type Schema } from "./find";
import { type Member, nextLookAt, readRoster } from "./roster";

const ORDER = [...HEALTHS, "retired"];

/** A monitor stands for its kind of check once it has enough history. */
function learningOf({ method, entry, finding }: Member): TableView["learning"] {
  return method === "none" || finding === "dropped"
    ? []
    : (["freshness", "completeness"] as const).filter((kind) => !entry.kinds[kind]);
}

function byUrgency(a: Member, b: Member): number {
  const rank = ({ entry }: Member): number => ORDER.indexOf(entry.health);
  return rank(a) - rank(b) || a.cadence.everyMs - b.cadence.everyMs || compareNaturally(a.name, b.name);
}

/** Worst first, then those that are looked at most. A look without news leaves the revision as it is. */
async function readRanked(schema: Schema): Promise<Member[]> {
  const version = `${(await readRevision()).data} ${schema.lookedAt}`;
  return remember(`tables of schema ${schema.id}`, version, async () => (await readRoster(schema)).sort(byUrgency));
}

function briefOf(schema: Schema): DatasetTable["schema"] {
  const { id, connection, paused, error, errorSince } = schema;
  const failure = error === null ? null : { since: isoTime(errorSince ?? 0), because: error };
  return { id, connection, name: nameOf(schema), paused, error: failure };
}

export async function viewSchema(schema: Schema): Promise<SchemaView> {
  const { environment, countViews, paused, askedAt, lookedAt, lookMs, queries } = schema;
  const roster = (await readRanked(schema)).filter(({ isSetAside }) => !isSetAside);
  const [health, methods] = [noHealthCounts(), { catalog: 0, scan: 0, estimate: 0, none: 0 }];
  for (const { entry, method } of roster) {
    if (entry.health !== "retired") health[entry.health] += 1;
    methods[method] += 1;
  }
  return {
    ...briefOf(schema),
    ...{ environment, include: JSON.parse(schema.include), exclude: JSON.parse(schema.exclude), countViews },
    looking: askedAt !== null,
    lastLook: lookedAt === null ? null : { at: isoTime(lookedAt), ms: lookMs ?? 0, queries: queries ?? 0 },
    nextLookAt: paused ? null : isoTime(Math.max(schema.dueAt, nextLookAt(schema, roster))),
    ...{ tables: roster.length, health, methods },
    findings: roster.filter(({ finding }) => finding !== null).length,
    learning: roster.filter((member) => learningOf(member).includes("completeness")).length,
  };
}

function viewTable(member: Member, state: TableState): TableView {
  const { name, entry, method, finding, lookedAt, cadence } = member;
  const { kind, measure, problem, missingSince = 0 } = state;
  const isCurrent = problem === undefined && finding !== "dropped";
  return {
    ...{ name, dataset: entry.name, kind, health: entry.health, because: entry.because },
    ...{ rows: measure?.rows ?? null, method, how: measure?.how ?? null, problem: problem ?? null },
    countedAt: measure?.rows == null ? null : isoTime(measure.at),
    provenUnchanged: isCurrent && measure?.rows != null && measure.proof !== null && measure.at < lookedAt,
    changedAt: isoTimeOrNull(measure?.changedAt ?? null),
    isCommitTime: measure?.isCommitTime ?? false,
    lookedAt: isoTimeOrNull(lookedAt || null),
    ...{ everyMinutes: cadence.everyMs / MINUTE, everyBecause: cadence.because, learning: learningOf(member) },
    ...{ finding, columnChanges: columnChangesOf(state) },
    retiresAt: finding === "dropped" ? isoTime(missingSince + SCHEMA_LIMITS.retireAfter) : null,
  };
}

export async function listSchemas(actor: Actor, input: InEnvironment): Promise<Page<SchemaView>> {
  const environment = authoriseIn(actor, "viewer", input.environment);
  const items: SchemaView[] = [];
  for (const schema of await db().prisma.monitoredSchema.findMany({ where: { environment } }))
    items.push(await viewSchema(schema));
  return { items: items.sort((a, b) => compareNaturally(a.name, b.name)), next: null };
}

export async function readSchema(actor: Actor, { id }: OneSchema): Promise<SchemaView> {
  return viewSchema(await loadSchema(db(), actor, "viewer", id));
}

export async function listTables(actor: Actor, query: TablesQuery): Promise<TableList> {
  const schema = await loadSchema(db(), actor, "viewer", query.id);
  const words = wordsOf(query.search ?? "");
  const found = (await readRanked(schema)).filter(
    ({ name, entry: { health }, method }) =>
      (query.health ?? health) === health &&
      (query.method ?? method) === method &&
      hasEveryWord(name.toLowerCase(), words),
  );
  const { items, next } = pageAt(found, query);
  const states = await readStates(
    db(),
    schema.id,
    items.map(({ name }) => name),
  );
  const views = items.flatMap((member) => {
    const state = states.get(member.name)?.state;
    return state ? viewTable(member, state) : [];
  });
  return { items: views, next, total: found.length };
}

/** Undefined for a dataset that is in no monitored schema. */
export async function findDatasetTable(actor: Actor, input: OneDataset): Promise<DatasetTable | undefined> {
  const datasetId = await findDatasetId(db(), authoriseIn(actor, "viewer", input.environment), input.name);
  const rows = await db().prisma.monitoredTable.findMany({ where: { datasetId } });
  // After a merge a dataset has two tables, and the one with a finding is the one to see.
  const row = rows.find(({ finding }) => finding !== null) ?? rows[0];
  if (!row) return undefined;
  const schema = await loadSchema(db(), actor, "viewer", row.schemaId);
  const member = (await readRoster(schema, datasetId)).find(({ dataset }) => dataset === row.dataset);
  const state: TableState = JSON.parse(row.state);
  const columns = (state.present ?? state.columns).map(([name, type]) => ({ name, type }));
  return member && { ...viewTable(member, state), schema: briefOf(schema), columns };
}

export async function readDatasetTable(actor: Actor, input: OneDataset): Promise<DatasetTable> {
  const table = await findDatasetTable(actor, input);
  if (!table) throw new SluiceError("not_found", `${input.name} is in no monitored schema.`);
  return table;
}
