// Keeps the queue moving, and this server's share of it running.
import { join } from "node:path";
import { readSettings } from "@/lib/platform/settings";
import { wakeJob } from "@/lib/platform/wake";
import { findConnection } from "@/lib/services/connections/find";
import { endAttempt, expireLeases } from "@/lib/services/schedule/finish";
import { claimTask, findLeases } from "@/lib/services/schedule/leases";
import { DISPATCH } from "@/lib/services/schedule/queue";
import { hearNote } from "@/lib/services/schedule/report";
import { checkIn, runsTasksItself, thisServer } from "@/lib/services/schedule/runners";
import { queueDueSlots } from "@/lib/services/schedule/slots";
import { Attempts } from "./attempts";
import type { Desk } from "./desk";

export const SERVER_DESK: Desk = {
  scratchFolder: () => join(readSettings().dataDir, "tasks"),
  hear: hearNote,
  findConnection,
  end: endAttempt,
};

export class Dispatcher extends Attempts {
  constructor() {
    super(SERVER_DESK, () => wakeJob(DISPATCH));
  }

  /** Calls must not overlap. */
  async tick(stopping?: AbortSignal): Promise<void> {
    await expireLeases();
    if (this.leases.length > 0) this.keepOnly((await findLeases()).map(({ lease }) => lease));
    await queueDueSlots();
    if (!runsTasksItself()) return;
    const server = thisServer();
    await checkIn(server);
    while (this.leases.length < server.concurrency && !stopping?.aborted) {
      const assignment = await claimTask(server);
      if (!assignment) return;
      this.start(assignment);
    }
  }
}
