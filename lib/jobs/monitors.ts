import { judgeDue } from "@/lib/services/monitors/run";
import type { Job } from "./job";

/** Ingest does not wake it: waiting for the next second lets one pass judge many runs. */
export const MONITOR_JOBS: Job[] = [{ name: "monitors", everyMs: 1000, run: judgeDue }];
