import { PULLS_JOB } from "@/lib/model/pulls";
import { runDuePulls } from "@/lib/services/pulls/run";
import type { Job } from "./job";

export const PULL_JOBS: Job[] = [{ name: PULLS_JOB, everyMs: 5000, run: runDuePulls }];
