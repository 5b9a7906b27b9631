import type { Job } from "./job";

export const QUARANTINE_JOBS: Job[] = [];
