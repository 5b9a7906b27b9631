import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { isOpen } from "@/lib/model/promotion/terms";
import type { NewPromotion, PromotionDetail } from "@/lib/model/views/promotions";
import { sql } from "@/lib/platform/store/statement";
import { transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { loadDataset, subjectOf } from "@/lib/services/datasets/load";
import { loadCandidate } from "./candidate";
import { findPromotions } from "./find";
import { readForecast } from "./forecast";
import { readPromotion } from "./read";

/** Whoever reads the data may propose. It changes nothing until the owning team approves. */
export async function proposePromotion(actor: Actor, input: NewPromotion, sample = false): Promise<PromotionDetail> {
  const { check, action, reason } = input;
  const evidence = await readForecast(actor, input);
  const refusal = evidence.effects.find((effect) => effect.action === action)?.refusal;
  if (refusal) throw new SluiceError("invalid", `${check} cannot ${action} rows. ${refusal} Propose fail.`);
  const { id } = await transact(async (tx) => {
    const dataset = await loadDataset(tx, actor, "viewer", input);
    const { stated } = await loadCandidate(tx, dataset, check);
    const earlier = await findPromotions(tx, sql`p."datasetId" = ${dataset.id} AND p."checkName" = ${check}`);
    const open = earlier.find(({ state }) => isOpen(state));
    if (open) {
      const already = `${open.action} is already ${open.state} for ${check}, as proposal ${open.id}`;
      throw new SluiceError("conflict", `${already}. That must be rejected or withdrawn first.`);
    }
    if (!sample) await audit(tx, actor, "promotion.propose", subjectOf(dataset), `${check} to ${action}`);
    return tx.prisma.promotion.create({
      data: {
        datasetId: dataset.id,
        checkName: check,
        action,
        state: "proposed",
        baseVersion: stated?.version,
        reason,
        proposedBy: actor.name,
        proposerId: actor.userId,
        proposedAt: tx.now,
        evidence: JSON.stringify(evidence),
      },
    });
  });
  return readPromotion(actor, { id });
}
