import * as z from "zod";
import { TimeZone } from "@/lib/model/contract/values";
import { cronFault } from "@/lib/model/cron";

const Cron = z
  .string('must be a cron expression, like "30 2 * * *"')
  .meta({ description: "Minute, hour, day of the month, month and weekday.", examples: ["30 2 * * *", "@hourly"] })
  .transform((text) => text.trim().replace(/\s+/g, " "))
  .superRefine((cron, context) => {
    const fault = cronFault(cron);
    if (fault) context.addIssue(fault);
  });

export const SCHEDULE_KEYS = {
  schedule: z
    .preprocess(
      (schedule) => (typeof schedule === "string" ? { cron: schedule } : schedule),
      z.strictObject({ cron: Cron, timezone: TimeZone.optional().describe("The contract's own unless set.") }),
    )
    .meta({ type: ["object", "string"] })
    .optional()
    .describe("When the server runs this contract: a cron expression, alone or with a time zone."),
};
