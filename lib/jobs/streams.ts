import type { Job } from "./job";

export const STREAM_JOBS: Job[] = [];
