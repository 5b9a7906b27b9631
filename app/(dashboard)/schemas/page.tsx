import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SchemaList } from "@/components/schemas/schema-list";
import { InEnvironment } from "@/lib/model/views/common";
import { currentActor, type PageProps, readQuery } from "@/lib/pages/request";
import { managesAccess } from "@/lib/services/access/caller";
import { listConnections } from "@/lib/services/connections/read";
import { listSchemas } from "@/lib/services/schemas/read";

export const metadata: Metadata = { title: "Schemas" };

export default async function SchemasPage({ searchParams }: PageProps): Promise<ReactNode> {
  const actor = await currentActor();
  const query = await searchParams;
  const schemas = await listSchemas(actor, readQuery(InEnvironment, query));
  const connections = managesAccess(actor) ? (await listConnections(actor)).items : undefined;
  const warehouses = connections?.filter(({ engine }) => engine && engine !== "kafka").map(({ name }) => name);
  return <SchemaList schemas={schemas.items} connections={warehouses} chosen={query.connection?.toString()} />;
}
