import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { mayDecideFor } from "@/lib/model/ownership";
import { isOpen, type PromotionState, type StrongerAction } from "@/lib/model/promotion/terms";
import { isoTime } from "@/lib/model/time";
import type { PromotionView } from "@/lib/model/views/promotions";
import type { Promotion } from "@/lib/platform/generated/sqlite/client";
import type { Db } from "@/lib/platform/store/current";
import { type Statement, sql } from "@/lib/platform/store/statement";
import { authorise, authoriseIn } from "@/lib/services/authorise";

export interface FoundPromotion extends Promotion {
  action: StrongerAction;
  state: PromotionState;
  name: string;
  owner: string | null;
  environment: string;
  /** What its check's newest run says. */
  checkAction: string | null;
  omittedAt: number | null;
  checkedAt: number | null;
}

/** Another tool tells of a change only through its runs, and ingest must not pay to watch for that. */
function followReports(promotion: FoundPromotion): FoundPromotion {
  const { state, baseVersion, action, checkAction, omittedAt, checkedAt } = promotion;
  if (!isOpen(state) || baseVersion !== null) return promotion;
  if (omittedAt !== null && omittedAt >= (checkedAt ?? 0))
    return { ...promotion, state: "lapsed", outcome: "Its tool no longer declares the check." };
  if (checkAction === "warn") return promotion;
  const outcome = `Its tool now reports the action ${checkAction}.`;
  return { ...promotion, state: checkAction === action ? "applied" : "lapsed", outcome };
}

/** Newest first. `where` may use `p` for the promotion and `d` for its dataset. */
export async function findPromotions(db: Db, where: Statement): Promise<FoundPromotion[]> {
  const found = await db.query<FoundPromotion>(sql`
    SELECT p.*, d.name, d.owner, d.environment, c.action AS "checkAction", c."omittedAt", c.at AS "checkedAt"
    FROM "Promotion" p CROSS JOIN "Dataset" d CROSS JOIN "Check" c
    WHERE d.id = p."datasetId" AND c."datasetId" = p."datasetId" AND c.name = p."checkName" AND ${where}
    ORDER BY p.id DESC`);
  return found.map(followReports);
}

export async function loadPromotion(db: Db, actor: Actor, id: number): Promise<FoundPromotion> {
  authorise(actor, "viewer");
  const [promotion] = await findPromotions(db, sql`p.id = ${id}`);
  if (!promotion) throw new SluiceError("not_found", `There is no proposal ${id}.`);
  authoriseIn(actor, "viewer", promotion.environment);
  return promotion;
}

/** Once approved it is the owner's decision, and no longer the proposer's to take back. */
export function mayWithdraw(actor: Actor, { state, owner, proposerId, proposedBy }: FoundPromotion): boolean {
  const isProposer = proposerId === null ? proposedBy === actor.name : proposerId === actor.userId;
  return isOpen(state) && (mayDecideFor(actor, owner) || (state === "proposed" && isProposer));
}

export function describePromotion(actor: Actor, promotion: FoundPromotion): PromotionView {
  const { id, name, owner, checkName, action, state, reason, decidedBy, decidedAt, comment, outcome } = promotion;
  return {
    id,
    dataset: name,
    owner,
    check: checkName,
    action,
    state,
    inContract: promotion.baseVersion !== null,
    reason,
    proposed: { by: promotion.proposedBy, at: isoTime(promotion.proposedAt) },
    decided: decidedBy === null || decidedAt === null ? null : { by: decidedBy, at: isoTime(decidedAt), comment },
    outcome,
    evidence: JSON.parse(promotion.evidence),
    mayDecide: state === "proposed" && mayDecideFor(actor, owner),
    mayWithdraw: mayWithdraw(actor, promotion),
  };
}
