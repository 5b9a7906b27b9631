import type { ReactNode } from "react";
import { OlderData } from "@/components/charts/older-data";
import { RangePicker } from "@/components/charts/range-picker";
import { RateChart } from "@/components/charts/rate-chart";
import { GROUP_LABELS, GroupTable } from "@/components/dataset-list/group-table";
import { describeDrops } from "@/components/drop-rates/wording";
import { Card } from "@/components/ui/card";
import { MoreLink } from "@/components/ui/more-link";
import { PageHeader } from "@/components/ui/page-header";
import { counted, formatAgo, formatCount } from "@/lib/model/format";
import { monitoredIn } from "@/lib/model/health/tally";
import { datasetsLink, dropRatesLink, GROUPINGS, type Grouping } from "@/lib/model/listing";
import type { HealthGroups } from "@/lib/model/views/dataset-list";
import type { Overview, OverviewQuery } from "@/lib/model/views/overview";
import { AttentionCard } from "./attention-card";
import { BacklogCard } from "./backlog-card";
import { HealthCard } from "./health-card";
import { MoversCard } from "./movers-card";

function describeHealth(overview: Overview): string {
  const { unhealthy, unknown } = overview;
  const monitored = monitoredIn(overview);
  if (monitored === 0) return "No dataset is monitored.";
  const of = (count: number): string =>
    `${formatCount(count)} of ${counted(monitored, "monitored dataset")} ${count === 1 ? "is" : "are"}`;
  if (unhealthy + unknown === 0) return `${of(monitored)} healthy.`;
  if (unhealthy === 0) return `${of(unknown)} unknown.`;
  return `${of(unhealthy)} unhealthy${unknown > 0 ? `, and ${counted(unknown, "is", "are")} unknown` : ""}.`;
}

function DropsCard({ overview: { drops, range, lastRunAt }, query, lastCounted }: OverviewViewProps): ReactNode {
  const points = drops.days.map((day) => ({
    ...day,
    href: dropRatesLink({ from: day.day, to: day.day, sort: "removed" }),
  }));
  return (
    <Card
      title="Drop rate"
      hint={describeDrops(drops, range)}
      actions={<MoreLink href={dropRatesLink(query)}>By dataset</MoreLink>}
    >
      <div className="grid gap-3">
        {lastRunAt !== null && lastRunAt >= range.from && (
          <OlderData range={range} newest={lastCounted} missing="drop rate" />
        )}
        <RateChart label="Drop rate by day" series={[{ name: "Drop rate", points }]} range={range} height={170} />
      </div>
    </Card>
  );
}

function AttentionAndRows(props: OverviewViewProps): ReactNode {
  const { overview } = props;
  return (
    <>
      <div className="grid gap-4 lg:grid-cols-3">
        <AttentionCard overview={overview} className="lg:col-span-2" />
        <div className="grid min-w-0 gap-4">
          <BacklogCard backlog={overview.quarantine} />
          <MoversCard movers={overview.movers} />
        </div>
      </div>
      <DropsCard {...props} />
    </>
  );
}

function GroupCard({ by, groups }: { by: Grouping; groups: HealthGroups }): ReactNode {
  const all = <MoreLink href={datasetsLink({ by })}>{`All ${formatCount(groups.total)}`}</MoreLink>;
  return (
    <Card title={`By ${GROUP_LABELS[by].toLowerCase()}`} actions={groups.total > 0 && all} flush>
      {groups.total > 0 ? (
        <GroupTable by={by} groups={groups.items} />
      ) : (
        <p className="px-4 pb-4 text-muted">{by === "kind" ? "No live check states its kind." : "No datasets."}</p>
      )}
    </Card>
  );
}

interface OverviewViewProps {
  overview: Overview;
  query: OverviewQuery;
  /** The last day with row counts, when the range has none. */
  lastCounted: string | null;
  notices: ReactNode;
  incidents: ReactNode;
}

export function OverviewView(props: OverviewViewProps): ReactNode {
  const { overview } = props;
  const { range, lastRunAt } = overview;
  // Tools that only test, such as dbt, give no row counts and quarantine nothing.
  const hasRows = overview.drops.days.length > 0 || props.lastCounted !== null || overview.quarantine.queues > 0;
  const lastRun = lastRunAt ? ` The last run was ${formatAgo(lastRunAt, Date.now())}.` : "";
  return (
    <>
      <PageHeader title="Overview" lead={describeHealth(overview) + lastRun} actions={<RangePicker range={range} />} />
      <OlderData range={range} newest={lastRunAt} />
      {props.notices}
      <HealthCard overview={overview} />
      {props.incidents}
      {hasRows ? <AttentionAndRows {...props} /> : <AttentionCard overview={overview} />}
      <div className="grid gap-4 min-[1160px]:grid-cols-3">
        {GROUPINGS.map((by) => (
          <GroupCard key={by} by={by} groups={overview.groups[by]} />
        ))}
      </div>
    </>
  );
}
