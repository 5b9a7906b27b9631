import * as z from "zod";
import { MESSAGE_KINDS } from "@/lib/model/alerts/message";
import { CHANNEL_TYPES } from "@/lib/model/alerts/routing";
import { ById } from "./access";
import { IsoTime, Paging } from "./common";

export const DeliveryView = z.object({
  id: z.int(),
  channel: z.string(),
  type: z.enum(CHANNEL_TYPES),
  state: z
    .enum(["waiting", "retrying", "sent", "superseded", "discarded"])
    .describe("A reminder or digest that still waits is superseded by newer news."),
  attempts: z.int(),
  error: z.string().nullable(),
  sentAt: IsoTime.nullable(),
  nextAttemptAt: IsoTime.nullable(),
});
export type DeliveryView = z.output<typeof DeliveryView>;

export const AlertView = z.object({
  id: z.string(),
  kind: z.enum(MESSAGE_KINDS),
  title: z.string(),
  path: z.string(),
  incidentId: z.int().nullable(),
  team: z.string().nullable().describe("Whom it is for. Null for datasets without an owner."),
  routedTo: z.string().nullable().describe("That team, or the fallback team."),
  state: z
    .enum(["waiting", "retrying", "sent", "skipped", "unrouted"])
    .describe("The worst of its deliveries. `unrouted` had nowhere to go, and `skipped` needed no sending."),
  queuedAt: IsoTime,
  deliveries: z.array(DeliveryView),
});
export type AlertView = z.output<typeof AlertView>;

export const AlertsQuery = z.object({
  limit: Paging.limit,
  cursor: ById.shape.id.optional().describe("The `next` of the page before."),
  state: z.enum(["unsent", "unrouted"]).optional(),
});
export type AlertsQuery = z.output<typeof AlertsQuery>;
