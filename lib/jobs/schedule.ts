import type { Job } from "./job";

export const SCHEDULE_JOBS: Job[] = [];
