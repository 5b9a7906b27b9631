// Incidents as other pages show them.
import { Siren } from "lucide-react";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { DatasetName } from "@/components/ui/dataset-name";
import { Link } from "@/components/ui/link";
import { MoreLink } from "@/components/ui/more-link";
import { counted, formatCount } from "@/lib/model/format";
import { incidentLink, incidentsLink } from "@/lib/model/incidents/vocabulary";
import type { IncidentSummary, Incidents } from "@/lib/model/views/incidents";
import { AcknowledgeButton } from "./actions";
import { describeSpread, IncidentBadge } from "./parts";

export function OpenIncidentsCard({
  incidents,
  environment,
}: {
  incidents: Incidents;
  environment?: string;
}): ReactNode {
  const { items, total, totals } = incidents;
  const hint = [
    total > 0 ? `${formatCount(totals.open)} of ${formatCount(total)} not acknowledged` : "None is open",
    totals.followUp > 0 && `${formatCount(totals.followUp)} to follow up`,
  ];
  const all = incidentsLink({ environment, state: total === 0 && "followUp" });
  return (
    <Card
      title="Incidents"
      hint={hint.filter(Boolean).join(" · ")}
      actions={<MoreLink href={all}>{total > 0 ? `All ${formatCount(total)}` : "To-do list"}</MoreLink>}
      flush
    >
      <ul>
        {items.map((incident) => (
          <li key={incident.id} className="flex flex-wrap items-center gap-x-2 border-t px-4 py-2">
            <IncidentBadge state={incident.state} />
            <DatasetName name={incident.dataset} href={incidentLink(incident.id)} />
            <span className="min-w-0 wrap-anywhere">{incident.headline}</span>
            <span className="text-xs text-muted wrap-anywhere max-sm:w-full sm:ml-auto">
              {[describeSpread(incident), incident.owner ?? "no owner"].filter(Boolean).join(" · ")} ·{" "}
              <Ago time={incident.openedAt} />
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

interface IncidentBannerProps {
  incident: IncidentSummary;
  dataset: string;
  mayEdit: boolean;
}

export function IncidentBanner({ incident, dataset, mayEdit }: IncidentBannerProps): ReactNode {
  const { id, state, assignee, datasets, openedAt, needsFollowUp } = incident;
  const isCause = incident.dataset === dataset;
  const others = datasets > 1 ? `, and the likely cause for ${counted(datasets - 1, "other dataset")}` : "";
  return (
    <section
      aria-label="Incident"
      className="flex flex-wrap items-center gap-x-3 gap-y-2 rounded-lg border bg-surface px-4 py-2.5"
    >
      <div className="flex min-w-56 flex-1 flex-wrap items-center gap-x-2 wrap-anywhere">
        <Siren className="size-4 shrink-0 text-muted" />
        <Link href={incidentLink(id)} className="link font-medium">{`Incident ${id}`}</Link>
        <IncidentBadge state={state} />
        <p>
          {needsFollowUp
            ? "It needs a follow-up."
            : isCause
              ? `This dataset is where it began${others}.`
              : `The likely cause is ${incident.dataset}: ${incident.headline}.`}{" "}
          <span className="text-muted">
            Opened <Ago time={openedAt} />
            {assignee && `, assigned to ${assignee.name}`}.
          </span>
        </p>
      </div>
      {mayEdit && isCause && state === "open" && <AcknowledgeButton id={id} />}
    </section>
  );
}
