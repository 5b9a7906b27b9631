import { entryOf } from "@/lib/model/collections";
import { Block } from "@/lib/model/quarantine/block";
import {
  BLOCK_CHARACTERS,
  BLOCK_ROWS,
  type BlockStanding,
  charactersIn,
  pendingWorkOf,
  type Work,
} from "@/lib/model/quarantine/row";
import type { TableRow } from "@/lib/model/quarantine/table-rows";
import type { QuarantinedRow } from "@/lib/model/report";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";
import type { Caller } from "@/lib/services/access/caller";
import { credentialOf } from "@/lib/services/quarantine/guard";
import { placeMasks } from "@/lib/services/quarantine/masks";
import { adjustTallies } from "@/lib/services/quarantine/tally";
import { insertBlocks, readSummaries } from "./store";

export interface HeldRows {
  datasetId: number;
  runId: number;
  at: number;
  standing: BlockStanding;
  rows: HeldRow[];
}

type HeldRow = QuarantinedRow & Pick<TableRow, "isRepeat">;

function* piecesOf(rows: HeldRow[]): Iterable<HeldRow[]> {
  let [start, size] = [0, 0];
  for (const [index, row] of rows.entries()) {
    size += charactersIn(row);
    if (index + 1 < rows.length && index + 1 - start < BLOCK_ROWS && size < BLOCK_CHARACTERS) continue;
    yield rows.slice(start, index + 1);
    [start, size] = [index + 1, 0];
  }
}

/** Stores rows, and adds those of live runs to their queues. Gives their blocks, in the rows' order. */
export async function holdRows(tx: Transaction, sender: Caller, held: HeldRows[]): Promise<Block[]> {
  if (held.length === 0) return [];
  const works = new Map<string, Work>();
  function workOf(row: HeldRow): Work {
    const work: Work = row.isRepeat ? { state: "superseded", reasons: row.reasons, erased: "" } : pendingWorkOf(row);
    return entryOf(works, [work.state, work.malformed, work.notInTarget, ...work.reasons].join("\0"), () => work);
  }
  const blocks = held.flatMap(({ rows, ...run }) =>
    Array.from(piecesOf(rows), (piece) => {
      const head = { ...run, id: 0, asideAt: run.standing === "live" ? null : tx.now };
      return new Block(
        head,
        piece.map(workOf),
        piece.map(({ origin, values }) => ({ origin, values })),
      );
    }),
  );
  await insertBlocks(tx, blocks, credentialOf(sender));
  await placeMasks(tx, held);
  return blocks;
}

const STANDING = sql`CASE WHEN r.stopped THEN 'stopped' WHEN r.replaced THEN 'replaced' ELSE 'live' END`;

/** Checking unchanged files again must not make their rows look new. */
const ARRIVED_AT = sql`coalesce((SELECT min(o.at) FROM "Run" o
  WHERE o."datasetId" = r."datasetId" AND o.delivery = r.delivery AND o."dataVersion" = r."dataVersion" AND NOT o.stopped AND NOT r.stopped), r.at)`;

/** Gives these runs' blocks the time and standing that the run now has. Nothing that was done to a row is lost. */
export async function followRuns(tx: Transaction, runIds: number[]): Promise<void> {
  if (runIds.length === 0) return;
  const runs = sql`(SELECT r.id, r.stopped OR r.replaced AS aside, ${STANDING} AS standing, ${ARRIVED_AT} AS at FROM "Run" r WHERE r.id IN ${idList(runIds)}) AS r`;
  const blocks = await tx.query<{ id: number }>(sql`
    SELECT b.id FROM ${runs} CROSS JOIN "QuarantineBlock" b WHERE b."runId" = r.id AND (b.standing <> r.standing OR b.at <> r.at)`);
  if (blocks.length === 0) return;
  const ids = blocks.map(({ id }) => id);
  const before = await readSummaries(tx, ids);
  await tx.execute(sql`
    UPDATE "QuarantineBlock" SET standing = r.standing, at = r.at, revision = ${tx.revision},
      "asideAt" = CASE WHEN r.aside THEN coalesce("asideAt", ${tx.now}) END,
      "erasableAt" = coalesce("erasableAt", CASE WHEN r.aside AND pending > 0 THEN CAST(${tx.now} AS double precision) END)
    FROM ${runs} WHERE "QuarantineBlock".id IN ${idList(ids)} AND "QuarantineBlock"."runId" = r.id`);
  await adjustTallies(tx, before, await readSummaries(tx, ids));
}
