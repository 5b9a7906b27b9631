import type { ReactNode } from "react";
import { OpenIncidentsCard } from "@/components/incidents/incident-cards";
import type { Actor } from "@/lib/model/actor";
import { glanceAtIncidents } from "@/lib/services/incidents/list";

const SHOWN = 4;

export async function OpenIncidents({
  actor,
  environment,
}: {
  actor: Actor;
  environment?: string;
}): Promise<ReactNode> {
  const incidents = await glanceAtIncidents(actor, { environment, state: "unresolved", limit: SHOWN, cursor: 0 });
  if (incidents.total + incidents.totals.followUp === 0) return null;
  return <OpenIncidentsCard incidents={incidents} environment={environment} />;
}
