import type { ReactNode } from "react";
import { IncidentBanner } from "@/components/incidents/incident-cards";
import { may } from "@/lib/model/actor";
import { glanceAtIncidents } from "@/lib/services/incidents/list";
import type { TabProps } from "./tab-props";

export async function IncidentSection({ actor, dataset: { name, environment } }: TabProps): Promise<ReactNode> {
  const [latest] = (await glanceAtIncidents(actor, { environment, dataset: name, limit: 1, cursor: 0 })).items;
  const isOver = latest?.state === "resolved" && !(latest.needsFollowUp && latest.dataset === name);
  return latest && !isOver ? <IncidentBanner incident={latest} dataset={name} mayEdit={may(actor, "editor")} /> : null;
}
