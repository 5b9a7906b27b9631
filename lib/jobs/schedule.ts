import { DISPATCH } from "@/lib/services/schedule/queue";
import { followFiles } from "@/lib/services/schedule/register";
import type { Job } from "./job";
import { removeAbandonedTaskFiles } from "./tasks/attempt";
import { Dispatcher } from "./tasks/dispatch";

const dispatcher = new Dispatcher();

export const SCHEDULE_JOBS: Job[] = [
  { name: DISPATCH, everyMs: 2000, run: (stopping) => dispatcher.tick(stopping) },
  {
    name: "contract files",
    everyMs: 15_000,
    async run(stopping): Promise<void> {
      await followFiles(stopping);
      await removeAbandonedTaskFiles();
    },
  },
];

/** Tasks outlive the job that starts them, so this follows the end of the jobs. */
export function handBackTasks(): Promise<void> {
  return dispatcher.stop();
}
