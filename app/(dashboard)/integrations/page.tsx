import type { Metadata } from "next";
import { headers } from "next/headers";
import type { ReactNode } from "react";
import { IntegrationsView } from "@/components/integrations/integrations-view";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { originOf } from "@/lib/api/browser";
import { may } from "@/lib/model/actor";
import { INTEGRATIONS } from "@/lib/model/integrations/all";
import { currentActor, type PageProps } from "@/lib/pages/request";

export const metadata: Metadata = { title: "Integrations" };

export default async function IntegrationsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const actor = await currentActor();
  const { tool } = await searchParams;
  return (
    <>
      <PageHeader
        title="Integrations"
        lead="A few lines send a tool's results after every run, good or bad, and leave its exit code as it was."
        actions={
          <Link href="/import" className={buttonClass()}>
            Import files
          </Link>
        }
      />
      <IntegrationsView
        chosen={INTEGRATIONS.find(({ id }) => id === tool) ?? INTEGRATIONS[0]}
        url={originOf(await headers())}
        isAdmin={may(actor, "admin")}
      />
    </>
  );
}
