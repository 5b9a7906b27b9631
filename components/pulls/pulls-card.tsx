"use client";

import { CloudDownload } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { useRefresh } from "@/components/ui/use-refresh";
import type { PullView } from "@/lib/model/views/pulls";
import { NewPullDialog } from "./pull-dialog";
import { isActive, PullRow } from "./pull-row";

const REFRESH_MS = 2000;

export function PullsCard({
  connection,
  pulls,
  teams,
}: {
  connection: string;
  pulls: PullView[];
  teams: string[];
}): ReactNode {
  useRefresh(pulls.some(isActive) && REFRESH_MS);
  return (
    <Card
      flush
      title="Pulls"
      hint="Pipeline events, lineage and monitoring results, read from this workspace on a schedule."
      actions={<NewPullDialog connection={connection} teams={teams} />}
    >
      {pulls.length === 0 ? (
        <EmptyState icon={CloudDownload} title="Nothing is pulled yet">
          Pull a pipeline's event log to see its drop rates and failed builds, and table lineage to see which dashboards
          they reach.
        </EmptyState>
      ) : (
        <ul>
          {pulls.map((pull) => (
            <PullRow key={pull.id} pull={pull} teams={teams} />
          ))}
        </ul>
      )}
    </Card>
  );
}
