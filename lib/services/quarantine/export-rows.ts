import type { Actor } from "@/lib/model/actor";
import { known } from "@/lib/model/collections";
import { MALFORMED_TEXT, WELL_FORMED } from "@/lib/model/contract/rules";
import { formatList } from "@/lib/model/format";
import { valueIn } from "@/lib/model/quarantine/row";
import { describeRows } from "@/lib/model/quarantine/words";
import type { Selection } from "@/lib/model/views/quarantine-rows";
import { transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { subjectOf } from "@/lib/services/datasets/load";
import { matchingRows, searchBlocks } from "./blocks/search";
import { openSight } from "./sight";
import { runsOf } from "./view-rows";

type Line = (string | number | null)[];

/** The header, and then the matching rows under the same masks as on the page. */
export async function exportRows(actor: Actor, input: Selection): Promise<AsyncIterable<Line[]>> {
  const sight = await openSight(actor, input);
  const search = await searchBlocks(sight.dataset.id, input.filter);
  const hasLines = search.entries.some(({ kinds }) => kinds.some(({ reasons }) => reasons.includes(WELL_FORMED)));
  const columns = [...sight.columns, ...(hasLines ? [MALFORMED_TEXT] : [])];
  const rows = `Export ${describeRows(input.filter, () => false)}`;
  const revealed = sight.revealed.length > 0 ? `, with ${formatList(sight.revealed, 50)} revealed` : "";
  await transact((tx) => audit(tx, actor, "quarantine.export", subjectOf(sight.dataset), rows + revealed));

  async function* lines(): AsyncIterable<Line[]> {
    yield [["_origin", "_reasons", ...columns, "_run", "_state", "_id"]];
    for await (const found of matchingRows(search)) {
      const runs = await runsOf(found);
      yield found.map(({ id, state, work, original, values, block }) => [
        original.origin ?? null,
        work.reasons.join(", "),
        ...columns.map((column) => sight.show(column, valueIn(values, column))),
        known(runs, block.head.runId).key,
        state,
        id,
      ]);
    }
  }
  return lines();
}
