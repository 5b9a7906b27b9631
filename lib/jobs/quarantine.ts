import { HOUR, MINUTE } from "@/lib/model/time";
import { resumeActions } from "@/lib/services/quarantine/actions/run";
import { deliverWaiting } from "@/lib/services/quarantine/batches/retry";
import { inheritWork } from "@/lib/services/quarantine/blocks/inherit";
import { eraseClosedRows, expireRows } from "@/lib/services/quarantine/retention";
import { finishJoins } from "@/lib/services/quarantine/tables/finish";
import { JOIN_JOB } from "@/lib/services/quarantine/tables/merge";
import type { Job } from "./job";

export const QUARANTINE_JOBS: Job[] = [
  { name: "resume quarantine actions", everyMs: 3000, run: resumeActions },
  { name: "carry quarantine work", everyMs: MINUTE / 2, run: () => inheritWork({}) },
  { name: JOIN_JOB, everyMs: 5000, run: finishJoins },
  { name: "deliver waiting batches", everyMs: 10 * MINUTE, run: deliverWaiting },
  { name: "expire rows", everyMs: HOUR, run: expireRows },
  { name: "erase closed rows", everyMs: HOUR, run: eraseClosedRows },
];
