// A block holds rows of one run. When a load arrives after its rows, their blocks move to it, and one that has rows
// of two loads is cut.
import { Block } from "@/lib/model/quarantine/block";
import type { Place } from "@/lib/model/quarantine/join";
import { addTo } from "@/lib/model/quarantine/summary";
import { insertRows, updateRows } from "@/lib/platform/store/bulk";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";
import { insertBlocks, loadBlocks, readSummaries, saveBlocks } from "@/lib/services/quarantine/blocks/store";
import { adjustTallies } from "@/lib/services/quarantine/tally";

const COLUMNS = {
  id: "int",
  datasetId: "int",
  firstAt: "float",
  lastAt: "float",
  reasons: "text",
  run: "text",
  times: "text",
} as const;

export interface Span {
  block: Block;
  times: number[];
  run: string | null | undefined;
}

export type ReasonCounts = [reasons: string[], rows: number][];

export async function writeSpans(tx: Transaction, spans: Span[]): Promise<void> {
  const rows = spans.map(({ block: { head, works }, times, run }) => {
    const counts = new Map<string, number>();
    for (const { reasons, firstReasons = reasons } of works) addTo(counts, JSON.stringify(firstReasons));
    const [firstAt = 0] = times;
    return {
      id: head.id,
      datasetId: head.datasetId,
      firstAt,
      lastAt: times.at(-1),
      reasons: `[${Array.from(counts, ([reasons, count]) => `[${reasons},${count}]`).join()}]`,
      run,
      times: JSON.stringify(times.map((at) => at - firstAt)),
    };
  });
  await insertRows(tx, "QuarantineSpan", COLUMNS, rows);
}

/** Where each stretch of neighbours that `together` joins begins and ends. */
export function stretchesOf<Item>(items: Item[], together: (a: Item, b: Item) => boolean): [number, number][] {
  const starts = items.flatMap((item, index) => (index > 0 && together(items[index - 1] as Item, item) ? [] : index));
  return starts.map((start, index) => [start, starts[index + 1] ?? items.length]);
}

export interface Placed {
  blockId: number;
  place: Place;
}

/** Gives the pieces, which are still with the block's run. All but the first have new ids, and keep their work. */
export async function cutBlock(
  tx: Transaction,
  id: number,
  placeOf: (at: number, run: string | null) => Place,
): Promise<Placed[]> {
  const { firstAt, run, ...span } = await tx.prisma.quarantineSpan.findUniqueOrThrow({ where: { id } });
  const times = (JSON.parse(span.times) as number[]).map((offset) => firstAt + offset);
  const places = times.map((at) => placeOf(at, run));
  const [whole] = (await loadBlocks(tx, [id])) as [Block];
  const pieces = stretchesOf(places, (a, b) => a === b).map(([start, end]) => {
    const rows = whole.allRows.slice(start, end);
    // A batch goes on knowing a row by the id that it had.
    const works = rows.map(({ id, work }) =>
      start > 0 && work.state === "releasing" ? { ...work, ticket: work.ticket ?? id } : work,
    );
    const block = new Block({ ...whole.head }, works, whole.originals.slice(start, end));
    return { block, run, times: times.slice(start, end), place: places[start] as Place };
  });
  const [first, ...others] = pieces.map(({ block }) => block) as [Block, ...Block[]];
  first.isChanged = first.valuesChanged = first.originalsChanged = true;
  await saveBlocks(tx, [first]);
  const { sender, added } = await tx.prisma.quarantineBlock.findUniqueOrThrow({ where: { id } });
  await insertBlocks(tx, others, sender);
  await tx.execute(
    sql`UPDATE "QuarantineBlock" SET added = ${added} WHERE id IN ${idList(others.map(({ head }) => head.id))}`,
  );
  await tx.prisma.quarantineSpan.delete({ where: { id } });
  await writeSpans(tx, pieces);
  return pieces.map(({ block, place }) => ({ blockId: block.head.id, place }));
}

export async function moveBlocks(tx: Transaction, moves: Placed[]): Promise<void> {
  if (moves.length === 0) return;
  const ids = moves.map(({ blockId }) => blockId);
  const before = await readSummaries(tx, ids);
  await updateRows(
    tx,
    "QuarantineBlock",
    { runId: "int", standing: "text", asideAt: "float", revision: "float" },
    moves.map(({ blockId: id, place }) => ({
      id,
      runId: place.id,
      standing: "live",
      asideAt: null,
      revision: tx.revision,
    })),
  );
  await tx.execute(sql`
    UPDATE "QuarantineBlock" SET at = (SELECT at FROM "Run" WHERE id = "QuarantineBlock"."runId") WHERE id IN ${idList(ids)}`);
  await adjustTallies(tx, before, await readSummaries(tx, ids));
}
