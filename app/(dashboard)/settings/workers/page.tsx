import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AdminsOnly } from "@/components/access/admins-only";
import { WorkersPanel } from "@/components/workers/workers-panel";
import { currentActor } from "@/lib/pages/request";
import { publicOrigin } from "@/lib/platform/origin";
import { managesAccess } from "@/lib/services/access/caller";
import { listWorkers } from "@/lib/services/workers/list";

export const metadata: Metadata = { title: "Workers" };

export default async function WorkersPage(): Promise<ReactNode> {
  const actor = await currentActor();
  if (!managesAccess(actor)) return <AdminsOnly />;
  return <WorkersPanel workers={await listWorkers(actor)} origin={publicOrigin()} />;
}
