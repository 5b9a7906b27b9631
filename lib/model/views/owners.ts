import * as z from "zod";
import { CHANNEL_TYPES } from "@/lib/model/alerts/routing";
import { Label } from "@/lib/model/fields";
import { normaliseSchema } from "@/lib/model/owners";
import { HEALTHS } from "@/lib/model/vocabulary";

export const OwnerRuleInput = z.strictObject({
  schema: Label.overwrite(normaliseSchema)
    .min(1, "is empty")
    .regex(/^[^*]*$/, "takes no * inside it. Give the start of the names, such as sales.silver")
    .describe("A catalog, schema, bucket or folder. The longest that fits a dataset wins."),
  team: Label,
});
export type OwnerRuleInput = z.output<typeof OwnerRuleInput>;

export const OwnerRuleView = z.object({ id: z.int(), schema: z.string(), team: z.string() });
export type OwnerRuleView = z.output<typeof OwnerRuleView>;

const RoutedTo = z.string().nullable().describe("The team whose channels get the alerts. Null when there is none.");

export const OwnersView = z.object({
  teams: z.array(
    z.object({ name: z.string(), datasets: z.int(), routedTo: RoutedTo, channels: z.array(z.enum(CHANNEL_TYPES)) }),
  ),
  rules: z.array(OwnerRuleView.extend({ datasets: z.int().describe("Those whose owner it gives.") })),
  unapplied: z.int().describe("Datasets that a change of rules has not reached yet."),
  unowned: z.object({
    count: z.int(),
    routedTo: RoutedTo,
    schemas: z.array(z.object({ schema: z.string(), datasets: z.int() })).describe("Those with the most."),
    datasets: z
      .array(z.object({ name: z.string(), health: z.enum(HEALTHS) }))
      .describe("The first few, worst first. `GET /api/v1/datasets` filters by owner for all of them."),
  }),
});
export type OwnersView = z.output<typeof OwnersView>;
