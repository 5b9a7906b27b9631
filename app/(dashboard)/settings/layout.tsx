import type { ReactNode } from "react";
import { SettingsTabs } from "@/components/access/settings-tabs";
import { PageHeader } from "@/components/ui/page-header";
import { currentActor } from "@/lib/pages/request";
import { managesAccess } from "@/lib/services/access/caller";

export default async function SettingsLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const actor = await currentActor();
  return (
    <>
      <PageHeader title="Settings" />
      <SettingsTabs isAdmin={managesAccess(actor)} />
      {children}
    </>
  );
}
