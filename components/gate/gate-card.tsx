import type { ReactNode } from "react";
import type { DatasetLinks } from "@/components/dataset/links";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Notice } from "@/components/ui/notice";
import { StateBadge } from "@/components/ui/status";
import { counted } from "@/lib/model/format";
import { describeOverride, describeUnmonitored } from "@/lib/model/gate/words";
import { datasetApiPath, withQuery } from "@/lib/model/links";
import type { DatasetView } from "@/lib/model/views/dataset";
import type { GateSettings, GateView } from "@/lib/model/views/gate";
import { CloseOnForm, OverrideForm, WriteOffForm } from "./forms";
import { ReasonList } from "./reason-list";

interface GateCardProps {
  dataset: DatasetView;
  gate: GateView;
  /** Given to those who may decide for the dataset. */
  settings: GateSettings | undefined;
  links: DatasetLinks;
}

const BADGES = {
  open: { state: "healthy", label: "Open" },
  closed: { state: "stopped", label: "Closed" },
  unknown: { state: "unknown", label: "Unknown" },
} as const;

function summarise({ state, notes, upstream }: GateView): string {
  if (state === "closed") return "It should not be read, and pipelines that ask will stop.";
  if (state === "unknown") return "Sluice cannot tell whether it may be read, and pipelines that ask will stop.";
  if (notes.some(({ override }) => override)) return "It may be read, but only by an override.";
  const above = upstream.datasets > 0 ? `, here or in the ${counted(upstream.datasets, "dataset")} upstream` : "";
  return `It may be read: nothing holds the gate${above}.`;
}

export function GateCard({ dataset, gate, settings, links }: GateCardProps): ReactNode {
  const { state, reasons, notes, upstream, override } = gate;
  const path = (rest: string): string =>
    withQuery(datasetApiPath(dataset.key, `/gate/${rest}`), { environment: dataset.environment });
  const hasFaults = reasons.some(({ type }) => type !== "unmonitored");
  return (
    <section aria-label="Gate" className="grid min-w-0 grid-cols-1 gap-3 rounded-lg border bg-surface px-4 py-3">
      <header className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <h2 className="flex items-center gap-2 font-semibold">
          Gate <StateBadge {...BADGES[state]} />
        </h2>
        <p className="mr-auto text-muted">{summarise(gate)}</p>
        {settings && (
          <div className="flex flex-wrap gap-2">
            {settings.unpublished.length > 0 && (
              <WriteOffForm path={path("write-offs")} deliveries={settings.unpublished} />
            )}
            {dataset.type === "dataset" && <CloseOnForm path={path("settings")} settings={settings} />}
            {hasFaults && <OverrideForm path={path("override")} name={dataset.name} />}
            {override && (
              <ConfirmButton label="Revoke" question="End the override now?" method="DELETE" path={path("override")}>
                The faults that it accepted hold the gate again, here and downstream.
              </ConfirmButton>
            )}
          </div>
        )}
      </header>
      {override && (
        <Notice tone="warn">
          <p className="whitespace-pre-line">Overridden {describeOverride(override)}</p>
          {hasFaults && <p className="font-medium">What holds the gate now arose after that, and was not accepted.</p>}
        </Notice>
      )}
      {reasons.length > 0 && <ReasonList gate={gate} items={reasons} more={gate.moreReasons} links={links} />}
      {(notes.length > 0 || upstream.unmonitored > 0) && (
        <div className="grid grid-cols-1 gap-2 border-t pt-3">
          <h3 className="text-xs font-medium text-muted">Not holding the gate</h3>
          {notes.length > 0 && <ReasonList gate={gate} items={notes} more={gate.moreNotes} links={links} />}
          {upstream.unmonitored > 0 && <p className="text-muted wrap-anywhere">{describeUnmonitored(upstream)}</p>}
        </div>
      )}
    </section>
  );
}
