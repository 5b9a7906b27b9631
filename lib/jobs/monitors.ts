import type { Job } from "./job";

export const MONITOR_JOBS: Job[] = [];
