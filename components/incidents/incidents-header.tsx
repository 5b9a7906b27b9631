import type { ReactNode } from "react";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";
import { counted, formatCount } from "@/lib/model/format";
import { incidentsLink } from "@/lib/model/incidents/vocabulary";
import { type Query, withQuery } from "@/lib/model/links";
import type { IncidentsQuery, IncidentTotals, SilenceView } from "@/lib/model/views/incidents";

function describe({ open, acknowledged, followUp }: IncidentTotals): string {
  const unresolved = open + acknowledged;
  const waiting = open === 0 ? "All are acknowledged." : `${counted(open, "waits", "wait")} for an acknowledgement.`;
  const present =
    unresolved === 0 ? "No incident is open." : `${counted(unresolved, "is", "are")} unresolved. ${waiting}`;
  return followUp > 0 ? `${present} ${counted(followUp, "needs", "need")} a follow-up.` : present;
}

interface IncidentsHeaderProps {
  totals: IncidentTotals;
  silences: SilenceView[];
  tab: NonNullable<IncidentsQuery["state"]> | "silences";
  /** Kept from tab to tab. */
  filters: Query;
  actions?: ReactNode;
}

export function IncidentsHeader({ totals, silences, tab, filters, actions }: IncidentsHeaderProps): ReactNode {
  const inForce = silences.filter(({ active }) => active).length;
  const silenced = inForce > 0 ? ` ${counted(inForce, "silence holds", "silences hold")} back alerts.` : "";
  const choice = (
    label: string,
    state: typeof tab,
    count: number,
  ): { label: ReactNode; href: string; current: boolean } => ({
    label: (
      <>
        {label} <span className="text-xs text-muted tabular-nums">{formatCount(count)}</span>
      </>
    ),
    href: incidentsLink({ ...filters, state: state !== "unresolved" && state }),
    current: tab === state || (state === "unresolved" && (tab === "open" || tab === "acknowledged")),
  });
  return (
    <>
      <PageHeader title="Incidents" lead={describe(totals) + silenced} actions={actions} />
      <Tabs
        label="Incidents"
        choices={[
          choice("Unresolved", "unresolved", totals.open + totals.acknowledged),
          choice("To follow up", "followUp", totals.followUp),
          choice("Resolved", "resolved", totals.resolved),
          {
            label: "Silences",
            href: withQuery("/incidents/silences", { environment: filters.environment }),
            current: tab === "silences",
          },
        ]}
      />
    </>
  );
}
