// The sample's teams have been working their queues, so that its backlog and its ledger have a past.
import { groupBy } from "@/lib/model/collections";
import { closed } from "@/lib/model/quarantine/row";
import type { ActionSpec } from "@/lib/model/quarantine/words";
import { DAY, HOUR } from "@/lib/model/time";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { transact } from "@/lib/platform/store/transaction";
import { ORDERS } from "@/lib/sample/orders";
import type { SampleSetting } from "@/lib/services/sample/setting";
import { byWork } from "./actions/sweep";
import { loadBlocks, saveBlocks } from "./blocks/store";

const NOTE = "The source confirmed that these were never real.";

export async function addSampleQueue({ environment, now }: SampleSetting): Promise<void> {
  const old = await db().query<{ id: number; datasetId: number; run: string; at: number }>(sql`
    SELECT b.id, b."datasetId", r.key AS run, r.at FROM "Dataset" d CROSS JOIN "QuarantineBlock" b CROSS JOIN "Run" r
    WHERE d.environment = ${environment} AND d.sample AND b."datasetId" = d.id AND b.standing = 'live' AND r.id = b."runId"
      AND (b.at < ${now - 12 * DAY} OR d.name = ${ORDERS} AND b.at < ${now - 6 * DAY}) ORDER BY r.at, r.id`);
  await transact(async (tx) => {
    const blocks = await loadBlocks(
      tx,
      old.map(({ id }) => id),
    );
    for (const [position, own] of [...groupBy(blocks, ({ head }) => head.runId).values()].entries()) {
      const { datasetId, run, at: loadedAt } = old.find(({ id }) => id === own[0]?.head.id) as (typeof old)[number];
      const rows = own.flatMap((block) => block.rows);
      const at = loadedAt + (30 + ((position * 7) % 20)) * HOUR;
      const spec: ActionSpec = { filter: { run, state: "pending" }, note: NOTE };
      const done = { state: "done", progress: 1, changed: rows.length, at, endedAt: at };
      const { id } = await tx.prisma.quarantineAction.create({
        data: { datasetId, kind: "discard", by: "sample data", asOf: tx.revision, spec: JSON.stringify(spec), ...done },
      });
      const discard = byWork((work) => closed(work, "discarded", at, id));
      for (const row of rows) row.block.change(row, discard(row));
    }
    await saveBlocks(tx, blocks);
  });
}
