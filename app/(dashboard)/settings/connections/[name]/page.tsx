import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AdminsOnly } from "@/components/access/admins-only";
import { ConnectionCard } from "@/components/connections/connection-card";
import { UsesCard } from "@/components/connections/uses-card";
import { currentActor, orNotFound, type PageProps } from "@/lib/pages/request";
import { managesAccess } from "@/lib/services/access/caller";
import { readConnection } from "@/lib/services/connections/read";
import { PullsSection } from "./pulls-section";
import { SchemasSection } from "./schemas-section";

export const metadata: Metadata = { title: "Connection" };

export default async function ConnectionPage({
  params,
  searchParams,
}: PageProps<{ name: string }>): Promise<ReactNode> {
  const actor = await currentActor();
  if (!managesAccess(actor)) return <AdminsOnly />;
  const connection = await orNotFound(readConnection(actor, { name: (await params).name.toLowerCase() }));
  const section = { actor, connection, searchParams: await searchParams };
  return (
    <>
      <ConnectionCard connection={connection} />
      {connection.engine && connection.engine !== "kafka" && <SchemasSection {...section} />}
      {connection.engine === "databricks" && <PullsSection {...section} />}
      <UsesCard connection={connection} />
    </>
  );
}
