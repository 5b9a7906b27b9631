import type { Job } from "./job";

export const SCHEMA_JOBS: Job[] = [];
