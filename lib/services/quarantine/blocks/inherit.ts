// When a delivery is evaluated again, each of its rows that is unchanged takes over what was done to it before. So a
// repair is not lost, and a row that was released or discarded is not queued a second time.

import { setImmediate as nextTurn } from "node:timers/promises";
import { fingerprintOf } from "@/lib/engine/release/fingerprint";
import { chunksOf, entryOf } from "@/lib/model/collections";
import { type Block, Row } from "@/lib/model/quarantine/block";
import { after, BLOCK_ROWS, blockOfRow, isWorked, type Work } from "@/lib/model/quarantine/row";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { NOTHING, sql } from "@/lib/platform/store/statement";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { findRespellings, type Identify } from "./respelt";
import { loadBlocks, saveBlocks } from "./store";

const BLOCKS_AT_ONCE = 4;

/** The blocks `d` of the other loads `o` of the delivery of a run `r`, in which someone has acted. */
const DONORS = sql`"Run" o CROSS JOIN "QuarantineBlock" d WHERE o."datasetId" = r."datasetId" AND o.delivery = r.delivery
  AND o.id <> r.id AND d."runId" = o.id AND d.worked > 0`;

/** For the runs that now count. Their matching is left for later, as it can be long. */
export async function markHeirs(tx: Transaction, runIds: number[]): Promise<void> {
  if (runIds.length === 0) return;
  await tx.execute(sql`
    UPDATE "QuarantineBlock" SET "mayInherit" = true WHERE revision = ${tx.revision} AND "runId" IN (
      SELECT r.id FROM "Run" r WHERE r.id IN ${idList(runIds)} AND EXISTS (SELECT 1 FROM ${DONORS}))`);
}

/** Row ids by fingerprint. Among twins, those that have left for the target come last, and are taken first. */
async function findDonors(runId: number, respellings: Map<number, Identify>): Promise<Map<string, number[]>> {
  const blocks = await db().query<{ id: number }>(
    sql`SELECT d.id FROM "Run" r CROSS JOIN ${DONORS} AND r.id = ${runId} ORDER BY d.id`,
  );
  const donors = new Map<string, number[]>();
  for (const some of chunksOf(
    blocks.map(({ id }) => id),
    2 * BLOCKS_AT_ONCE,
  )) {
    for (const row of (await loadBlocks(db(), some)).flatMap(({ allRows }) => allRows)) {
      const { id, work, original, block } = row;
      if (!isWorked(work)) continue;
      const respelt = work.erased === undefined ? respellings.get(block.head.runId)?.(row) : undefined;
      for (const name of [work.erased ?? fingerprintOf(original.values), respelt ?? []].flat()) {
        const twins = entryOf(donors, name, (): number[] => []);
        if (work.batch) twins.push(id);
        else twins.unshift(id);
      }
    }
    await nextTurn();
  }
  return donors;
}

function inherited(heir: Row, { id, work, block }: Row, at: number): Work | undefined {
  const { reasons, notInTarget } = heir.work;
  const history = work.history && [
    ...work.history.filter(({ did }) => did !== "carried"),
    { at, did: "carried" as const },
  ];
  const carried = { ...work, history, since: work.since ?? block.head.at };
  if (work.state === "releasing") return { ...carried, ticket: work.ticket ?? id };
  if (work.state === "pending") return { ...carried, reasons, firstReasons: undefined };
  if (work.state !== "released" || !notInTarget) return carried;
  // The target has been emptied, or a resend in between withdrew the row.
  if (work.erased !== undefined) return undefined;
  return after(
    carried,
    { at, did: "returned" },
    { state: "pending", reasons, firstReasons: undefined, closedAt: undefined, batch: undefined, ticket: undefined },
  );
}

/** What is left behind is as if nobody had touched it, so that the work can come back if its run counts again. */
function vacated({ erased, reasons, firstReasons = reasons, malformed }: Work): Work {
  return erased === undefined
    ? { state: "pending", reasons: firstReasons, malformed }
    : { state: "superseded", reasons, erased: "" };
}

async function carry(
  tx: Transaction,
  ids: number[],
  donors: Map<string, number[]>,
  respellings: Identify[],
): Promise<void> {
  const due = await tx.query<{ id: number }>(sql`
    UPDATE "QuarantineBlock" SET "mayInherit" = false WHERE id IN ${idList(ids)} AND "mayInherit" RETURNING id`);
  const heirs = await loadBlocks(
    tx,
    due.map(({ id }) => id).sort((a, b) => a - b),
  );
  const loaded = new Map<number, Block | undefined>();
  async function takeDonor(fingerprint: string): Promise<Row | undefined> {
    const id = donors.get(fingerprint)?.pop();
    if (id === undefined) return undefined;
    if (!loaded.has(blockOfRow(id))) loaded.set(blockOfRow(id), (await loadBlocks(tx, [blockOfRow(id)]))[0]);
    const block = loaded.get(blockOfRow(id));
    const donor = block && new Row(block, id % BLOCK_ROWS);
    // Another server may have carried it meanwhile.
    return donor && isWorked(donor.work) && block.head.standing !== "live" ? donor : takeDonor(fingerprint);
  }
  for (const heir of heirs.flatMap(({ rows }) => rows)) {
    if (heir.state !== "pending" || isWorked(heir.work)) continue;
    let donor = await takeDonor(fingerprintOf(heir.original.values));
    for (const identify of respellings) donor ??= await takeDonor(identify(heir));
    if (!donor) continue;
    const work = inherited(heir, donor, tx.now);
    if (work) heir.block.change(heir, work);
    donor.block.change(donor, vacated(donor.work));
  }
  await saveBlocks(
    tx,
    [...heirs, ...loaded.values()].flatMap((block) => block ?? []),
  );
}

/** `wholeRunsOnly` waits for a run's last part, so that the earlier rows are read once and not for each part. */
export async function inheritWork({
  datasetId,
  wholeRunsOnly,
}: {
  datasetId?: number;
  wholeRunsOnly?: boolean;
}): Promise<void> {
  const sent = sql`SELECT sum(pending + releasing + released + superseded + discarded + expired) FROM "QuarantineBlock" WHERE "runId" = r.id`;
  const runs = await db().query<{ id: number }>(sql`
    SELECT r.id FROM "Run" r WHERE r.id IN (SELECT "runId" FROM "QuarantineBlock" WHERE "mayInherit" = true)
      ${datasetId === undefined ? NOTHING : sql`AND r."datasetId" = ${datasetId}`}
      ${wholeRunsOnly ? sql`AND coalesce(r.quarantined, 0) <= (${sent})` : NOTHING}`);
  for (const { id: runId } of runs) {
    const heirs = await db().prisma.quarantineBlock.findMany({
      where: { runId, mayInherit: true },
      select: { id: true },
      orderBy: { id: "asc" },
    });
    const respellings = await findRespellings(runId);
    const donors = await findDonors(runId, respellings);
    for (const some of chunksOf(
      heirs.map(({ id }) => id),
      BLOCKS_AT_ONCE,
    ))
      await transact((tx) => carry(tx, some, donors, [...respellings.values()]));
  }
}
