import type { Metadata } from "next";
import type { ReactNode } from "react";
import { IncidentList } from "@/components/incidents/incident-list";
import { PAGE_ROWS } from "@/lib/model/listing";
import { IncidentsQuery } from "@/lib/model/views/incidents";
import { currentActor, orNotFound, type PageProps, readQuery } from "@/lib/pages/request";
import { listIncidentOwners, listIncidents } from "@/lib/services/incidents/list";
import { listSilences } from "@/lib/services/incidents/silences/list";

export const metadata: Metadata = { title: "Incidents" };

export default async function IncidentsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const actor = await currentActor();
  const asked = readQuery(IncidentsQuery, await searchParams);
  const query = { ...asked, state: asked.state ?? "unresolved", limit: PAGE_ROWS };
  const incidents = await orNotFound(listIncidents(actor, query));
  const silences = await listSilences(actor, { environment: query.environment, limit: Infinity, cursor: 0 });
  return (
    <IncidentList
      silences={silences.items}
      incidents={incidents}
      query={query}
      owners={await listIncidentOwners(actor, query)}
    />
  );
}
