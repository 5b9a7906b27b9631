import type { Metadata } from "next";
import { notFound, redirect } from "next/navigation";
import type { ReactNode } from "react";
import { SchemaHeader } from "@/components/schemas/schema-header";
import { TablesCard } from "@/components/schemas/table-list";
import { may } from "@/lib/model/actor";
import { PAGE_ROWS } from "@/lib/model/listing";
import { OneSchema, TableFilter } from "@/lib/model/views/schemas";
import { currentActor, isAbsent, type PageProps, readQuery } from "@/lib/pages/request";
import { managesAccess } from "@/lib/services/access/caller";
import { listTables, readSchema } from "@/lib/services/schemas/read";

export const metadata: Metadata = { title: "Schema" };

export default async function SchemaPage({ params, searchParams }: PageProps<{ id: string }>): Promise<ReactNode> {
  const actor = await currentActor();
  const { id } = OneSchema.safeParse(await params).data ?? notFound();
  const query = { ...readQuery(TableFilter, await searchParams), limit: PAGE_ROWS };
  // Stopping refreshes this page, and the list is where to go from there.
  const schema = await readSchema(actor, { id }).catch((error: unknown) => {
    if (isAbsent(error)) redirect("/schemas");
    throw error;
  });
  const mayEdit = may(actor, "editor");
  return (
    <>
      <SchemaHeader schema={schema} mayEdit={mayEdit} isAdmin={managesAccess(actor)} />
      <TablesCard schema={schema} list={await listTables(actor, { ...query, id })} query={query} mayEdit={mayEdit} />
    </>
  );
}
