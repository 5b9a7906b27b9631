import type { Actor } from "@/lib/model/actor";
import { isOpen } from "@/lib/model/promotion/terms";
import type { Page } from "@/lib/model/views/common";
import { pageAt } from "@/lib/model/views/position";
import type { PromotionsQuery, PromotionView } from "@/lib/model/views/promotions";
import { db } from "@/lib/platform/store/current";
import { NOTHING, sql } from "@/lib/platform/store/statement";
import { authoriseIn } from "@/lib/services/authorise";
import { findDatasetId } from "@/lib/services/datasets/find";
import { describePromotion, findPromotions } from "./find";

/** Newest first. */
export async function listPromotions(actor: Actor, query: PromotionsQuery): Promise<Page<PromotionView>> {
  const { dataset, check, show } = query;
  const environment = authoriseIn(actor, "viewer", query.environment);
  const found = await findPromotions(
    db(),
    sql`d.environment = ${environment}
      ${dataset ? sql`AND p."datasetId" = ${await findDatasetId(db(), environment, dataset)}` : NOTHING}
      ${check ? sql`AND p."checkName" = ${check}` : NOTHING}
      ${show === "open" ? sql`AND p.state IN ('proposed', 'approved')` : NOTHING}`,
  );
  const { items, next } = pageAt(show === "open" ? found.filter(({ state }) => isOpen(state)) : found, query);
  return { items: items.map((promotion) => describePromotion(actor, promotion)), next };
}
