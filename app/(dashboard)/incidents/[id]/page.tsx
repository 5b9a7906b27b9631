import type { Metadata } from "next";
import { notFound, redirect } from "next/navigation";
import type { ReactNode } from "react";
import * as z from "zod";
import { IncidentPage } from "@/components/incidents/incident-page";
import { may } from "@/lib/model/actor";
import { incidentLink } from "@/lib/model/incidents/vocabulary";
import { ById } from "@/lib/model/views/access";
import { ByPosition } from "@/lib/model/views/position";
import { currentActor, orNotFound, type PageProps, readQuery } from "@/lib/pages/request";
import { readIncidentChoices } from "@/lib/services/incidents/choices";
import { readIncident } from "@/lib/services/incidents/read";

type Props = PageProps<{ id: string }>;

const MembersQuery = z.object(ByPosition);

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: `Incident ${(await params).id}` };
}

export default async function Page({ params, searchParams }: Props): Promise<ReactNode> {
  const actor = await currentActor();
  const asked = ById.safeParse(await params).data ?? notFound();
  const incident = await orNotFound(readIncident(actor, asked));
  if (incident.id !== asked.id) redirect(incidentLink(incident.id));
  return (
    <IncidentPage
      incident={incident}
      environment={incident.environment === actor.environment ? undefined : incident.environment}
      choices={may(actor, "editor") ? await readIncidentChoices(actor, asked) : undefined}
      cursor={readQuery(MembersQuery, await searchParams).cursor}
    />
  );
}
