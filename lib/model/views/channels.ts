import * as z from "zod";
import { CHANNEL_TYPES } from "@/lib/model/alerts/routing";
import { TimeZone } from "@/lib/model/contract/values";
import { Label, Text } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { ById } from "./access";
import { IsoTime } from "./common";

const ADDRESS = /^[^\s\p{C}@<>()[\]\\,;:"]+@[\p{L}\p{N}.-]+$/u;

/** Takes a list as people paste it from a mail client: `"Doe, Jo" <jo@example.com>; ops@example.com`. */
function splitAddresses(typed: string): string[] {
  const entries = typed.replace(/"[^"]*"(?=\s*<)/g, "").split(/[,;\n]/);
  const bare = entries.map((entry) => /^[^<>@]*<([^<>]*)>\s*$/.exec(entry)?.[1] ?? entry);
  const words = bare.flatMap((entry) => entry.split(/\s+/)).filter(Boolean);
  return words.map((word) => word.replace(/^mailto:/i, ""));
}

const Recipients = z
  .union([Text, z.array(Label).max(LIMITS.emailRecipients)], "must be a list of email addresses")
  .transform((typed, context) => {
    const addresses = [...new Set([typed].flat().flatMap(splitAddresses))];
    const wrong = addresses.find((address) => !ADDRESS.test(address));
    if (wrong) context.addIssue(`${JSON.stringify(wrong.slice(0, 80))} is not an address like name@example.com`);
    if (addresses.length === 0) context.addIssue("is empty");
    if (addresses.length > LIMITS.emailRecipients) context.addIssue(`takes up to ${LIMITS.emailRecipients} addresses`);
    return addresses;
  });

// No message here quotes the input, which may be a secret.
const WebUrl = Text.trim()
  .refine((text) => /^https?:\/\/\S+$/i.test(text) && URL.canParse(text), "must be one URL that starts with https://")
  .refine((text) => !/^https?:\/\/[^/?#]*@/i.test(text), "cannot hold a user name or password");

const Destination = {
  name: Label.max(100).optional().describe("Shown to everyone, such as #sales-alerts."),
  to: Recipients.optional().describe("For email: the addresses."),
  url: WebUrl.optional().describe("For slack, teams and webhook. Never shown again."),
  routingKey: Text.trim()
    .regex(/^[a-z0-9]{32}$/i, "must be the 32 characters of an Events API v2 integration key")
    .optional()
    .describe("For pagerduty. Never shown again."),
  endpoint: WebUrl.optional().describe("For pagerduty, when the account is not in the US region."),
};

export const ChannelInput = z.strictObject({ team: Label, type: z.enum(CHANNEL_TYPES), ...Destination });
export type ChannelInput = z.output<typeof ChannelInput>;

export const ChannelChange = z.strictObject({
  ...ById.shape,
  team: Label.optional(),
  ...Destination,
  newSigningSecret: z.boolean().optional().describe("For webhook: replaces the signing secret."),
});
export type ChannelChange = z.output<typeof ChannelChange>;

export const ChannelView = z.object({
  id: z.int(),
  team: z.string(),
  type: z.enum(CHANNEL_TYPES),
  name: z.string(),
  to: z.array(z.string()).optional(),
  endpoint: z.string().optional(),
  waiting: z.int(),
  brokenSince: IsoTime.nullable(),
  error: z.string().nullable(),
  lastSentAt: IsoTime.nullable(),
});
export type ChannelView = z.output<typeof ChannelView>;

export const SavedChannel = ChannelView.extend({
  signingSecret: z.string().optional().describe("A webhook's new secret. Shown only now."),
});
export type SavedChannel = z.output<typeof SavedChannel>;

export const TestOutcome = z.object({ sent: z.boolean(), error: z.string().nullable() });
export type TestOutcome = z.output<typeof TestOutcome>;

const Security = z.enum(["starttls", "tls", "none"]);

export const MailServerInput = z.strictObject({
  host: Label.toLowerCase().regex(
    /^([\w.-]+|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*)$/,
    "must be a bare name like smtp.example.com, with no scheme or port",
  ),
  port: z.coerce.number().int().min(1).max(65_535).optional().describe("587, 465 or 25 unless given."),
  security: Security.optional().describe("`tls` on port 465, and otherwise `starttls`, unless given."),
  user: Label.optional(),
  password: Text.min(1, "is empty").optional().describe("Left out, it stays while host, port, security and user do."),
  from: Recipients.refine((addresses) => addresses.length < 2, "takes one address"),
});
export type MailServerInput = z.output<typeof MailServerInput>;

export const MailServer = z.object({
  host: z.string(),
  port: z.int(),
  security: Security,
  user: z.string().nullable(),
  from: z.string(),
});
export type MailServer = z.output<typeof MailServer>;

export const AlertSettingsChange = z.strictObject({
  fallbackTeam: Label.nullable().optional(),
  digestTime: z
    .string()
    .trim()
    .overwrite((time) => time.padStart(5, "0"))
    .regex(/^([01]\d|2[0-3]):[0-5]\d$/, "must be a time of day like 08:00")
    .nullable()
    .optional()
    .describe("Null turns the digest off."),
  digestZone: TimeZone.optional(),
});
export type AlertSettingsChange = z.output<typeof AlertSettingsChange>;

export const AlertSettingsView = z.object({
  fallbackTeam: z.string().nullable(),
  digestTime: z.string().nullable(),
  digestZone: z.string(),
  mailServer: MailServer.nullable(),
  origin: z.string().describe("What the links in messages start with."),
});
export type AlertSettingsView = z.output<typeof AlertSettingsView>;

export const AlertingStatus = z.object({
  broken: z.array(ChannelView.omit({ to: true, endpoint: true })),
  unrouted: z.int().describe("Alerts of the last day that had nowhere to go, while that can still happen."),
});
export type AlertingStatus = z.output<typeof AlertingStatus>;
