import { db } from "@/lib/platform/store/current";
import { countIncidents } from "@/lib/services/incidents/summaries";
import type { Family } from "./family";

const STATE_LABELS = { open: "open", acknowledged: "acknowledged", followUp: "follow_up" };

export async function incidentMetric(environments: string[]): Promise<Family> {
  const counts = await countIncidents(db());
  const series = environments.flatMap((environment) =>
    Object.entries(STATE_LABELS).map(([state, label]) => ({
      labels: { environment, state: label },
      value: counts.find((each) => each.environment === environment && each.state === state)?.count ?? 0,
    })),
  );
  return { name: "incidents", help: "Incidents that still need someone.", series };
}
