import { hashSecret } from "@/lib/platform/secrets";
import { findLeases } from "@/lib/services/schedule/leases";
import { DISPATCH } from "@/lib/services/schedule/queue";
import { followFiles } from "@/lib/services/schedule/register";
import { checkOut, thisServer } from "@/lib/services/schedule/runners";
import type { Job } from "./job";
import { removeAbandonedTaskFiles } from "./tasks/attempt";
import { Dispatcher, SERVER_DESK } from "./tasks/dispatch";

const dispatcher = new Dispatcher();

export const SCHEDULE_JOBS: Job[] = [
  { name: DISPATCH, everyMs: 2000, run: (stopping) => dispatcher.tick(stopping) },
  {
    name: "contract files",
    everyMs: 15_000,
    async run(stopping): Promise<void> {
      await followFiles(stopping);
      await removeAbandonedTaskFiles(SERVER_DESK, async () =>
        (await findLeases()).map(({ lease }) => hashSecret(lease)),
      );
    },
  },
];

/** Tasks outlive the job that starts them, so this follows the end of the jobs. */
export async function handBackTasks(): Promise<void> {
  await dispatcher.stop();
  // A store that is down must not keep the server from stopping, and it then counts as silent.
  await checkOut(thisServer().id).catch(() => undefined);
}
