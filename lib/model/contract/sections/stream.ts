import * as z from "zod";
import { Duration, Percent } from "@/lib/model/contract/values";
import { Label } from "@/lib/model/fields";
import { MINUTE } from "@/lib/model/time";

export const STREAM_SOURCE_KEYS = {
  topic: z
    .string()
    .trim()
    .regex(/^[\w.-]{1,249}$/, "takes up to 249 letters, digits, dots, dashes and underscores")
    .optional()
    .describe("A Kafka topic on the connection, for `sluice watch`."),
  window: Duration.refine(
    (ms) => ms >= 1000 && ms <= 5 * MINUTE && ms % 1000 === 0,
    "takes whole seconds from 1s to 5m",
  )
    .optional()
    .describe("How often a topic's new messages are judged. 5s unless set."),
  sample: Percent.refine((share) => share > 0, "must be over 0%")
    .optional()
    .describe("Check only this share of a topic's messages. Figures are then estimates, and nothing is quarantined."),
  eventTime: Label.optional().describe(
    "The field that a message's delay is measured from. Unless set, the freshness column, or else Kafka's timestamp.",
  ),
  start: z
    .enum(["earliest", "latest"])
    .optional()
    .describe("Where a topic is first read from. The earliest message unless set."),
  staleAfter: Duration.refine((ms) => ms >= 1000, "must be 1s or more")
    .optional()
    .describe("How long a topic may be silent. Unless set, the freshness limit, or else 15m."),
};
