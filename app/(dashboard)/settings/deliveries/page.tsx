import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AdminsOnly } from "@/components/access/admins-only";
import { DeliveriesView } from "@/components/alerts/deliveries-view";
import { AlertsQuery } from "@/lib/model/views/alerts";
import { currentActor, type PageProps, readQuery } from "@/lib/pages/request";
import { managesAccess } from "@/lib/services/access/caller";
import { listAlerts } from "@/lib/services/alerts/outbox/list";

export const metadata: Metadata = { title: "Deliveries" };

export default async function DeliveriesPage({ searchParams }: PageProps): Promise<ReactNode> {
  const actor = await currentActor();
  if (!managesAccess(actor)) return <AdminsOnly />;
  const query = readQuery(AlertsQuery, await searchParams);
  return <DeliveriesView page={await listAlerts(actor, query)} query={query} />;
}
