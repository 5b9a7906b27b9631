import { CircleCheck, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { DataTable } from "@/components/ui/data-table";
import { DatasetName } from "@/components/ui/dataset-name";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { PositionPager } from "@/components/ui/position-pager";
import { Stat } from "@/components/ui/stat";
import { Badge } from "@/components/ui/status";
import { SelectFilter, TextFilter } from "@/components/ui/url-filter";
import { formatCount } from "@/lib/model/format";
import { incidentLink, incidentsLink } from "@/lib/model/incidents/vocabulary";
import { NONE } from "@/lib/model/listing";
import type { IncidentSummary, Incidents, IncidentsQuery } from "@/lib/model/views/incidents";
import { IncidentsHeader } from "./incidents-header";
import { describeSpread, formatSeconds, IncidentBadge } from "./parts";

const ASSIGNEES = [
  { value: "me", label: "Assigned to me" },
  { value: NONE, label: "Unassigned" },
];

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

function Empty({ state, clear }: { state: IncidentsQuery["state"]; clear: string | undefined }): ReactNode {
  if (clear) {
    return (
      <EmptyState icon={SearchX} title="No incident matches">
        <Link href={clear} className="link">
          Clear the filters
        </Link>
      </EmptyState>
    );
  }
  if (state === "followUp") {
    return (
      <EmptyState icon={CircleCheck} title="Nothing to follow up">
        A resolved incident stays here until someone links the check that would have caught it earlier, or says why
        there is none.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={CircleCheck}
      title={state === "resolved" ? "No incident has been resolved" : "No incident is open"}
    >
      One opens when a check fails, breaks or goes overdue, or a dataset is stale or drops too many rows. Recovery
      resolves it.
    </EmptyState>
  );
}

interface IncidentListProps {
  incidents: Incidents;
  query: IncidentsQuery;
  owners: string[];
}

export function IncidentList({ incidents: { items, total, totals }, query, owners }: IncidentListProps): ReactNode {
  const { limit, cursor, state = "unresolved", environment, ...chosen } = query;
  const filters = { environment, ...chosen };
  const clear = incidentsLink({ environment, state: state !== "unresolved" && state });
  return (
    <>
      <IncidentsHeader totals={totals} tab={state} filters={filters} />
      <Card>
        <dl className="grid grid-cols-2 gap-4 sm:grid-cols-4 [&_a:hover]:underline">
          <Stat
            label="Not acknowledged"
            value={<Link href={incidentsLink({ ...filters, state: "open" })}>{formatCount(totals.open)}</Link>}
          />
          <Stat
            label="To follow up"
            value={<Link href={incidentsLink({ ...filters, state: "followUp" })}>{formatCount(totals.followUp)}</Link>}
          />
          <Stat label="Time to acknowledge" value={formatSeconds(totals.medianSecondsToAcknowledge)}>
            Median of the last 30 days
          </Stat>
          <Stat label="Time to resolve" value={formatSeconds(totals.medianSecondsToResolve)}>
            Median of the last 30 days
          </Stat>
        </dl>
      </Card>
      <div className="flex flex-wrap gap-2">
        <TextFilter name="search" label="Search by dataset or check" />
        <SelectFilter
          name="owner"
          label="Any owner"
          options={owners.map((value) => ({ value, label: value === NONE ? "No owner" : value }))}
        />
        <SelectFilter name="assignee" label="Any assignee" options={ASSIGNEES} />
        {chosen.dataset && <SelectFilter name="dataset" label="Any dataset" options={[]} />}
      </div>
      <Card flush>
        {total === 0 ? (
          <Empty state={state} clear={Object.values(chosen).some(Boolean) ? clear : undefined} />
        ) : (
          <DataTable
            label="Incidents"
            className="[&_td]:align-top"
            rows={items}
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
              (state === "resolved" || state === "followUp") && {
                heading: "Resolved in",
                numeric: true,
                from: "2xl",
                cell: ({ secondsToResolve }) => formatSeconds(secondsToResolve),
              },
            ]}
          />
        )}
        <PositionPager
          cursor={cursor}
          limit={limit}
          total={total}
          linkTo={(at) => incidentsLink({ ...filters, state, cursor: at })}
        />
      </Card>
    </>
  );
}
