import { partsOfName } from "@/lib/engine/warehouse/names";
import type { Actor } from "@/lib/model/actor";
import { engineOf } from "@/lib/model/connection";
import { SluiceError } from "@/lib/model/errors";
import { normaliseName } from "@/lib/model/names";
import { PULL_SPECS, PULLS_JOB, type PullKind } from "@/lib/model/pulls";
import { DAY, dayOf, HOUR, MINUTE } from "@/lib/model/time";
import { DONE, type Done } from "@/lib/model/views/common";
import type { NewPull, OnePull, PullChange, PullView } from "@/lib/model/views/pulls";
import type { Pull } from "@/lib/platform/generated/sqlite/client";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { wakeJob } from "@/lib/platform/wake";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { audit } from "@/lib/services/audit";
import { findConnection } from "@/lib/services/connections/find";
import { labelOf, viewsOf } from "./read";

/** Alone, or in the address of the pipeline's page. */
const PIPELINE_ID = /(?:^|\/pipelines\/)([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?:$|[/?#])/i;

function pipelineIdIn(text: string): string {
  const id = PIPELINE_ID.exec(text)?.[1];
  if (id) return id.toLowerCase();
  throw new SluiceError(
    "invalid",
    `"${text}" is not a pipeline's id. Paste the id, or the address of the pipeline's page.`,
  );
}

function sourceOf(kind: PullKind, given: string | undefined): string {
  const source = given ?? PULL_SPECS[kind].table;
  if (!source)
    throw new SluiceError(
      "invalid",
      `Give the ${kind === "pipeline" ? "pipeline's id" : "table's name"} as the source.`,
    );
  if (kind === "pipeline") return pipelineIdIn(source);
  if (partsOfName(source).length > 3)
    throw new SluiceError("invalid", `${source} is not a table's name, like main.ops.event_log.`);
  return source.toLowerCase();
}

function onlyOf(kind: PullKind, given: string[]): string {
  const { limitedTo, label } = PULL_SPECS[kind];
  if (!limitedTo && given.length > 0) throw new SluiceError("invalid", `"${label}" cannot be limited with only.`);
  const names = given.map(limitedTo === "pipelines" ? pipelineIdIn : normaliseName);
  const dotted = names.find((name) => name.includes("."));
  if (dotted) throw new SluiceError("invalid", `${dotted} is not a catalog's name. Leave out the schema and table.`);
  return JSON.stringify([...new Set(names)].sort());
}

/** At midnight, so that the first day's counts are whole. */
function startOf(now: number, backfillDays: number): number {
  return (dayOf(now) - backfillDays) * DAY;
}

async function refuseTwin(
  tx: Transaction,
  {
    id,
    connection,
    environment,
    kind,
    source,
  }: Pick<Pull, "connection" | "environment" | "kind" | "source"> & { id?: number },
): Promise<void> {
  const twin = await tx.prisma.pull.findFirst({ where: { connection, environment, kind, source } });
  if (twin && twin.id !== id)
    throw new SluiceError("conflict", `${source} is already pulled into ${environment}. Edit that pull.`);
}

async function findPull(tx: Transaction, id: number): Promise<Pull> {
  const pull = await tx.prisma.pull.findUnique({ where: { id } });
  if (!pull) throw new SluiceError("not_found", "There is no such pull.");
  return pull;
}

function auditPull(tx: Transaction, actor: Actor, action: string, pull: Pull): Promise<void> {
  return audit(tx, actor, `pull.${action}`, pull.connection, `${labelOf(pull)}: ${pull.source}`);
}

async function save(actor: Actor, action: string, write: (tx: Transaction) => Promise<Pull>): Promise<PullView> {
  const saved = await transact(async (tx) => {
    const pull = await write(tx);
    await auditPull(tx, actor, action, pull);
    return pull;
  });
  const [view] = await viewsOf([saved]);
  wakeJob(PULLS_JOB);
  return view as PullView;
}

export async function createPull(actor: Actor, input: NewPull): Promise<PullView> {
  authoriseAdmin(actor);
  const { name: connection, kind, environment = actor.environment, team } = input;
  if (engineOf((await findConnection(connection)).url) !== "databricks") {
    throw new SluiceError("invalid", `${connection} is not a Databricks connection.`);
  }
  const spec = PULL_SPECS[kind];
  const {
    everyMinutes = spec.everyMinutes,
    overlapHours = spec.overlapHours,
    backfillDays = spec.backfillDays,
  } = input;
  const what = {
    connection,
    environment,
    kind,
    source: sourceOf(kind, input.source),
    only: onlyOf(kind, input.only ?? []),
  };
  return save(actor, "create", async (tx) => {
    await refuseTwin(tx, what);
    return tx.prisma.pull.create({
      data: { ...what, everyMinutes, overlapHours, team, startAt: startOf(tx.now, backfillDays), dueAt: tx.now },
    });
  });
}

export async function changePull(actor: Actor, { id, backfillDays, ...change }: PullChange): Promise<PullView> {
  authoriseAdmin(actor);
  const action = change.paused === undefined ? "change" : change.paused ? "pause" : "resume";
  return save(actor, action, async (tx) => {
    const pull = await findPull(tx, id);
    const kind = pull.kind as PullKind;
    const source = sourceOf(kind, change.source ?? pull.source);
    const only = change.only ? onlyOf(kind, change.only) : pull.only;
    await refuseTwin(tx, { ...pull, source });
    // The position says nothing about rows that were not asked for until now.
    const startsAgain = backfillDays !== undefined || source !== pull.source || only !== pull.only;
    // A pull that has been failing for longer than the usual backfill must not skip what it missed.
    const missedFrom = dayOf((pull.position ?? pull.startAt) - pull.overlapHours * HOUR) * DAY;
    const usualStart = Math.min(startOf(tx.now, PULL_SPECS[kind].backfillDays), Math.max(pull.startAt, missedFrom));
    const again = startsAgain && {
      startAt: backfillDays === undefined ? usualStart : startOf(tx.now, backfillDays),
      position: null,
      isBehind: false,
      epoch: pull.epoch + 1,
    };
    const soonest = startsAgain ? tx.now : tx.now + (change.everyMinutes ?? pull.everyMinutes) * MINUTE;
    const dueAt = (change.paused ?? pull.paused) ? null : Math.min(pull.dueAt ?? tx.now, soonest);
    return tx.prisma.pull.update({ where: { id }, data: { ...change, source, only, ...again, dueAt } });
  });
}

/** A paused pull runs once, and stays paused. */
export async function requestPull(actor: Actor, { id }: OnePull): Promise<PullView> {
  authoriseAdmin(actor);
  return save(actor, "run", async (tx) => {
    await findPull(tx, id);
    return tx.prisma.pull.update({ where: { id }, data: { dueAt: tx.now } });
  });
}

export async function removePull(actor: Actor, { id }: OnePull): Promise<Done> {
  authoriseAdmin(actor);
  await transact(async (tx) => {
    await auditPull(tx, actor, "remove", await findPull(tx, id));
    await tx.prisma.pull.delete({ where: { id } });
  });
  return DONE;
}
