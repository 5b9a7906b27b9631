import { withWarehouse } from "@/lib/engine/warehouse/open";
import { fromOf, selectsOf } from "@/lib/engine/warehouse/pulls/selects";
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import { groupBy } from "@/lib/model/collections";
import { PULL_SPECS, type PullKind } from "@/lib/model/pulls";
import { DAY, HOUR, MINUTE } from "@/lib/model/time";
import type { Brought } from "@/lib/model/views/pulls";
import type { Pull } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { findConnection } from "@/lib/services/connections/find";
import { withLease } from "@/lib/services/leases";
import { leaseOf } from "./read";
import { noteFailure, noteSuccess } from "./settle";
import { storeRows } from "./store-rows";

/** A stopped SQL warehouse can take several minutes to start. */
const STATEMENT_MS = 15 * MINUTE;
/** After this a backfill lets its connection's other pulls have a turn. */
const TURN_MS = MINUTE;

/** What one statement covers. It halves with each failure, in case there were too many rows to read in time. */
function periodOf({ kind, failures }: Pull): number {
  // Lineage is grouped, so a longer period brings hardly more rows. It is read by whole days.
  const [usual, least] = PULL_SPECS[kind as PullKind].reads === "lineage" ? [8 * DAY, DAY] : [2 * DAY, HOUR];
  return Math.max(least, usual / 2 ** failures);
}

/** Moves the position, unless the pull was removed or started again meanwhile. Says whether to go on. */
async function advance({ id, epoch }: Pull, position: number, brought: Brought): Promise<boolean> {
  const { pull } = db().prisma;
  await pull.updateMany({ where: { id, epoch }, data: { position, isBehind: true, brought: JSON.stringify(brought) } });
  return (await pull.count({ where: { id, epoch, dueAt: { not: null } } })) > 0;
}

/** Reads period after period. Says whether it reached the present. */
async function readPeriods(warehouse: Warehouse, pull: Pull, signal: AbortSignal): Promise<boolean> {
  const kind = pull.kind as PullKind;
  const source = { kind, source: pull.source, only: JSON.parse(pull.only) };
  const selects = selectsOf(source, await warehouse.describe(`SELECT * FROM ${fromOf(source)}`));
  const brought: Brought =
    pull.isBehind && pull.brought ? JSON.parse(pull.brought) : { added: {}, known: 0, skipped: {}, notes: [] };
  const store = (select: string): Promise<void> =>
    storeRows(
      warehouse.stream(select),
      { kind, environment: pull.environment, columns: selects.columns, brought },
      signal,
    );

  const now = Date.now();
  if (pull.position === null && selects.before) await store(selects.before(pull.startAt));
  const known = Math.min(now, pull.position ?? pull.startAt);
  let from = Math.max(pull.startAt, known - pull.overlapHours * HOUR);
  // A turn never ends within the overlap, where the next would begin again.
  while (from < now && (from <= known || Date.now() < now + TURN_MS)) {
    const to = Math.min(now, from + periodOf(pull));
    await store(selects.between(from, to));
    if (!(await advance(pull, Math.max(known, to), brought))) return to === now;
    from = to;
  }
  return from >= now;
}

async function runPull(id: number, signal: AbortSignal): Promise<void> {
  // Read under the lease, since another server may just have done it.
  const pull = await db().prisma.pull.findFirst({ where: { id, dueAt: { lte: Date.now() } } });
  if (!pull) return;
  try {
    const options = { timeoutMs: STATEMENT_MS, timezone: "UTC", signal };
    const connection = await findConnection(pull.connection);
    await noteSuccess(
      pull,
      await withWarehouse(connection, options, (warehouse) => readPeriods(warehouse, pull, signal)),
    );
  } catch (error) {
    // Cut short by a stop or a lost lease, it stays due.
    if (!signal.aborted) await noteFailure(pull, error);
  }
}

/** A connection's pulls take turns, which bounds memory and the load on its workspace. */
export async function runDuePulls(stopping: AbortSignal): Promise<void> {
  const where = { dueAt: { lte: Date.now() } };
  const due = await db().prisma.pull.findMany({ where, orderBy: [{ dueAt: "asc" }, { id: "asc" }] });
  async function takeTurns(pulls: Pull[]): Promise<void> {
    for (const pull of pulls) {
      if (stopping.aborted) return;
      await withLease(leaseOf(pull), (lost) => runPull(pull.id, AbortSignal.any([stopping, lost])));
    }
  }
  await Promise.all(Array.from(groupBy(due, ({ connection }) => connection).values(), takeTurns));
}
