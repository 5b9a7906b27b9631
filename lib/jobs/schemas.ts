import { setTimeout as sleep } from "node:timers/promises";
import { SCHEMA_JOB } from "@/lib/model/schemas/vocabulary";
import { logFailure } from "@/lib/platform/log";
import { withLease } from "@/lib/services/leases";
import { findDueSchemas, lookAtSchema } from "@/lib/services/schemas/look";
import type { Job } from "./job";

const AT_ONCE = 4;
const WAIT_MS = 500;

/** Schemas are looked at side by side, and more join while those run, so a slow engine holds up no other. */
export async function lookAtDueSchemas(stopping: AbortSignal): Promise<void> {
  const running = new Map<number, Promise<void>>();
  /** Those that another server has, or whose look failed, wait for the job's next turn. */
  const passedOver = new Set<number>();
  async function look(id: number): Promise<void> {
    const work = (lost: AbortSignal): Promise<void> => lookAtSchema(id, AbortSignal.any([stopping, lost]));
    const isDone = await withLease(`schema ${id}`, work).catch((error: unknown) => {
      if (!stopping.aborted) logFailure(error, "a look at a schema failed, and will be tried again");
    });
    if (!isDone) passedOver.add(id);
    running.delete(id);
  }
  try {
    while (!stopping.aborted) {
      const waiting = (await findDueSchemas()).filter((id) => !running.has(id) && !passedOver.has(id));
      for (const id of waiting.slice(0, AT_ONCE - running.size)) running.set(id, look(id));
      if (running.size === 0) return;
      await Promise.race([...running.values(), sleep(WAIT_MS)]);
    }
  } finally {
    await Promise.all(running.values());
  }
}

export const SCHEMA_JOBS: Job[] = [{ name: SCHEMA_JOB, everyMs: 5000, run: lookAtDueSchemas }];
