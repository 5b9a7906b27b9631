import * as z from "zod";
import { Percent } from "@/lib/model/contract/values";
import { TierName } from "@/lib/model/fields";
import { MONITORS } from "@/lib/model/monitors";

export const MONITORS_KEYS = {
  tier: TierName.optional().describe(
    "critical, important or minor. Unless set, a dataset is important when a consumer is downstream of it.",
  ),
  monitors: z
    .strictObject({
      dayOnDay: Percent.optional().describe("The most that a day's rows may differ from those of the day before."),
      weekOnWeek: Percent.optional().describe("The most that they may differ from those of a week earlier."),
      disabled: z.array(z.enum(MONITORS)).optional().describe("Monitors that learn nothing. Stated limits still hold."),
    })
    .optional(),
};
