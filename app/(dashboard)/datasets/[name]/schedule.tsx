import type { ReactNode } from "react";
import type { TabProps } from "./tab-props";

export async function ScheduleSection(_props: TabProps): Promise<ReactNode> {
  return null;
}

export async function RunNowAction(_props: TabProps): Promise<ReactNode> {
  return null;
}
