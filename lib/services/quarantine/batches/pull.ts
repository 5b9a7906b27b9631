// A pipeline takes a batch that the server cannot deliver, and says what became of it.
import { open } from "node:fs/promises";
import type { Readable } from "node:stream";
import { type Actor, may, maySeeRows } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import type {
  BatchView,
  OneBatch,
  Planned,
  Planning,
  Pull,
  Receipt,
  Waiting,
} from "@/lib/model/views/quarantine-actions";
import type { InQueue } from "@/lib/model/views/quarantine-rows";
import type { Role } from "@/lib/model/vocabulary";
import type { Dataset } from "@/lib/platform/generated/sqlite/client";
import { withScratch } from "@/lib/platform/scratch";
import { db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";
import type { Caller } from "@/lib/services/access/caller";
import { audit } from "@/lib/services/audit";
import { authorise, authoriseIn } from "@/lib/services/authorise";
import { findCurrent } from "@/lib/services/contracts/find";
import { subjectOf } from "@/lib/services/datasets/load";
import { queueAction, waitFor } from "@/lib/services/quarantine/actions/start";
import { matchingRows } from "@/lib/services/quarantine/blocks/search";
import { credentialOf } from "@/lib/services/quarantine/guard";
import { collectBatch, searchBatch } from "./collect";
import { releasingIn, type StoredBatch, viewBatch } from "./read";

const CLOSING_SECONDS = 100;
const WRITER_MS = 10_000;

export async function findBatch(id: string): Promise<StoredBatch> {
  const batch = await db().prisma.quarantineBatch.findUnique({ where: { id }, omit: { receipt: true } });
  if (!batch) throw new SluiceError("not_found", `There is no batch ${id}.`);
  return batch;
}

/** An ingest token acts for whoever made it. One made with the admin token has no user. */
async function isForSteward(actor: Caller, { owner }: Dataset): Promise<boolean> {
  if (actor.role !== "ingest") return maySeeRows(actor, owner);
  const user = actor.userId && (await db().prisma.user.findUnique({ where: { id: actor.userId } }));
  return maySeeRows({ role: user ? (user.role as Role) : "admin", teams: actor.teams }, owner);
}

/** A batch is not masked, so it goes only to a token that sent its rows, or whose maker may see them. */
async function openBatch(
  actor: Caller,
  id: string,
): Promise<{ batch: StoredBatch; dataset: Dataset; hasSeen: boolean }> {
  authorise(actor, "ingest");
  if (actor.sessionHash)
    throw new SluiceError("forbidden", "A batch is pulled with a token, by `sluice quarantine pull`.");
  const batch = await findBatch(id);
  const dataset = await db().prisma.dataset.findUniqueOrThrow({ where: { id: batch.datasetId } });
  authoriseIn(actor, "ingest", dataset.environment);
  const credential = credentialOf(actor);
  const { entries } = await searchBatch(batch);
  const hasSeen =
    batch.pulledBy === credential || (entries.length > 0 && entries.every(({ sender }) => sender === credential));
  if (hasSeen || (await isForSteward(actor, dataset))) return { batch, dataset, hasSeen };
  throw new SluiceError(
    "forbidden",
    `This token did not send the rows of batch ${id}. Use the one that did, or one made by a steward of ${dataset.name} or an admin.`,
  );
}

/** Oldest first. It tells an ingest token nothing but that there is something to pull. */
export async function listWaiting(actor: Actor, { dataset: name, environment: asked }: InQueue): Promise<Waiting> {
  const environment = authoriseIn(actor, may(actor, "viewer") ? "viewer" : "ingest", asked);
  const alias = await db().prisma.alias.findUnique({ where: { environment_name: { environment, name } } });
  const where = { datasetId: alias?.datasetId ?? 0, stage: "waiting" };
  const batches = await db().prisma.quarantineBatch.findMany({
    where,
    omit: { receipt: true },
    orderBy: { id: "asc" },
  });
  return { items: batches.map((batch) => ({ id: batch.id, rows: releasingIn(batch) })), next: null };
}

/** The same rows under the same ids, however often it is pulled, until it is acknowledged. */
export async function pullBatch(actor: Caller, { id, reason }: Pull): Promise<{ bytes: number; lines: Readable }> {
  const { dataset, hasSeen } = await openBatch(actor, id);
  if (!hasSeen && actor.userId !== undefined && !reason)
    throw new SluiceError(
      "forbidden",
      `This token did not send the rows of batch ${id}, so pulling would reveal them. Say why, with \`sluice quarantine pull --reason\`.`,
    );
  const batch = await transact(async (tx) => {
    const [pulled] = await tx.prisma.quarantineBatch.updateManyAndReturn({
      where: { id, stage: "waiting" },
      data: { pulledAt: tx.now, pulledBy: credentialOf(actor) },
    });
    if (!pulled) throw new SluiceError("conflict", `Batch ${id} is not waiting to be pulled.`);
    await audit(tx, actor, "quarantine.pull", subjectOf(dataset), `Batch ${id}${reason ? `: ${reason}` : ""}`);
    return pulled;
  });
  const current = await findCurrent(db(), dataset.id);
  if (!current) throw new SluiceError("conflict", `${dataset.name} has no contract.`);
  // An open file outlives its folder.
  const file = await withScratch(async (scratch) => open((await collectBatch(batch, current.contract, scratch)).path));
  return { bytes: (await file.stat()).size, lines: file.createReadStream() };
}

/** A mistaken id would leave the row that was meant to be closed as delivered. */
async function refuseStrangers(batch: StoredBatch, { superseded, refused }: Receipt): Promise<void> {
  const named = new Set([...superseded, ...refused.flatMap(({ ids }) => ids)]);
  if (named.size === 0) return;
  for await (const rows of matchingRows(await searchBatch(batch)))
    for (const { id, work } of rows) named.delete(work.ticket ?? id);
  const [stranger] = named;
  if (stranger !== undefined && (await findBatch(batch.id)).stage === "waiting")
    throw new SluiceError("invalid", `Batch ${batch.id} has no row ${stranger}. Name each row by the id on its line.`);
}

/** `readPlanning` is called only for someone who may send one. */
export async function planBatch(
  actor: Caller,
  { id }: OneBatch,
  readPlanning: () => Promise<Planning>,
): Promise<Planned> {
  await openBatch(actor, id);
  const { plan, writer } = await readPlanning();
  return transact(async ({ prisma, now }) => {
    const batch = await prisma.quarantineBatch.findUniqueOrThrow({ where: { id } });
    if (batch.stage !== "waiting" || batch.pulledAt === null)
      throw new SluiceError("conflict", `Batch ${id} has not been pulled, or has been acknowledged.`);
    if (batch.writerUntil > now && batch.writer !== writer) return { isYours: false, plan: null };
    const data = { writer, writerUntil: writer ? now + WRITER_MS : 0, receipt: plan && JSON.stringify(plan) };
    await prisma.quarantineBatch.update({ where: { id }, data, select: { id: true } });
    return { isYours: true, plan: JSON.parse(batch.receipt ?? "null") };
  });
}

/** Acknowledging again changes nothing. `readReceipt` is called only for someone who may send one. */
export async function acknowledgeBatch(
  actor: Caller,
  { id }: OneBatch,
  readReceipt: () => Promise<Receipt>,
): Promise<BatchView> {
  const { batch, dataset } = await openBatch(actor, id);
  const sent = await readReceipt();
  if (batch.stage === "waiting") await refuseStrangers(batch, sent);
  const receipt = JSON.stringify(sent);
  const action = await transact(async (tx) => {
    const { stage, pulledAt } = await tx.prisma.quarantineBatch.findUniqueOrThrow({
      where: { id },
      omit: { receipt: true },
    });
    if (pulledAt === null) throw new SluiceError("conflict", `Batch ${id} has not been pulled.`);
    if (stage !== "waiting")
      return tx.prisma.quarantineAction.findFirstOrThrow({
        where: { datasetId: dataset.id, batchId: id },
        orderBy: { id: "desc" },
      });
    await tx.prisma.quarantineBatch.update({ where: { id }, data: { stage: "closing", receipt, deliveredAt: tx.now } });
    return queueAction(tx, actor, dataset, { kind: "deliver", batchId: id });
  });
  await waitFor(action, CLOSING_SECONDS);
  return viewBatch(await findBatch(id));
}
