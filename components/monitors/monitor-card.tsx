import type { ReactNode } from "react";
import type { DatasetLinks } from "@/components/dataset/links";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Link } from "@/components/ui/link";
import { counted, formatDate, formatTime } from "@/lib/model/format";
import { datasetApiPath } from "@/lib/model/links";
import { MONITOR_NAMES, type Monitor } from "@/lib/model/monitors";
import type { DatasetView } from "@/lib/model/views/dataset";
import type { MonitorsView, MonitorVerdict } from "@/lib/model/views/monitors";
import { MonitorBadge } from "./badges";

export interface MonitorsProps {
  dataset: DatasetView;
  monitors: MonitorsView;
  links: DatasetLinks;
  mayEdit: boolean;
}

type CardProps = MonitorsProps & { monitor: Monitor };

const LESSONS: Record<Monitor, string> = {
  freshness: "It waits for the next usual time, and takes such a pause as normal if it comes again.",
  completeness: "It takes this many rows as normal if they come again.",
  dropRate: "It takes this rate as normal if it comes again. The drop limit still holds.",
};

function pathOf({ dataset, monitor }: CardProps): string {
  return `${datasetApiPath(dataset.key)}/monitors/${monitor}/expected`;
}

function ExpectedButton({ verdict, ...props }: CardProps & { verdict: MonitorVerdict }): ReactNode {
  if (!props.mayEdit || !verdict.learned) return null;
  return (
    <ConfirmButton
      label="This was expected"
      question="Was this expected?"
      variant={verdict.until ? "quiet" : "secondary"}
      method="POST"
      path={pathOf(props)}
      body={{ environment: props.dataset.environment, at: verdict.since }}
    >
      The verdict is cleared, and the monitor learns. {LESSONS[props.monitor]} You can take it back.
    </ConfirmButton>
  );
}

function Earlier(props: CardProps): ReactNode {
  const { dataset, monitors, monitor, links, mayEdit } = props;
  const { verdicts, expected } = monitors[monitor];
  const past = verdicts.filter(({ until }) => until !== null);
  const parts = [
    past.length > 0 && counted(past.length, "earlier verdict"),
    expected.length > 0 && `${expected.length} marked as expected`,
  ];
  if (!parts.some(Boolean)) return null;
  const row = "flex min-h-10 items-center justify-between gap-3 border-t py-1";
  return (
    <details className="text-xs">
      <summary className="w-fit text-muted hover:text-ink">{parts.filter(Boolean).join(", ")}</summary>
      <ul className="mt-2">
        {expected.map(({ at, by, madeAt }) => (
          <li key={at} className={row}>
            <p className="wrap-anywhere">{`${formatTime(at)} was expected, said ${by} on ${formatDate(madeAt)}.`}</p>
            {mayEdit && (
              <ConfirmButton
                label="Take back"
                question="Take this back?"
                variant="quiet"
                method="DELETE"
                path={pathOf(props)}
                body={{ environment: dataset.environment, at }}
              >
                The monitor forgets what it learned from it, and judges again.
              </ConfirmButton>
            )}
          </li>
        ))}
        {past.map((verdict) => (
          <li key={`${verdict.since} ${verdict.learned}`} className={row}>
            <p className="wrap-anywhere">
              <Link href={links.day(verdict.since.slice(0, 10))} className="link">
                {formatTime(verdict.since)}
              </Link>{" "}
              {verdict.because}
            </p>
            <ExpectedButton {...props} verdict={verdict} />
          </li>
        ))}
      </ul>
    </details>
  );
}

/** A monitor's state and sentence, over its chart. */
export function MonitorCard({
  hint,
  children,
  ...props
}: CardProps & { hint?: string | false; children: ReactNode }): ReactNode {
  const { status, because, verdicts } = props.monitors[props.monitor];
  const standing = verdicts.find(({ until }) => until === null);
  const isCalm = status === "none" || status === "off";
  return (
    <Card title={MONITOR_NAMES[props.monitor]} hint={hint} actions={<MonitorBadge status={status} />}>
      <div className="grid grid-cols-1 gap-2">
        <div className="flex flex-wrap items-start justify-between gap-x-3 gap-y-2">
          <p className={`min-w-0 flex-[1_1_16rem] wrap-anywhere ${isCalm ? "text-muted" : "lg:min-h-10"}`}>
            {because}{" "}
            {standing?.expectation && (
              <Link href={props.links.check(standing.expectation)} className="link">
                See its history
              </Link>
            )}
          </p>
          {standing && <ExpectedButton {...props} verdict={standing} />}
        </div>
        {children}
        <Earlier {...props} />
      </div>
    </Card>
  );
}
