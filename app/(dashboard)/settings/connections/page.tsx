import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AdminsOnly } from "@/components/access/admins-only";
import { ConnectionsView } from "@/components/connections/connections-view";
import { currentActor } from "@/lib/pages/request";
import { managesAccess } from "@/lib/services/access/caller";
import { listConnections } from "@/lib/services/connections/read";

export const metadata: Metadata = { title: "Connections" };

export default async function ConnectionsPage(): Promise<ReactNode> {
  const actor = await currentActor();
  if (!managesAccess(actor)) return <AdminsOnly />;
  return <ConnectionsView connections={(await listConnections(actor)).items} />;
}
