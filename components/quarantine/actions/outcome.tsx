import clsx from "clsx";
import { CircleAlert, CircleCheck, CircleX, Clock, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { type Place, queueLink } from "@/components/quarantine/calls";
import { Copyable } from "@/components/ui/copyable";
import { Link } from "@/components/ui/link";
import { formatCount, formatList } from "@/lib/model/format";
import type { ActionView, BatchView } from "@/lib/model/views/quarantine-actions";

export function hasEnded({ state }: ActionView): boolean {
  return state === "done" || state === "failed";
}

/** It did all that was asked. */
export function wentWell({ state, changed, conflicts, skipped, batch }: ActionView): boolean {
  // A pipeline's delivery counts its rows in the batch alone.
  const handled = changed + (batch ? batch.released + batch.superseded : 0);
  return state === "done" && handled > 0 && conflicts + skipped + (batch?.returned ?? 0) === 0;
}

export function ActionIcon({ action }: { action: ActionView }): ReactNode {
  const icon = (Icon: typeof Clock, label: string, look: string): ReactNode => (
    <Icon role="img" aria-label={label} className={clsx("mt-0.5 size-4 shrink-0", look)} />
  );
  if (!hasEnded(action)) return icon(LoaderCircle, "Running", "animate-spin text-accent");
  if (action.state === "failed") return icon(CircleX, "Failed", "text-bad");
  if (action.batch?.state === "waiting") return icon(Clock, "Waiting", "text-accent");
  return wentWell(action) ? icon(CircleCheck, "Done", "text-good") : icon(CircleAlert, "Not all done", "text-warn");
}

export function Progress({ action }: { action: ActionView }): ReactNode {
  if (hasEnded(action)) return null;
  const percent = Math.round(100 * action.progress);
  return (
    <div
      role="progressbar"
      aria-label="Progress"
      aria-valuenow={percent}
      className="mt-1.5 h-1.5 rounded-full bg-sunken"
    >
      <div
        className="h-full min-w-1.5 rounded-full bg-accent transition-[width] duration-700"
        style={{ width: `${percent}%` }}
      />
    </div>
  );
}

export function describeReasons(reasons: BatchView["reasons"]): string {
  return formatList(
    reasons.map(({ name, rows }) => `${name} (${formatCount(rows)})`),
    4,
  );
}

export function PullCommand({ place: { environment } }: { place: Place }): ReactNode {
  const where = environment === "production" ? "" : ` --environment ${environment}`;
  return <Copyable text={`sluice quarantine pull CONTRACT${where}`} />;
}

/** Where a batch's rows went, with a link to each lot. */
export function BatchOutcome({ batch, place, action }: { batch: BatchView; place: Place; action?: number }): ReactNode {
  const lots = [
    { label: "released", rows: batch.released, filter: { batch: batch.id, state: "released" } },
    { label: "superseded", rows: batch.superseded, filter: { batch: batch.id, state: "superseded" } },
    {
      label: batch.state === "waiting" ? "waiting for a pull" : "releasing",
      rows: batch.releasing,
      filter: { batch: batch.id, state: "releasing" },
    },
    { label: "sent back", rows: batch.returned, filter: { action, state: "pending" } },
  ];
  return (
    <p className="flex flex-wrap gap-x-3 tabular-nums">
      {lots.map(
        ({ label, rows, filter }) =>
          rows > 0 && (
            <Link key={label} href={queueLink(place, filter)} scroll={false} className="link">
              {formatCount(rows)} {label}
            </Link>
          ),
      )}
    </p>
  );
}
