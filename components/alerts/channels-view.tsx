import { BellRing } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { Badge } from "@/components/ui/status";
import { groupBy } from "@/lib/model/collections";
import { counted } from "@/lib/model/format";
import { isLoopback } from "@/lib/model/hosts";
import { sameTeam } from "@/lib/model/names";
import type { AlertSettingsView, ChannelView } from "@/lib/model/views/channels";
import type { OwnersView } from "@/lib/model/views/owners";
import { ChannelDialog } from "./channel-dialog";
import { ChannelRow } from "./channel-row";
import { MailServerCard } from "./mail-server-card";
import { RoutingCard } from "./routing-card";

interface ChannelsViewProps {
  channels: ChannelView[];
  settings: AlertSettingsView;
  owners: OwnersView["teams"];
}

export function ChannelsView({ channels, settings, owners }: ChannelsViewProps): ReactNode {
  const byTeam = groupBy(channels, ({ team }) => team.toLowerCase());
  const served = owners.filter(({ name }) => byTeam.has(name.toLowerCase()));
  const isFallback = (team: string): boolean => sameTeam(team, settings.fallbackTeam ?? "");
  const dialog = { teams: owners.map(({ name }) => name), hasMailServer: settings.mailServer !== null };
  return (
    <>
      {channels.length > 0 && !channels.some(({ team }) => isFallback(team)) && (
        <Notice tone="warn">
          There is no fallback team, so alerts for datasets without an owner, and for teams without a channel, reach
          nobody.
        </Notice>
      )}
      {isLoopback(new URL(settings.origin).hostname) && (
        <Notice tone={channels.length > 0 ? "warn" : "neutral"}>
          Links in messages start with {settings.origin}, which opens only on the server's own machine. Set{" "}
          <code className="font-mono text-xs">SLUICE_PUBLIC_URL</code> to the address that people use.
        </Notice>
      )}
      <Card
        flush
        title="Channels"
        hint="A team's alerts and its daily digest go through its channels."
        actions={<ChannelDialog {...dialog} />}
      >
        {channels.length === 0 && (
          <EmptyState icon={BellRing} title="Alerts reach nobody yet">
            Add a channel: email, Slack, Teams, PagerDuty or a webhook. The first team to have one also gets the alerts
            that no other team would.
          </EmptyState>
        )}
        {served.map(({ name, datasets }) => (
          <div key={name} className="grid gap-x-4 border-t px-4 py-1 md:grid-cols-[11rem_1fr]">
            <div className="min-w-0 pt-2">
              <h3 className="font-semibold wrap-anywhere">{name}</h3>
              <p className="flex items-center gap-2 text-xs text-muted">
                {counted(datasets, "dataset")}
                {isFallback(name) && <Badge tone="accent">Fallback</Badge>}
              </p>
            </div>
            <ul className="min-w-0 divide-y">
              {byTeam.get(name.toLowerCase())?.map((channel) => (
                <ChannelRow key={channel.id} channel={channel} edit={<ChannelDialog channel={channel} {...dialog} />} />
              ))}
            </ul>
          </div>
        ))}
      </Card>
      <div className="grid gap-4 lg:grid-cols-2">
        <RoutingCard settings={settings} teams={served.map(({ name }) => name)} />
        <MailServerCard server={settings.mailServer} />
      </div>
    </>
  );
}
