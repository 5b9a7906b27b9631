import type { Job } from "./job";

export const PULL_JOBS: Job[] = [];
