import type { Actor } from "@/lib/model/actor";
import { MALFORMED_TEXT } from "@/lib/model/contract/rules";
import { SluiceError } from "@/lib/model/errors";
import { clearedColumns, isClearable } from "@/lib/model/mask-rules";
import { DONE, type Done } from "@/lib/model/views/common";
import type { MaskChange } from "@/lib/model/views/quarantine";
import { transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { loadDataset, subjectOf } from "@/lib/services/datasets/load";
import { requireSight } from "./guard";
import { readMasks, writeMasks } from "./masks";

/** Clears a column for all who may see the dataset's rows, or masks it again. */
export function changeMask(actor: Actor, { dataset: name, environment, column, masked }: MaskChange): Promise<Done> {
  return transact(async (tx) => {
    const dataset = await loadDataset(tx, actor, "steward", { name, environment });
    requireSight(actor, dataset);
    if (!isClearable(column)) {
      if (masked) return DONE;
      const why = column === MALFORMED_TEXT ? "A malformed line can hold any column's value" : "Its name is too long";
      throw new SluiceError("invalid", `This column is always masked. ${why}.`);
    }
    const wasMasked = !clearedColumns(await readMasks(tx, dataset.id)).has(column);
    await writeMasks(tx, dataset.id, [{ column, masked, byHand: true }]);
    if (masked !== wasMasked)
      await audit(tx, actor, masked ? "column.mask" : "column.clear", subjectOf(dataset), column);
    return DONE;
  });
}
