import type { ReactNode } from "react";
import { Advice } from "@/components/quarantine/advice";
import type { Place } from "@/components/quarantine/calls";
import { Ago } from "@/components/ui/ago";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Badge, type Tone } from "@/components/ui/status";
import { counted } from "@/lib/model/format";
import type { BatchView } from "@/lib/model/views/quarantine-actions";
import { BatchOutcome, describeReasons, PullCommand } from "./outcome";

const BATCH_STATES: Record<BatchView["state"], { label: string; tone: Tone }> = {
  working: { label: "Working", tone: "accent" },
  waiting: { label: "Waiting", tone: "warn" },
  delivered: { label: "Delivered", tone: "good" },
  empty: { label: "Empty", tone: "neutral" },
};

function Batch({ batch, place }: { batch: BatchView; place: Place }): ReactNode {
  const { id, state, at, by, contract, reasons, because, pulledAt, recallable, releasing } = batch;
  return (
    <li className="grid gap-1.5 border-t px-4 py-2.5 wrap-anywhere">
      <div className="flex items-start gap-2">
        <div className="min-w-0 flex-1">
          <p className="flex flex-wrap items-center gap-2 font-mono text-xs">
            <span className="font-sans">
              <Badge tone={BATCH_STATES[state].tone}>{BATCH_STATES[state].label}</Badge>
            </span>
            {id}
          </p>
          <p className="text-xs text-muted">
            {by} · <Ago time={at} /> · contract {contract}
            {pulledAt && " · pulled "}
            {pulledAt && <Ago time={pulledAt} />}
          </p>
        </div>
        {recallable && (
          <ConfirmButton
            label="Recall"
            question="Recall this batch?"
            method="POST"
            path={`/api/v1/quarantine/batches/${encodeURIComponent(id)}/recall`}
            body={{}}
          >
            No pipeline has pulled it. It will not be delivered, and {counted(releasing, "row")} will be pending again.
          </ConfirmButton>
        )}
      </div>
      <BatchOutcome batch={batch} place={place} />
      {reasons.length > 0 && <p className="text-muted">Still broken: {describeReasons(reasons)}.</p>}
      {because && (
        <p className="text-muted">
          <Advice text={because} />
        </p>
      )}
      {state === "waiting" && <PullCommand place={place} />}
    </li>
  );
}

export function BatchList({ batches, place }: { batches: BatchView[]; place: Place }): ReactNode {
  if (batches.length === 0) return <p className="px-4 pb-4 text-muted">No rows have been released yet.</p>;
  return (
    <ol aria-label="Batches">
      {batches.map((batch) => (
        <Batch key={batch.id} batch={batch} place={place} />
      ))}
    </ol>
  );
}
