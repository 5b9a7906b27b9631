import type { Actor } from "@/lib/model/actor";
import type { Alert, Message } from "@/lib/model/alerts/message";
import { SluiceError } from "@/lib/model/errors";
import { datasetLink } from "@/lib/model/links";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import { isOpen } from "@/lib/model/promotion/terms";
import type { NewPromotion, PromotionDetail } from "@/lib/model/views/promotions";
import type { Dataset, Promotion } from "@/lib/platform/generated/sqlite/client";
import { sql } from "@/lib/platform/store/statement";
import { transact } from "@/lib/platform/store/transaction";
import { queueAlerts } from "@/lib/services/alerts/outbox/queue";
import { audit } from "@/lib/services/audit";
import { loadDataset, subjectOf } from "@/lib/services/datasets/load";
import { loadCandidate } from "./candidate";
import { findPromotions } from "./find";
import { readForecast } from "./forecast";
import { readPromotion } from "./read";

/** Without the proposer's reason, which may quote a row. */
function noticeOf({ id, checkName, action, proposedBy, proposedAt }: Promotion, { name, owner }: Dataset): Alert {
  const message: Message = {
    kind: "proposed",
    title: `${name}: ${proposedBy} proposes the action ${action} for ${checkName}`,
    sentences: ["Nothing changes until its owning team approves. The proposal shows what it would have cost."],
    path: `${datasetLink(name, { check: checkName })}#promotion`,
    dataset: name,
  };
  return { id: `promotion-${id}-${proposedAt}`, team: owner, message };
}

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
    const proposal = await tx.prisma.promotion.create({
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
    if (!dataset.sample && dataset.environment === DEFAULT_ENVIRONMENT)
      await queueAlerts(tx, [noticeOf(proposal, dataset)]);
    return proposal;
  });
  return readPromotion(actor, { id });
}
