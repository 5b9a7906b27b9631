import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AdminsOnly } from "@/components/access/admins-only";
import { ChannelsView } from "@/components/alerts/channels-view";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import { currentActor } from "@/lib/pages/request";
import { managesAccess } from "@/lib/services/access/caller";
import { listChannels } from "@/lib/services/alerts/channels/list";
import { readAlertSettings } from "@/lib/services/alerts/settings";
import { readOwners } from "@/lib/services/owners/read";

export const metadata: Metadata = { title: "Channels" };

export default async function ChannelsPage(): Promise<ReactNode> {
  const actor = await currentActor();
  if (!managesAccess(actor)) return <AdminsOnly />;
  const [channels, settings, owners] = await Promise.all([
    listChannels(actor),
    readAlertSettings(actor),
    readOwners(actor, { environment: DEFAULT_ENVIRONMENT }),
  ]);
  return <ChannelsView channels={channels.items} settings={settings} owners={owners.teams} />;
}
