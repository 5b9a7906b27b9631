import * as z from "zod";
import { DatasetName, Label, Text } from "@/lib/model/fields";
import { PROMOTION_STATES, STRONGER_ACTIONS } from "@/lib/model/promotion/terms";
import { ById } from "./access";
import { InEnvironment, IsoTime, OneDataset } from "./common";
import { ByPosition } from "./position";
import { RangeQuery, RangeView } from "./range";

const StrongerAction = z.enum(STRONGER_ACTIONS);

const Span = z
  .object({ least: z.number(), most: z.number() })
  .describe("Counts do not say which rows also broke another rule, so the truth lies within these.");
export type Span = z.output<typeof Span>;

const Effect = z.object({
  action: StrongerAction,
  refusal: z.string().nullable().describe("Why the check cannot have this action."),
  rowsRemoved: Span.describe("Rows that were published and would not be, in loads that still go ahead."),
  loadsStopped: Span,
  rowsHeldBack: Span.describe("The rows that those loads published."),
  loadsOverLimit: Span.describe("Loads that go ahead, but pass the drop limit and make the dataset unhealthy."),
  runsFailed: z.number().describe("Runs that would fail the check and stop nothing, such as audits."),
});
export type Effect = z.output<typeof Effect>;

export const Evidence = z.object({
  range: RangeView,
  loads: z.number(),
  audits: z.number(),
  rowsPublished: z.number(),
  runsBroken: z.number(),
  rowsBroken: z.number(),
  runsInError: z.number().describe("The check could not be evaluated. Unless it only warns, that stops a load."),
  runsUncounted: z.number().describe("It warned without saying how many rows broke it."),
  leftOut: z.object({
    stopped: z.number(),
    replaced: z.number(),
    otherRule: z.number().describe("The check had another definition or action then."),
  }),
  maxDropRate: z.number().nullable(),
  dropLimit: z.number(),
  effects: z.array(Effect),
});
export type Evidence = z.output<typeof Evidence>;

export const ForecastQuery = RangeQuery.safeExtend({ ...OneDataset.shape, check: Label });
export type ForecastQuery = z.output<typeof ForecastQuery>;

export const NewPromotion = ForecastQuery.safeExtend({
  action: StrongerAction,
  reason: Text.trim().min(1, "is empty. Say why, for the team that decides"),
});
export type NewPromotion = z.output<typeof NewPromotion>;

export const PromotionDecision = RangeQuery.safeExtend({ ...ById.shape, comment: Text.trim().optional() });
export type PromotionDecision = z.output<typeof PromotionDecision>;

export const PromotionsQuery = InEnvironment.extend({
  ...ByPosition,
  show: z.enum(["open", "all"]).default("open").describe("Open ones wait for a decision, or for their first run."),
  dataset: DatasetName.optional(),
  check: Label.optional(),
});
export type PromotionsQuery = z.output<typeof PromotionsQuery>;

export const PromotionView = z.object({
  id: z.number(),
  dataset: z.string(),
  owner: z.string().nullable(),
  check: z.string(),
  action: StrongerAction,
  state: z.enum(PROMOTION_STATES),
  inContract: z.boolean().describe("False for another tool's rule, which is changed in that tool."),
  reason: z.string(),
  proposed: z.object({ by: z.string(), at: IsoTime }),
  decided: z.object({ by: z.string(), at: IsoTime, comment: z.string().nullable() }).nullable(),
  outcome: z.string().nullable(),
  evidence: Evidence.describe("As it was at the decision, or else at the proposal."),
  mayDecide: z.boolean(),
  mayWithdraw: z.boolean(),
});
export type PromotionView = z.output<typeof PromotionView>;

export const EditedContract = z.object({
  baseVersion: z.string().describe("The version that ran last, to which the diff applies."),
  version: z.string(),
  file: z.string().describe("The name of the contract's file."),
  text: z.string(),
  diff: z.string().describe("For `git apply` or `patch -p1` in the file's folder. Empty when nothing was edited."),
  byHand: z.array(z.string()).describe("The changes that Sluice could not write, and why."),
});
export type EditedContract = z.output<typeof EditedContract>;

export const PromotionDetail = PromotionView.extend({
  edit: EditedContract.nullable().describe("While it is open. Once approved, it has all that is approved."),
});
export type PromotionDetail = z.output<typeof PromotionDetail>;

export const ApprovedContract = EditedContract.extend({ promotions: z.array(PromotionView) });
export type ApprovedContract = z.output<typeof ApprovedContract>;
