import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { normaliseName } from "@/lib/model/names";
import { DEFAULT_EXCLUDE } from "@/lib/model/schemas/patterns";
import { SCHEMA_JOB } from "@/lib/model/schemas/vocabulary";
import { DONE, type Done } from "@/lib/model/views/common";
import type { NewSchema, OneSchema, SchemaChange, SchemaView } from "@/lib/model/views/schemas";
import { db } from "@/lib/platform/store/current";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { wakeJob } from "@/lib/platform/wake";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { audit } from "@/lib/services/audit";
import { authoriseIn } from "@/lib/services/authorise";
import { loadSchema, nameOf, type Schema, subjectOf } from "./find";
import { findPath } from "./offer";
import { viewSchema } from "./read";
import { readRoster } from "./roster";
import { pauseTables, retireExcluded, retireTables } from "./wind-down";

function askedAt(now: number): Pick<Schema, "askedAt" | "allDueAt" | "dueAt"> {
  return { askedAt: now, allDueAt: now, dueAt: now };
}

/** Two servers can both have a `shop.public.orders`, and their results must not mix. */
async function suffixFor(
  tx: Transaction,
  schema: Pick<Schema, "environment" | "connection" | "catalog" | "schema">,
): Promise<string> {
  const all = await tx.prisma.monitoredSchema.findMany({ where: { environment: schema.environment } });
  const namesakes = all.filter((each) => normaliseName(nameOf(each)) === normaliseName(nameOf(schema)));
  const own = namesakes.find(({ connection }) => connection === schema.connection);
  if (own) throw new SluiceError("conflict", `${subjectOf(own)} is monitored already, with the id ${own.id}.`);
  // A connection's schemas keep one ending, so that lineage between them holds.
  const sibling = all.find(({ connection, catalog }) => connection === schema.connection && catalog === schema.catalog);
  return namesakes.some(({ suffix }) => suffix === "") ? `@${schema.connection}` : (sibling?.suffix ?? "");
}

export async function monitorSchema(actor: Actor, input: NewSchema): Promise<SchemaView> {
  authoriseAdmin(actor);
  const { connection, include = [], exclude = DEFAULT_EXCLUDE, countViews = false } = input;
  const environment = authoriseIn(actor, "admin", input.environment);
  const [catalog, name] = await findPath(connection, input.schema);
  const created = await transact(async (tx) => {
    const place = { environment, connection, catalog, schema: name };
    const choices = { include: JSON.stringify(include), exclude: JSON.stringify(exclude), countViews };
    const data = { ...place, ...choices, suffix: await suffixFor(tx, place), ...askedAt(tx.now) };
    const schema = await tx.prisma.monitoredSchema.create({ data });
    await audit(tx, actor, "schema.monitor", subjectOf(schema));
    return schema;
  });
  wakeJob(SCHEMA_JOB);
  return viewSchema(created);
}

/** Editors may pause. What the connection reads is for admins to say. */
export async function changeSchema(actor: Actor, { id, paused, ...choices }: SchemaChange): Promise<SchemaView> {
  const { include, exclude, countViews } = choices;
  const isChosen = Object.values(choices).some((choice) => choice !== undefined);
  if (isChosen) authoriseAdmin(actor);
  const schema = await transact(async (tx) => {
    const before = await loadSchema(tx, actor, "editor", id);
    const isSwitched = paused !== undefined && paused !== before.paused;
    if (!isChosen && !isSwitched) return before;
    if (isChosen) await audit(tx, actor, "schema.change", subjectOf(before), JSON.stringify(choices));
    if (isSwitched) await audit(tx, actor, paused ? "schema.pause" : "schema.resume", subjectOf(before));
    const turn =
      (paused ?? before.paused) ? { askedAt: null, dueAt: tx.now, error: null, errorSince: null } : askedAt(tx.now);
    const patterns = { include: include && JSON.stringify(include), exclude: exclude && JSON.stringify(exclude) };
    return tx.prisma.monitoredSchema.update({ where: { id }, data: { ...patterns, countViews, paused, ...turn } });
  });
  if (isChosen) await retireExcluded(schema);
  if (schema.paused) await pauseTables(schema);
  else wakeJob(SCHEMA_JOB);
  return viewSchema(schema);
}

export async function lookNow(actor: Actor, { id }: OneSchema): Promise<SchemaView> {
  const schema = await transact(async (tx) => {
    const before = await loadSchema(tx, actor, "editor", id);
    if (before.paused) throw new SluiceError("conflict", `${nameOf(before)} is paused. Resume it to look at it.`);
    await audit(tx, actor, "schema.look", subjectOf(before));
    return tx.prisma.monitoredSchema.update({ where: { id }, data: askedAt(tx.now) });
  });
  wakeJob(SCHEMA_JOB);
  return viewSchema(schema);
}

/** It is paused first, which ends a look that is under way. */
export async function stopMonitoring(actor: Actor, { id }: OneSchema): Promise<Done> {
  authoriseAdmin(actor);
  const schema = await loadSchema(db(), actor, "admin", id);
  await transact((tx) =>
    tx.prisma.monitoredSchema.updateMany({ where: { id }, data: { paused: true, askedAt: null } }),
  );
  await retireTables(schema, await readRoster(schema), "Monitoring was stopped.");
  await transact(async (tx) => {
    await tx.prisma.monitoredSchema.deleteMany({ where: { id } });
    await audit(tx, actor, "schema.stop", subjectOf(schema));
  });
  return DONE;
}
