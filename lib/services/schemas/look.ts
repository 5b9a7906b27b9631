// One look at a schema: list its tables, and measure those that are due.

import { measureTables } from "@/lib/engine/warehouse/catalog/measure";
import type { CatalogReader } from "@/lib/engine/warehouse/catalog/reader";
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import { chunksOf } from "@/lib/model/collections";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { formatCount } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { CADENCES, nextSlot } from "@/lib/model/schemas/cadence";
import type { Described, Sight } from "@/lib/model/schemas/state";
import { SCHEMA_LIMITS } from "@/lib/model/schemas/vocabulary";
import { logFailure } from "@/lib/platform/log";
import { db } from "@/lib/platform/store/current";
import { readStates, type Schema } from "./find";
import { dueAt, type Member, nextLookAt, readRoster } from "./roster";
import { type Look, nameNewTables, takeSights } from "./sightings";
import { withCatalog } from "./warehouse";
import { filterOf, pauseTables, retireExcluded } from "./wind-down";

/** After this a look starts again, so that important tables do not wait behind a long queue of scans. */
const LONGEST_LOOK = CADENCES.critical;

type Outcome = Partial<Schema>;

function watchedBy({ members }: Look): Member[] {
  return [...members.values()].filter(({ isSetAside }) => !isSetAside);
}

function seenAs(members: Member[], sight: Sight): Map<string, Sight> {
  return new Map(members.map(({ name }) => [name, sight]));
}

/** The most often wanted first, then those that have waited longest. */
function dueAmong(tables: Described[], { schema, members, startedAt }: Look): Described[] {
  const ranked = tables.flatMap((table) => {
    const member = members.get(table.name);
    if (!member) return { table, everyMs: CADENCES.ordinary, lookedAt: 0 };
    const isDue = !member.isSetAside && (dueAt(schema, member) <= startedAt || member.finding === "dropped");
    return isDue ? { table, everyMs: member.cadence.everyMs, lookedAt: member.lookedAt } : [];
  });
  return ranked.sort((a, b) => a.everyMs - b.everyMs || a.lookedAt - b.lookedAt).map(({ table }) => table);
}

async function survey(look: Look, warehouse: Warehouse, reader: CatalogReader): Promise<Outcome> {
  const { schema, startedAt } = look;
  const [path, isAsked] = [[schema.catalog, schema.schema] as const, schema.askedAt !== null];
  const listing = await reader.listTables(warehouse, path);
  const isWanted = filterOf(schema);
  const tables = listing.tables.filter(({ name }) => isWanted(name));
  if (tables.length > LIMITS.schemaTables) {
    const limit = `the limit is ${formatCount(LIMITS.schemaTables)}. Leave some out with patterns.`;
    throw new SluiceError("too_large", `The schema has ${formatCount(tables.length)} tables, and ${limit}`);
  }
  const listed = new Set(tables.map(({ name }) => name));
  nameNewTables(look, [...listed]);
  const missing = watchedBy(look).filter(({ name }) => !listed.has(name));
  await takeSights(look, seenAs(missing, { type: "missing", isConfirmed: isAsked }));

  for (const chunk of chunksOf(dueAmong(tables, look), reader.tablesPerAsk)) {
    const states = await readStates(
      db(),
      schema.id,
      chunk.map(({ name }) => name),
    );
    const measuring = measureTables(chunk, {
      ...{ warehouse, schema: path, listing, isAsked, countViews: schema.countViews },
      scansPerStatement: reader.scansPerStatement,
      beforeOf: (name) => states.get(name)?.state ?? {},
    });
    for await (const sights of measuring) {
      await takeSights(look, sights, states);
      if (Date.now() - startedAt > LONGEST_LOOK) return { dueAt: Date.now(), askedAt: schema.askedAt };
    }
  }
  // Someone who asks has often just written, and a table that is missing may be halfway through a rebuild.
  const isUnsure = !isAsked && missing.some(({ finding }) => finding !== "dropped");
  const wait = isUnsure ? SCHEMA_LIMITS.confirmAfter : isAsked ? listing.lagMs : undefined;
  return wait === undefined ? {} : { dueAt: Date.now() + wait, allDueAt: Date.now() + wait };
}

async function reachAndSurvey(look: Look): Promise<Outcome> {
  let queries = 0;
  const started = performance.now();
  const outcome = await withCatalog(look.schema.connection, look.signal, (warehouse, reader) => {
    const query: Warehouse["query"] = (sql) => {
      queries += 1;
      return warehouse.query(sql);
    };
    return survey(look, { ...warehouse, query }, reader);
  });
  const lookMs = Math.round(performance.now() - started);
  return { lookedAt: look.startedAt, lookMs, queries, error: null, errorSince: null, ...outcome };
}

/** A restart of the engine is over before anyone could act, so a first failure is only noted. */
async function reportOutage(look: Look, error: unknown): Promise<Outcome> {
  const { errorSince, askedAt } = look.schema;
  if (!isSluiceError(error)) logFailure(error, "a look at a schema failed");
  const because = isSluiceError(error) ? error.message : "Sluice failed unexpectedly. The server's log says where.";
  const [now, isConfirmed] = [Date.now(), errorSince !== null || askedAt !== null];
  const watched = watchedBy(look);
  if (isConfirmed) await takeSights(look, seenAs(watched, { type: "unreachable", because }));
  const wait = isConfirmed ? SCHEMA_LIMITS.retryAfter : SCHEMA_LIMITS.confirmAfter;
  return { error: because, errorSince: errorSince ?? now, allDueAt: now, dueAt: now + wait };
}

async function lookIfDue(schema: Schema, outer: AbortSignal): Promise<Outcome> {
  if (schema.askedAt !== null) await retireExcluded(schema);
  const [roster, startedAt] = [await readRoster(schema), Date.now()];
  if (nextLookAt(schema, roster) > startedAt) return {};
  const cancelling = new AbortController();
  const look: Look = {
    schema,
    startedAt,
    members: new Map(roster.map((member) => [member.name, member])),
    datasets: new Map(roster.map(({ name, dataset }) => [name, dataset])),
    cancel: () => cancelling.abort(),
    signal: AbortSignal.any([outer, cancelling.signal]),
  };
  return reachAndSurvey(look)
    .catch((error: unknown) => (look.signal.aborted ? Promise.reject(error) : reportOutage(look, error)))
    .catch((error: unknown) => (cancelling.signal.aborted ? {} : Promise.reject(error)));
}

export async function findDueSchemas(): Promise<number[]> {
  const due = await db().prisma.monitoredSchema.findMany({
    where: { dueAt: { lte: Date.now() } },
    orderBy: { dueAt: "asc" },
    select: { id: true },
  });
  return due.map(({ id }) => id);
}

/** The caller holds the schema's lease. A look that is cut short stays due, and carries on with the tables that it left. */
export async function lookAtSchema(id: number, signal: AbortSignal): Promise<void> {
  const { monitoredSchema } = db().prisma;
  const schema = await monitoredSchema.findUnique({ where: { id } });
  if (!schema || schema.dueAt > Date.now()) return;
  if (schema.paused) return pauseTables(schema);
  const outcome = await lookIfDue(schema, signal);
  // If someone has asked or paused meanwhile, their turn stands.
  await monitoredSchema.updateMany({
    where: { id, dueAt: schema.dueAt },
    data: { askedAt: null, dueAt: nextSlot(Date.now(), CADENCES.critical), ...outcome },
  });
}
