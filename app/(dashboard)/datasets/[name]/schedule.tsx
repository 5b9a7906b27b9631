import { cache, type ReactNode } from "react";
import { RunNow } from "@/components/schedule/run-now";
import { ScheduleCard } from "@/components/schedule/schedule-card";
import { type Actor, may } from "@/lib/model/actor";
import type { ScheduleView } from "@/lib/model/views/schedule";
import { readSchedule } from "@/lib/services/schedule/read";
import type { TabProps } from "./tab-props";

/** Most datasets are run by other tools and have no contract, and their pages say nothing of this. */
const scheduleOf = cache(async (actor: Actor, name: string, environment: string): Promise<ScheduleView | undefined> => {
  const schedule = await readSchedule(actor, { name, environment });
  return schedule.obstacle?.type === "noContract" || schedule.obstacle?.type === "sample" ? undefined : schedule;
});

export async function ScheduleSection({ actor, dataset, links }: TabProps): Promise<ReactNode> {
  const schedule = await scheduleOf(actor, dataset.key, dataset.environment);
  return schedule && <ScheduleCard schedule={schedule} mayEdit={may(actor, "editor")} links={links} />;
}

export async function RunNowAction({ actor, dataset }: TabProps): Promise<ReactNode> {
  const schedule = await scheduleOf(actor, dataset.key, dataset.environment);
  if (schedule?.obstacle?.type === "topic") return null;
  return schedule && <RunNow key={dataset.key} schedule={schedule} mayEdit={may(actor, "editor")} />;
}
