import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { isOpen } from "@/lib/model/promotion/terms";
import type { ById } from "@/lib/model/views/access";
import type { PromotionDecision, PromotionDetail } from "@/lib/model/views/promotions";
import { type Db, db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { subjectOf } from "@/lib/services/datasets/load";
import { requireOwner } from "@/lib/services/datasets/require-owner";
import { type FoundPromotion, loadPromotion, mayWithdraw } from "./find";
import { readForecast } from "./forecast";
import { readPromotion } from "./read";

function refuseSettled({ id, state, outcome }: FoundPromotion): never {
  throw new SluiceError("conflict", `Proposal ${id} is already ${state}.${outcome ? ` ${outcome}` : ""}`);
}

async function loadUndecided(db: Db, actor: Actor, id: number): Promise<FoundPromotion> {
  const promotion = await loadPromotion(db, actor, id);
  requireOwner(actor, promotion, "Deciding on a promotion for");
  return promotion.state === "proposed" ? promotion : refuseSettled(promotion);
}

function detailOf({ checkName, action }: FoundPromotion, comment?: string): string {
  return `${checkName} to ${action}${comment ? `: ${comment}` : ""}`;
}

export async function decidePromotion(
  actor: Actor,
  { id, comment, ...range }: PromotionDecision,
  verb: "approve" | "reject",
): Promise<PromotionDetail> {
  const { name, environment, checkName, evidence: proposed } = await loadUndecided(db(), actor, id);
  // An approval is recorded with the figures of its own day, which may be weeks after the proposal.
  const evidence =
    verb === "approve"
      ? JSON.stringify(await readForecast(actor, { ...range, name, environment, check: checkName }))
      : proposed;
  await transact(async (tx) => {
    const promotion = await loadUndecided(tx, actor, id);
    const state = verb === "approve" ? "approved" : "rejected";
    await tx.prisma.promotion.update({
      where: { id },
      data: { state, decidedBy: actor.name, decidedAt: tx.now, comment: comment || null, evidence },
    });
    await audit(tx, actor, `promotion.${verb}`, subjectOf(promotion), detailOf(promotion, comment));
  });
  return readPromotion(actor, { id });
}

export async function withdrawPromotion(actor: Actor, { id }: ById): Promise<PromotionDetail> {
  await transact(async (tx) => {
    const promotion = await loadPromotion(tx, actor, id);
    if (!isOpen(promotion.state)) refuseSettled(promotion);
    if (!mayWithdraw(actor, promotion)) requireOwner(actor, promotion, "Withdrawing this promotion for");
    await tx.prisma.promotion.update({
      where: { id },
      data: { state: "withdrawn", outcome: `Withdrawn by ${actor.name}.` },
    });
    await audit(tx, actor, "promotion.withdraw", subjectOf(promotion), detailOf(promotion));
  });
  return readPromotion(actor, { id });
}
