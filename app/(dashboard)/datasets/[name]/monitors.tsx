import type { ReactNode } from "react";
import { Monitors } from "@/components/monitors/monitors-view";
import { may } from "@/lib/model/actor";
import type { DatasetHistory } from "@/lib/model/views/dataset";
import { readMonitors } from "@/lib/services/monitors/read";
import type { TabProps } from "./tab-props";

export async function MonitorsSection({
  actor,
  dataset,
  query,
  links,
  history,
}: TabProps & { history: DatasetHistory }): Promise<ReactNode> {
  if (dataset.lastRunAt === null) return null;
  const monitors = await readMonitors(actor, { ...query, name: dataset.name });
  return <Monitors {...{ dataset, monitors, history, links }} mayEdit={may(actor, "editor")} />;
}
