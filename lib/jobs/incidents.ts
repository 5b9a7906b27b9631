import { MINUTE } from "@/lib/model/time";
import { noteNewlyImportant } from "@/lib/services/incidents/newly-important";
import { notifyOfIncidents } from "@/lib/services/incidents/notify";
import type { Job } from "./job";

export const INCIDENT_JOBS: Job[] = [
  { name: "incidents", everyMs: 2000, run: notifyOfIncidents },
  { name: "newly important datasets", everyMs: MINUTE, run: noteNewlyImportant },
];
