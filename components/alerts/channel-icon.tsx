import { BellRing, Hash, type LucideIcon, Mail, MessagesSquare, Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { CHANNEL_LABELS, type ChannelType } from "@/lib/model/alerts/routing";

const ICONS: Record<ChannelType, LucideIcon> = {
  email: Mail,
  slack: Hash,
  teams: MessagesSquare,
  pagerduty: BellRing,
  webhook: Webhook,
};

export function ChannelIcon({ type }: { type: ChannelType }): ReactNode {
  const Icon = ICONS[type];
  return <Icon role="img" aria-label={CHANNEL_LABELS[type]} className="mt-0.75 size-3.5 shrink-0 text-muted" />;
}
