import type { Job } from "./job";

export const ALERT_JOBS: Job[] = [];
