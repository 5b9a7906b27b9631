import { sameTeam } from "@/lib/model/names";
import type { MessageKind } from "./message";

export const CHANNEL_TYPES = ["email", "slack", "teams", "pagerduty", "webhook"] as const;
export type ChannelType = (typeof CHANNEL_TYPES)[number];

export const CHANNEL_LABELS: Record<ChannelType, string> = {
  email: "Email",
  slack: "Slack",
  teams: "Teams",
  pagerduty: "PagerDuty",
  webhook: "Webhook",
};

export interface Route {
  id: number;
  team: string;
  type: ChannelType;
  name: string;
}

export interface Routing {
  channels: Route[];
  fallbackTeam: string | null;
}

/** PagerDuty escalates by itself, so a reminder would only page twice. */
export function pages(kind: MessageKind): boolean {
  return kind === "opened" || kind === "worsened";
}

/** These follow a page to wherever it went, whoever owns the dataset by now. */
export function followsPage(kind: MessageKind): boolean {
  return kind === "acknowledged" || kind === "resolved";
}

const UNPAGED_NEWS: MessageKind[] = ["affected", "digest", "proposed", "cutOff", "restored"];

function carries(type: ChannelType, kind: MessageKind): boolean {
  if (type === "pagerduty") return pages(kind);
  // An acknowledgement is news to a program, and noise to people.
  return kind !== "acknowledged" || type === "webhook";
}

/**
 * The team that gets a team's messages: itself if it has a channel, or else the fallback team, or nobody. For news
 * that pages nobody, PagerDuty does not count as a channel.
 */
export function recipientOf(
  { channels, fallbackTeam }: Routing,
  team: string | null,
  kind?: MessageKind,
): string | null {
  const usable = kind && UNPAGED_NEWS.includes(kind) ? channels.filter(({ type }) => carries(type, kind)) : channels;
  const withChannel = (name: string | null): string | undefined =>
    name === null ? undefined : usable.find((channel) => sameTeam(channel.team, name))?.team;
  return withChannel(team) ?? withChannel(fallbackTeam) ?? null;
}

export function channelsFor({ channels }: Routing, recipient: string | null, kind: MessageKind): Route[] {
  return recipient === null
    ? []
    : channels.filter(({ team, type }) => sameTeam(team, recipient) && carries(type, kind));
}
