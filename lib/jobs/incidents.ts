import { notifyOfIncidents } from "@/lib/services/incidents/notify";
import type { Job } from "./job";

export const INCIDENT_JOBS: Job[] = [{ name: "incidents", everyMs: 2000, run: notifyOfIncidents }];
