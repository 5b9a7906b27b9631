// A stream quarantines a few messages at a time. They fill up the run's last block, or a year would make millions.
import { sumBy } from "@/lib/model/collections";
import { BLOCK_CHARACTERS, BLOCK_ROWS, charactersIn, pendingWorkOf } from "@/lib/model/quarantine/row";
import type { QuarantinedRow } from "@/lib/model/report";
import { sql } from "@/lib/platform/store/statement";
import type { Intake } from "@/lib/services/ingest/intake";
import { type HeldRows, holdRows } from "@/lib/services/quarantine/blocks/hold";
import { loadBlocks, saveBlocks } from "@/lib/services/quarantine/blocks/store";
import { credentialOf } from "@/lib/services/quarantine/guard";
import { placeMasks } from "@/lib/services/quarantine/masks";

type Place = Omit<HeldRows, "rows" | "standing">;

/** Gives the rows that found no room. */
async function topUp({ tx, actor }: Intake, place: Place, rows: QuarantinedRow[]): Promise<QuarantinedRow[]> {
  const last = await tx.query<{ id: number }>(sql`
    SELECT id FROM "QuarantineBlock" WHERE "runId" = ${place.runId} AND sender = ${credentialOf(actor)} ORDER BY id DESC LIMIT 1`);
  const [block] = await loadBlocks(
    tx,
    last.map(({ id }) => id),
  );
  if (!block) return rows;
  let room = BLOCK_CHARACTERS - sumBy(block.originals, (original) => (original ? charactersIn(original) : 0));
  const fitting = rows.slice(0, BLOCK_ROWS - block.works.length).filter((row) => {
    room -= charactersIn(row);
    return room >= 0;
  });
  for (const row of fitting)
    block.append({ ...pendingWorkOf(row), added: tx.revision }, { origin: row.origin, values: row.values });
  await saveBlocks(tx, [block]);
  await placeMasks(tx, [{ ...place, rows: fitting }]);
  return rows.slice(fitting.length);
}

export async function holdMessages(intake: Intake, place: Place, messages: QuarantinedRow[]): Promise<void> {
  const rows = messages.length > 0 ? await topUp(intake, place, messages) : [];
  if (rows.length > 0) await holdRows(intake.tx, intake.actor, [{ ...place, standing: "live", rows }]);
}
