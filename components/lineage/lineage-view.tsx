import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { Badge, StateBadge } from "@/components/ui/status";
import { describeImpact, impactMessage } from "@/lib/model/impact-words";
import { datasetLink, lineageLink, withQuery } from "@/lib/model/links";
import type { ColumnTrace, GraphView, Impact } from "@/lib/model/views/lineage";
import { EditConsumer } from "./edit-consumer";
import { GraphPanel } from "./graph/panel";
import { GraphToolbar } from "./graph-toolbar";
import { ImpactList, UnhealthyUpstream } from "./impact-list";
import { LapsedNotice } from "./lapsed-notice";
import { webAddress } from "./node-parts";
import { linkWith, type Place } from "./place";
import { TellOwners } from "./tell-owners";
import { TraceList } from "./trace-list";

interface LineageViewProps {
  impact: Impact;
  graph: GraphView;
  trace: ColumnTrace | undefined;
  query: Place;
  canEdit: boolean;
}

function Actions({
  impact,
  query: { environment, lapsed },
  canEdit,
}: Omit<LineageViewProps, "graph" | "trace">): ReactNode {
  const { subject, owners } = impact;
  if (subject.type === "dataset") {
    return (
      <>
        {owners.length > 0 && (
          <TellOwners message={impactMessage(impact)} link={lineageLink(subject.key, { environment, lapsed })} />
        )}
        <Link href={datasetLink(subject.name, { environment })} className={buttonClass()}>
          Open dataset
        </Link>
      </>
    );
  }
  return (
    <>
      {canEdit && <EditConsumer consumer={subject} environment={environment} />}
      {webAddress(subject.url) && (
        <a href={webAddress(subject.url)} target="_blank" rel="noreferrer" className={buttonClass()}>
          Open {subject.type}
          <ExternalLink />
        </a>
      )}
    </>
  );
}

export function LineageView({ impact, graph, trace, query: place, canEdit }: LineageViewProps): ReactNode {
  const { subject } = impact;
  const isDataset = subject.type === "dataset";
  const ownership = subject.owner
    ? `Owned by ${subject.owner}${subject.contact ? ` (${subject.contact})` : ""}.`
    : "It has no owner.";
  return (
    <>
      <PageHeader
        back={{ href: withQuery("/lineage", { environment: place.environment }), label: "Lineage" }}
        title={subject.name}
        badges={subject.health ? <StateBadge state={subject.health} /> : <Badge tone="accent">{subject.type}</Badge>}
        lead={
          <>
            {describeImpact(impact)} {!isDataset && ownership}
            {subject.health !== "healthy" && <span className="block wrap-anywhere">{subject.because}</span>}
          </>
        }
        actions={<Actions impact={impact} query={place} canEdit={canEdit} />}
      />
      <LapsedNotice
        lapsedAt={impact.lapsedAt}
        isShown={place.lapsed}
        toggleLink={linkWith(place, { lapsed: !place.lapsed, cursor: 0 })}
      />
      <div className="grid grid-cols-1 items-start gap-4 xl:grid-cols-[minmax(0,1fr)_20rem]">
        {/* A phone shows little of the graph, and a swipe on it pans, so the list comes first. */}
        <Card flush className="max-sm:order-last xl:sticky xl:top-4">
          <GraphToolbar place={place} columns={graph.columns} />
          <GraphPanel key={linkWith(place, { expand: undefined, cursor: 0 })} graph={graph} place={place} />
        </Card>
        <div className="grid grid-cols-1 gap-4">
          {trace ? (
            <TraceList trace={trace} place={place} />
          ) : (
            isDataset && <ImpactList impact={impact} place={place} canEdit={canEdit} />
          )}
          <UnhealthyUpstream impact={impact} place={place} />
        </div>
      </div>
    </>
  );
}
