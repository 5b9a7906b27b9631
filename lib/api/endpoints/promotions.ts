import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { ById } from "@/lib/model/views/access";
import { OneDataset, pageOf } from "@/lib/model/views/common";
import {
  ApprovedContract,
  Evidence,
  ForecastQuery,
  NewPromotion,
  PromotionDecision,
  PromotionDetail,
  PromotionsQuery,
  PromotionView,
} from "@/lib/model/views/promotions";
import { decidePromotion, withdrawPromotion } from "@/lib/services/promotions/decide";
import { readForecast } from "@/lib/services/promotions/forecast";
import { listPromotions } from "@/lib/services/promotions/list";
import { proposePromotion } from "@/lib/services/promotions/propose";
import { readApprovedContract, readApprovedDiff, readPromotion } from "@/lib/services/promotions/read";

const DIFF_HEADERS = {
  "content-type": "text/x-diff; charset=utf-8",
  "content-disposition": 'attachment; filename="promotion.diff"',
};

export const PROMOTION_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/checks/{check}/forecast",
    summary: "What quarantine, drop or fail would have done in place of warn",
    input: ForecastQuery,
    output: Evidence,
    run: readForecast,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/datasets/{name}/checks/{check}/promotions",
    summary: "Propose a stronger action for a check that warns",
    input: NewPromotion,
    output: PromotionDetail,
    run: (actor, input) => proposePromotion(actor, input),
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/promotions",
    summary: "Proposals to promote a check, newest first",
    input: PromotionsQuery,
    output: pageOf(PromotionView),
    run: listPromotions,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/promotions/{id}",
    summary: "One proposal, with its change to the contract",
    input: ById,
    output: PromotionDetail,
    run: readPromotion,
  }),
  ...(["approve", "reject"] as const).map((verb) =>
    endpoint({
      method: "POST",
      path: `/api/v1/promotions/{id}/${verb}`,
      summary: `As the owning team, ${verb} a proposal`,
      input: PromotionDecision,
      output: PromotionDetail,
      run: (actor, input) => decidePromotion(actor, input, verb),
    }),
  ),
  endpoint({
    method: "POST",
    path: "/api/v1/promotions/{id}/withdraw",
    summary: "Take back a proposal, or an approval that has not been applied",
    input: ById,
    output: PromotionDetail,
    run: withdrawPromotion,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/approved-contract",
    summary: "The version of a contract that is approved and has not run",
    input: OneDataset,
    output: ApprovedContract,
    run: readApprovedContract,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/approved-contract.diff",
    summary: "The diff from the version that ran last to the approved one",
    input: OneDataset,
    output: "text/x-diff",
    run: async (actor, input) => new Response(await readApprovedDiff(actor, input), { headers: DIFF_HEADERS }),
  }),
];
