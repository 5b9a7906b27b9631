import { HOUR } from "@/lib/model/time";
import { applyRetention } from "@/lib/services/retention/apply";
import type { Job } from "./job";

export const RETENTION_JOBS: Job[] = [{ name: "retention", everyMs: 6 * HOUR, run: applyRetention }];
