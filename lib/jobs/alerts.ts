import { HOUR, MINUTE } from "@/lib/model/time";
import { queueDigests } from "@/lib/services/alerts/digest/queue";
import { deliverDue } from "@/lib/services/alerts/outbox/deliver";
import { pruneDigests } from "@/lib/services/alerts/outbox/prune";
import { OUTBOX_JOB } from "@/lib/services/alerts/outbox/wake";
import { applyOwnerRules, OWNER_RULES_JOB } from "@/lib/services/owners/apply";
import type { Job } from "./job";

export const ALERT_JOBS: Job[] = [
  { name: OUTBOX_JOB, everyMs: 1000, run: deliverDue },
  { name: "digests", everyMs: MINUTE, run: () => queueDigests(Date.now()) },
  { name: "old digests", everyMs: 6 * HOUR, run: () => pruneDigests(Date.now()) },
  { name: OWNER_RULES_JOB, everyMs: 10 * MINUTE, run: applyOwnerRules },
];
