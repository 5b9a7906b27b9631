import type { ReactNode } from "react";
import { Advice } from "@/components/quarantine/advice";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";
import { counted, formatAgo, formatCount, formatList } from "@/lib/model/format";
import { datasetLink, quarantineLink, withQuery } from "@/lib/model/links";
import type { QueueView } from "@/lib/model/views/quarantine";
import type { QueuePageQuery } from "@/lib/model/views/quarantine-page";

import { AGEING_DAYS } from "./calls";

interface QueueProps {
  queue: QueueView;
  query: QueuePageQuery;
}

function describe({ pending, oldestPendingAt, ageing }: QueueView, run: string | undefined): string {
  const from = run ? ` from run ${run}` : "";
  if (oldestPendingAt === null) return `No rows${from} wait in quarantine.`;
  const age = `${run || pending === 1 ? "The load ran" : "The oldest arrived"} ${formatAgo(oldestPendingAt, Date.now())}`;
  const old =
    ageing > 0 && !run
      ? `, and ${formatCount(ageing)} ${ageing === 1 ? "has" : "have"} waited ${AGEING_DAYS} days or more`
      : "";
  return `${counted(pending, "row")}${from} ${pending === 1 ? "waits" : "wait"} in quarantine. ${age}${old}.`;
}

export function QueueHeader({ queue, query: { environment, run, tab } }: QueueProps): ReactNode {
  const { dataset, maySeeRows } = queue;
  const choice = (label: string, to?: QueuePageQuery["tab"]): { label: string; href: string; current: boolean } => ({
    label,
    href: quarantineLink(dataset, { environment, tab: to }),
    current: to === tab,
  });
  return (
    <>
      <PageHeader
        back={{ href: withQuery("/quarantine", { environment }), label: "Quarantine" }}
        title={dataset}
        lead={<span className="wrap-anywhere">{describe(queue, run)}</span>}
        actions={
          <Link href={datasetLink(dataset, { environment })} className={buttonClass()}>
            Open dataset
          </Link>
        }
      />
      <Tabs
        label="Queue"
        choices={[
          choice("Review"),
          ...(maySeeRows ? [choice("Activity", "activity")] : []),
          choice("Ledger", "ledger"),
        ]}
      />
    </>
  );
}

/** What a reviewer should know before they start. */
export function QueueNotices({ queue, query: { environment } }: QueueProps): ReactNode {
  const { dataset, external, awaitingSteward, release, counts, maySeeRows } = queue;
  return (
    <>
      {maySeeRows && release.how === "none" && counts.pending > 0 && (
        <Notice>
          These rows can be reviewed, exported and discarded, but not repaired or released.{" "}
          <Advice text={release.because} />{" "}
          <Link href={datasetLink(dataset, { environment, tab: "contract" })} className="link">
            See the contract tab
          </Link>
        </Notice>
      )}
      {maySeeRows && counts.releasing > 0 && (
        <Notice>
          {counted(counts.releasing, "row is", "rows are")} being released, and not yet in the target.{" "}
          <Link href={quarantineLink(dataset, { environment, tab: "activity" })} className="link">
            See the batches
          </Link>
        </Notice>
      )}
      {external > 0 && (
        <p className="-my-1 text-xs text-muted">
          Loads counted {counted(external, "quarantined row")} that they did not send. Those are held elsewhere, and are
          in none of the numbers here.
        </p>
      )}
      {awaitingSteward.length > 0 && (
        <Notice tone="warn">
          The contract lists {formatList(awaitingSteward, 10)} without pii, but only a steward can loosen a mask that is
          in place. {awaitingSteward.length === 1 ? "It waits" : "Each waits"} for a steward to clear it.
        </Notice>
      )}
    </>
  );
}
