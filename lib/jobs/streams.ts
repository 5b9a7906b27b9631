import { sweepStreams } from "@/lib/services/streams/sweep";
import type { Job } from "./job";

/** Watchers could not report while the server was down, and get this long to find it again. */
const GRACE_SECONDS = 15;

export const STREAM_JOBS: Job[] = [
  {
    name: "streams",
    everyMs: 1000,
    async run(stopping): Promise<void> {
      if (process.uptime() > GRACE_SECONDS) await sweepStreams(stopping);
    },
  },
];
