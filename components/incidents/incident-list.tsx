import { CircleCheck, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { PositionPager } from "@/components/ui/position-pager";
import { Stat, StatRow } from "@/components/ui/stat";
import { SelectFilter, TextFilter } from "@/components/ui/url-filter";
import { formatCount } from "@/lib/model/format";
import { incidentsLink } from "@/lib/model/incidents/vocabulary";
import { NONE } from "@/lib/model/listing";
import type { Incidents, IncidentsQuery, SilenceView } from "@/lib/model/views/incidents";
import { IncidentTable } from "./incident-table";
import { IncidentsHeader } from "./incidents-header";
import { formatSeconds } from "./parts";

const ASSIGNEES = [
  { value: "me", label: "Assigned to me" },
  { value: NONE, label: "Unassigned" },
];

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
  silences: SilenceView[];
}

export function IncidentList({ incidents, query, owners, silences }: IncidentListProps): ReactNode {
  const { items, total, totals } = incidents;
  const { limit, cursor, state = "unresolved", environment, ...chosen } = query;
  const filters = { environment, ...chosen };
  const clear = incidentsLink({ environment, state: state !== "unresolved" && state });
  const isFiltered = Object.values(chosen).some(Boolean);
  const header = <IncidentsHeader totals={totals} silences={silences} tab={state} filters={filters} />;
  // Figures and filters over nothing would only hide the way to start.
  if (!isFiltered && totals.open + totals.acknowledged + totals.resolved === 0)
    return (
      <>
        {header}
        <Card>
          <Empty state={state} clear={undefined} />
        </Card>
      </>
    );
  return (
    <>
      {header}
      <Card className="max-sm:order-last">
        <StatRow>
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
        </StatRow>
      </Card>
      <div className="flex flex-wrap gap-2 max-sm:[&_select]:flex-[40%]">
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
          <Empty state={state} clear={isFiltered ? clear : undefined} />
        ) : (
          <IncidentTable incidents={items} areResolved={state === "resolved" || state === "followUp"} />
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
