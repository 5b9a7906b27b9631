import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { DataTable } from "@/components/ui/data-table";
import { DatasetName } from "@/components/ui/dataset-name";
import { Badge } from "@/components/ui/status";
import { incidentLink } from "@/lib/model/incidents/vocabulary";
import type { IncidentSummary } from "@/lib/model/views/incidents";
import { describeSpread, formatSeconds, IncidentBadge } from "./parts";

function Cause(incident: IncidentSummary): ReactNode {
  const { id, dataset, because, state, owner, openedAt, needsFollowUp, historic } = incident;
  const spread = describeSpread(incident);
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-0.5">
        <span className="text-muted tabular-nums">#{id}</span>
        <DatasetName name={dataset} href={incidentLink(id)} />
        <IncidentBadge state={state} />
        {needsFollowUp && <Badge tone="accent">Needs a follow-up</Badge>}
        {historic && <Badge>From history</Badge>}
        {spread && <Badge>{spread}</Badge>}
      </div>
      <p className="line-clamp-2 text-muted wrap-anywhere">{because}</p>
      <p className="text-xs text-muted @2xl:hidden">
        <Ago time={openedAt} /> · {owner ?? "no owner"}
      </p>
    </>
  );
}

function People({ owner, assignee }: IncidentSummary): ReactNode {
  return (
    <>
      <p className="truncate">{owner ?? <span className="text-muted">No owner</span>}</p>
      {assignee && <p className="truncate text-muted">{assignee.name}</p>}
    </>
  );
}

export function IncidentTable({
  incidents,
  areResolved,
}: {
  incidents: IncidentSummary[];
  areResolved: boolean;
}): ReactNode {
  return (
    <DataTable
      label="Incidents"
      className="[&_td]:align-top"
      rows={incidents}
      keyOf={({ id }) => id}
      columns={[
        { heading: "Likely cause", cell: Cause },
        { heading: "Owner", from: "2xl", className: "max-w-44", cell: People },
        { heading: "Opened", numeric: true, from: "2xl", cell: ({ openedAt }) => <Ago time={openedAt} /> },
        {
          heading: "Acknowledged in",
          numeric: true,
          from: "4xl",
          cell: ({ secondsToAcknowledge }) => formatSeconds(secondsToAcknowledge),
        },
        areResolved && {
          heading: "Resolved in",
          numeric: true,
          from: "2xl",
          cell: ({ secondsToResolve }) => formatSeconds(secondsToResolve),
        },
      ]}
    />
  );
}
