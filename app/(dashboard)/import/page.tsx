import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Importer } from "@/components/import/importer";
import { ToolGrid } from "@/components/integrations/tool-grid";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { LoadSampleButton } from "@/components/welcome/load-sample-button";
import { may } from "@/lib/model/actor";
import { currentActor } from "@/lib/pages/request";
import { hasSample } from "@/lib/services/sample/load";

export const metadata: Metadata = { title: "Import" };

export default async function ImportPage(): Promise<ReactNode> {
  const actor = await currentActor();
  const canImport = may(actor, "editor");
  return (
    <>
      <PageHeader
        title="Import"
        lead="The format is recognised from the content. Importing twice, in pieces or out of order gives the same result."
        actions={canImport && !(await hasSample(actor, {})) && <LoadSampleButton />}
      />
      {canImport ? (
        <Importer environment={actor.environment} />
      ) : (
        <Notice>Importing needs the editor role. Ask an admin for it.</Notice>
      )}
      <ToolGrid />
    </>
  );
}
