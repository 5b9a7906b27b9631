import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { isOpen } from "@/lib/model/promotion/terms";
import type { ById } from "@/lib/model/views/access";
import type { OneDataset } from "@/lib/model/views/common";
import type { ApprovedContract, PromotionDetail } from "@/lib/model/views/promotions";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { loadDataset } from "@/lib/services/datasets/load";
import { editContract } from "./edit";
import { describePromotion, type FoundPromotion, findPromotions, loadPromotion } from "./find";

function findApproved(datasetId: number): Promise<FoundPromotion[]> {
  return findPromotions(
    db(),
    sql`p."datasetId" = ${datasetId} AND p.state = 'approved' AND p."baseVersion" IS NOT NULL`,
  );
}

export async function readPromotion(actor: Actor, { id }: ById): Promise<PromotionDetail> {
  const promotion = await loadPromotion(db(), actor, id);
  const { state, baseVersion, datasetId } = promotion;
  const view = describePromotion(actor, promotion);
  if (!isOpen(state) || baseVersion === null) return { ...view, edit: null };
  return { ...view, edit: await editContract(state === "approved" ? await findApproved(datasetId) : [promotion]) };
}

/** The version that has been approved, and has not run. */
export async function findApprovedContract(actor: Actor, input: OneDataset): Promise<ApprovedContract | null> {
  const approved = await findApproved((await loadDataset(db(), actor, "viewer", input)).id);
  const edited = await editContract(approved);
  return edited && { ...edited, promotions: approved.map((promotion) => describePromotion(actor, promotion)) };
}

export async function readApprovedContract(actor: Actor, input: OneDataset): Promise<ApprovedContract> {
  const approved = await findApprovedContract(actor, input);
  if (!approved) throw new SluiceError("not_found", `${input.name} has no approved version that waits to run.`);
  return approved;
}

export async function readApprovedDiff(actor: Actor, input: OneDataset): Promise<string> {
  const { diff, byHand } = await readApprovedContract(actor, input);
  if (!diff) throw new SluiceError("conflict", byHand.join(" "));
  return diff;
}
