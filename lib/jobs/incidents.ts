import type { Job } from "./job";

export const INCIDENT_JOBS: Job[] = [];
