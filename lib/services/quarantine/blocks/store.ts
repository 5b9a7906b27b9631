// Reads and writes blocks. Whatever is derived from their rows is brought up to date here, and nowhere else.
import { known } from "@/lib/model/collections";
import { Block, type BlockHead, packWorks, unpackWorks } from "@/lib/model/quarantine/block";
import { sieveOf } from "@/lib/model/quarantine/sieve";
import { type BlockCounts, countBlock, type Summary, summarise } from "@/lib/model/quarantine/summary";
import { insertForIds, insertRows, updateRows } from "@/lib/platform/store/bulk";
import type { Db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";
import { readOffending } from "@/lib/services/quarantine/offending";
import { adjustTallies } from "@/lib/services/quarantine/tally";

const COUNT_COLUMNS = {
  revision: "float",
  pending: "int",
  releasing: "int",
  released: "int",
  superseded: "int",
  discarded: "int",
  expired: "int",
  kept: "int",
  worked: "int",
  erasableAt: "float",
  lastClosedAt: "float",
  closings: "text",
} as const;
const HEAD_COLUMNS = {
  datasetId: "int",
  runId: "int",
  at: "float",
  standing: "text",
  asideAt: "float",
  sender: "text",
  added: "float",
} as const;
const WORK_COLUMNS = { summary: "text", works: "text" } as const;

/** In the order of `ids`, without any that have been deleted. */
export async function loadBlocks(db: Db, ids: number[]): Promise<Block[]> {
  const stored = await db.query<BlockHead & { works: string; rows: string }>(sql`
    SELECT b.id, b."datasetId", b."runId", b.at, b.standing, b."asideAt", w.works, o."rows"
    FROM "QuarantineBlock" b CROSS JOIN "QuarantineWork" w CROSS JOIN "QuarantineOriginal" o
    WHERE b.id IN ${idList(ids)} AND w.id = b.id AND o.id = b.id`);
  const byId = new Map(stored.map(({ works, rows, ...head }) => [head.id, new Block(head, unpackWorks(works), rows)]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

export async function readSummaries(db: Db, ids: number[]): Promise<(BlockHead & Summary)[]> {
  const stored = await db.query<BlockHead & { summary: string }>(sql`
    SELECT b.id, b."datasetId", b."runId", b.at, b.standing, b."asideAt", w.summary
    FROM "QuarantineBlock" b CROSS JOIN "QuarantineWork" w WHERE b.id IN ${idList(ids)} AND w.id = b.id`);
  return stored.map(({ summary, ...head }) => ({ ...head, ...JSON.parse(summary) }));
}

function countsOf(
  tx: Transaction,
  block: Block,
): Omit<BlockCounts, "closings"> & { revision: number; closings: string | null } {
  const { closings, ...counts } = countBlock(block);
  return { ...counts, revision: tx.revision, closings: closings.length > 0 ? JSON.stringify(closings) : null };
}

async function summariesOf(tx: Transaction, blocks: Block[]): Promise<(BlockHead & Summary)[]> {
  const offending = await readOffending(
    tx,
    blocks.map(({ head }) => head.datasetId),
  );
  return blocks.map((block) => ({ ...block.head, ...summarise(block, known(offending, block.head.datasetId)) }));
}

function workOf(block: Block, { kinds, offences, grown }: Summary): { id: number; summary: string; works: string } {
  return { id: block.head.id, summary: JSON.stringify({ kinds, offences, grown }), works: packWorks(block.works) };
}

function sieveText({ rows }: Block): string {
  return Buffer.from(sieveOf(rows)).toString("base64");
}

function originalsOf({ head, originals }: Block): { id: number; rows: string } {
  return { id: head.id, rows: originals.some(Boolean) ? JSON.stringify(originals) : "[]" };
}

/** Gives the blocks their ids. */
export async function insertBlocks(tx: Transaction, blocks: Block[], sender: string): Promise<void> {
  const heads = blocks.map((block) => ({ ...block.head, ...countsOf(tx, block), sender, added: tx.revision }));
  const ids = await insertForIds(tx, "QuarantineBlock", { ...HEAD_COLUMNS, ...COUNT_COLUMNS }, heads);
  for (const [index, { head }] of blocks.entries()) head.id = ids[index] as number;
  const summaries = await summariesOf(tx, blocks);
  const works = blocks.map((block, index) => ({
    ...workOf(block, summaries[index] as Summary),
    sieve: sieveText(block),
  }));
  await insertRows(tx, "QuarantineWork", { id: "int", sieve: "text", ...WORK_COLUMNS }, works);
  await insertRows(tx, "QuarantineOriginal", { id: "int", rows: "text" }, blocks.map(originalsOf));
  await adjustTallies(tx, [], summaries);
}

/** Writes those that have changed. They must have been loaded in this transaction. */
export async function saveBlocks(tx: Transaction, loaded: Block[]): Promise<void> {
  const blocks = loaded.filter(({ isChanged }) => isChanged);
  if (blocks.length === 0) return;
  const before = await readSummaries(
    tx,
    blocks.map(({ head }) => head.id),
  );
  const summaries = await summariesOf(tx, blocks);
  const works = blocks.map((block, index) => ({
    ...workOf(block, summaries[index] as Summary),
    sieve: block.valuesChanged ? sieveText(block) : undefined,
  }));
  await updateRows(
    tx,
    "QuarantineBlock",
    COUNT_COLUMNS,
    blocks.map((block) => ({ id: block.head.id, ...countsOf(tx, block) })),
  );
  await updateRows(
    tx,
    "QuarantineWork",
    WORK_COLUMNS,
    works.filter(({ sieve }) => !sieve),
  );
  await updateRows(
    tx,
    "QuarantineWork",
    { ...WORK_COLUMNS, sieve: "text" },
    works.filter(({ sieve }) => sieve),
  );
  await updateRows(
    tx,
    "QuarantineOriginal",
    { rows: "text" },
    blocks.filter(({ originalsChanged }) => originalsChanged).map(originalsOf),
  );
  await adjustTallies(tx, before, summaries);
}
