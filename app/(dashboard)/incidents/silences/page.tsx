import type { Metadata } from "next";
import type { ReactNode } from "react";
import { IncidentsHeader } from "@/components/incidents/incidents-header";
import { SilenceForm } from "@/components/incidents/silence-form";
import { SilenceList } from "@/components/incidents/silence-list";
import { may } from "@/lib/model/actor";
import { InEnvironment } from "@/lib/model/views/common";
import { currentActor, type PageProps, readQuery } from "@/lib/pages/request";
import { listIncidents } from "@/lib/services/incidents/list";
import { listSilences } from "@/lib/services/incidents/silences/list";

export const metadata: Metadata = { title: "Silences" };

export default async function SilencesPage({ searchParams }: PageProps): Promise<ReactNode> {
  const actor = await currentActor();
  const { environment } = readQuery(InEnvironment, await searchParams);
  const { totals } = await listIncidents(actor, { environment, limit: 1, cursor: 0 });
  const silences = await listSilences(actor, { environment, limit: Infinity, cursor: 0 });
  const mayEdit = may(actor, "editor");
  return (
    <>
      <IncidentsHeader
        totals={totals}
        silences={silences.items}
        tab="silences"
        filters={{ environment }}
        actions={mayEdit && <SilenceForm environment={environment} />}
      />
      <SilenceList silences={silences.items} mayEdit={mayEdit} />
    </>
  );
}
