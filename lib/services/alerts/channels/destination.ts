import { randomBytes } from "node:crypto";
import { PAGERDUTY_ENDPOINTS } from "@/lib/model/alerts/payloads/pagerduty";
import { CHANNEL_LABELS, type ChannelType } from "@/lib/model/alerts/routing";
import { SluiceError } from "@/lib/model/errors";
import { isLoopback } from "@/lib/model/hosts";
import type { ChannelChange } from "@/lib/model/views/channels";
import type { Channel } from "@/lib/platform/generated/sqlite/client";
import { seal, unseal } from "@/lib/platform/sealing";

export interface Shown {
  to?: string[];
  endpoint?: string;
}

export interface Secrets {
  url?: string;
  routingKey?: string;
  signingSecret?: string;
}

type Given = Omit<ChannelChange, "id" | "team" | "name">;
type Stored = Pick<Channel, "settings" | "secrets">;

export const SIGNING_PREFIX = "whsec_";

/** A new channel needs the first. */
const FIELDS: Record<ChannelType, [keyof Given, ...(keyof Given)[]]> = {
  email: ["to"],
  slack: ["url"],
  teams: ["url"],
  pagerduty: ["routingKey", "endpoint"],
  webhook: ["url", "newSigningSecret"],
};

export function shownOf({ settings }: Pick<Channel, "settings">): Shown {
  return JSON.parse(settings);
}

export function secretsOf({ secrets }: Stored): Secrets {
  return secrets === null ? {} : JSON.parse(unseal(secrets));
}

function refuseMisfits(type: ChannelType, given: Given, isNew: boolean): void {
  const label = CHANNEL_LABELS[type];
  const stray = Object.keys(given).find((name) => !FIELDS[type].includes(name as keyof Given));
  if (stray) throw new SluiceError("invalid", `${stray}: is not a setting of ${label} channels`);
  const [needed] = FIELDS[type];
  if (isNew && !given[needed]) throw new SluiceError("invalid", `${needed}: is required for ${label} channels`);
  const target = URL.parse(given.url ?? given.endpoint ?? "");
  // A webhook is signed, and its receiver is often on the same private network.
  if (type !== "webhook" && target?.protocol === "http:" && !isLoopback(target.hostname)) {
    throw new SluiceError("invalid", `${label} needs an https:// URL, or its secret would travel as plain text.`);
  }
}

function pagerDuty({ routingKey, endpoint: given }: Given, stored: Stored | undefined): Stored {
  const before = stored && shownOf(stored).endpoint;
  const endpoint = given ?? before ?? PAGERDUTY_ENDPOINTS.us;
  if (routingKey) return { settings: JSON.stringify({ endpoint }), secrets: seal(JSON.stringify({ routingKey })) };
  if (stored && endpoint === before) return stored;
  throw new SluiceError("invalid", "Enter the integration key again: it is kept only for the same endpoint.");
}

/** What to store for a channel, new or `stored`, and the signing secret if this made one. */
export function destinationOf(type: ChannelType, given: Given, stored?: Stored): Stored & { signingSecret?: string } {
  refuseMisfits(type, given, !stored);
  if (type === "pagerduty") return pagerDuty(given, stored);
  const { to, url, newSigningSecret } = given;
  if (stored && !to && !url && !newSigningSecret) return stored;
  if (type === "email") return { settings: JSON.stringify({ to }), secrets: null };
  const signs = type === "webhook";
  const made = signs && (!stored || newSigningSecret);
  const signingSecret = made ? SIGNING_PREFIX + randomBytes(32).toString("base64") : undefined;
  // Opened only when part of it stays, so that replacing all of it mends a channel whose key was lost.
  const kept = stored && signs && !(url && made) ? secretsOf(stored) : {};
  const secrets: Secrets = { url: url ?? kept.url, signingSecret: signingSecret ?? kept.signingSecret };
  return { settings: "{}", secrets: seal(JSON.stringify(secrets)), signingSecret };
}
