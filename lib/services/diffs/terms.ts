import type { Actor } from "@/lib/model/actor";
import { termsOfContract } from "@/lib/model/diff/terms";
import { clearedColumns } from "@/lib/model/mask-rules";
import type { OneDataset } from "@/lib/model/views/common";
import type { DiffTerms } from "@/lib/model/views/diffs";
import { db } from "@/lib/platform/store/current";
import { findCurrent } from "@/lib/services/contracts/find";
import { loadDataset } from "@/lib/services/datasets/load";
import { readMasks } from "@/lib/services/quarantine/masks";

/** The masks are those in force, in which stewards have had their say. */
export async function readDiffTerms(actor: Actor, input: OneDataset): Promise<DiffTerms> {
  const { id, name } = await loadDataset(db(), actor, "viewer", input);
  const contract = (await findCurrent(db(), id))?.contract;
  const { key = [], timezone = "UTC", text = [] } = contract ? termsOfContract(contract) : {};
  const masks = await readMasks(db(), id);
  const masked = masks.flatMap(({ column, masked }) => (masked ? column : []));
  return { dataset: name, key, timezone, text, cleared: [...clearedColumns(masks)], masked };
}
