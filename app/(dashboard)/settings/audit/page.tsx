import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AdminsOnly } from "@/components/access/admins-only";
import { AuditLog } from "@/components/access/audit-log";
import { AuditQuery } from "@/lib/model/views/access";
import { currentActor, type PageProps, readQuery } from "@/lib/pages/request";
import { managesAccess } from "@/lib/services/access/caller";
import { listAudit } from "@/lib/services/access/list-audit";

export const metadata: Metadata = { title: "Audit log" };

export default async function AuditPage({ searchParams }: PageProps): Promise<ReactNode> {
  const actor = await currentActor();
  if (!managesAccess(actor)) return <AdminsOnly />;
  const query = readQuery(AuditQuery, await searchParams);
  return <AuditLog page={await listAudit(actor, query)} query={query} />;
}
