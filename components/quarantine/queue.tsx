import { ChevronLeft, Inbox, Lock } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { Segmented } from "@/components/ui/tabs";
import { SelectFilter } from "@/components/ui/url-filter";
import { counted, formatAgo, formatList } from "@/lib/model/format";
import { datasetLink, type Query, quarantineLink, withQuery } from "@/lib/model/links";
import { whoSeesRows } from "@/lib/model/masking";
import type { QueuePageQuery, QueueView, Rows } from "@/lib/model/views/quarantine";
import { QUARANTINE_STATES, type QuarantineState } from "@/lib/model/vocabulary";
import { Reasons } from "./reasons";
import { RowTable } from "./row-table";

const STATES: Record<QuarantineState, { label: string; title: string; meaning?: string }> = {
  pending: { label: "Pending", title: "Pending rows" },
  releasing: { label: "Releasing", title: "Rows being released" },
  released: { label: "Released", title: "Released rows" },
  discarded: { label: "Discarded", title: "Discarded rows" },
  expired: { label: "Expired", title: "Expired rows" },
  superseded: {
    label: "Superseded",
    title: "Superseded rows",
    meaning: "A later run evaluated the same delivery, so these no longer wait.",
  },
  sample: {
    label: "Stopped loads",
    title: "Samples from stopped loads",
    meaning: "A stopped load publishes and queues nothing. These bad rows are kept to look at.",
  },
};

interface QueueProps {
  queue: QueueView;
  /** Absent for someone who may not see them. */
  rows: Rows | undefined;
  query: QueuePageQuery;
  state: QuarantineState;
}

function describe({ pending, oldestPendingAt }: QueueView, run: string | undefined): string {
  const from = run ? ` from run ${run}` : "";
  if (oldestPendingAt === null) return `No rows${from} wait in quarantine.`;
  const age = `${run || pending === 1 ? "The load ran" : "The oldest arrived"} ${formatAgo(oldestPendingAt, Date.now())}`;
  return `${counted(pending, "row")}${from} ${pending === 1 ? "waits" : "wait"} in quarantine. ${age}.`;
}

function RowsCard({
  queue,
  rows,
  query,
  state,
  linkTo,
}: QueueProps & { rows: Rows; linkTo(changes: Query): string }): ReactNode {
  const { reason, run, cursor } = query;
  const { title, meaning } = STATES[state];
  const states = QUARANTINE_STATES.filter((each) => each === state || queue.states.includes(each));
  const isPending = state === "pending";
  const matching = reason ? queue.reasons.find(({ name }) => name === reason)?.pending : queue.pending;
  // Only pending rows are tallied, so the others offer what is on the page.
  const reasons = isPending ? queue.reasons.map(({ name }) => name) : rows.items.flatMap((row) => row.reasons);
  const runs = isPending ? queue.runs.map(({ id }) => id) : rows.items.map((row) => row.run);
  const options = (values: string[]): { value: string; label: string }[] =>
    Array.from(new Set(values), (value) => ({ value, label: value }));
  return (
    <Card
      flush
      title={title}
      hint={`${meaning ?? "Newest load first."} A column is masked unless the contract lists it without pii, or it is cleared from its heading.`}
      actions={
        (queue.states.length > 0 || run || reason) && (
          <div className="flex flex-wrap gap-2">
            {states.length > 1 && (
              <Segmented
                label="State"
                choices={states.map((each) => ({
                  label: STATES[each].label,
                  href: linkTo({ state: each }),
                  current: each === state,
                }))}
              />
            )}
            <SelectFilter name="reason" label="Any reason" options={options(reasons)} />
            <SelectFilter name="run" label="Any run" options={options(runs)} />
          </div>
        )
      }
    >
      {rows.items.length > 0 ? (
        <RowTable queue={queue} rows={rows} query={query} linkTo={linkTo} />
      ) : reason || run ? (
        <EmptyState
          icon={Inbox}
          title="Sluice holds no rows that match"
          actions={
            <Link href={linkTo({ reason: undefined, run: undefined })} className={buttonClass()}>
              Remove the filters
            </Link>
          }
        />
      ) : (
        <EmptyState icon={Inbox} title="No rows are held here">
          To keep the rows that a load rejects, send them in the <code className="font-mono text-xs">quarantine</code>{" "}
          list of its run record.
        </EmptyState>
      )}
      <Pager
        back={cursor && linkTo({})}
        backLabel="First"
        forward={rows.next ? linkTo({ cursor: rows.next }) : undefined}
      >
        {isPending && rows.items.length > 0 && matching && `${rows.items.length} of ${counted(matching, "row")}`}
      </Pager>
    </Card>
  );
}

export function Queue(props: QueueProps): ReactNode {
  const { queue, rows, query, state } = props;
  const { dataset, owner, external, awaitingSteward } = queue;
  const { environment, run } = query;
  const linkTo = (changes: Query): string =>
    quarantineLink(dataset, { ...query, dataset, cursor: undefined, ...changes });
  return (
    <>
      <Link
        href={withQuery("/quarantine", { environment })}
        className="-mb-3 flex items-center gap-0.5 self-start text-muted hover:text-ink"
      >
        <ChevronLeft className="-ml-1 size-4" />
        Quarantine
      </Link>
      <PageHeader
        title={dataset}
        lead={<span className="wrap-anywhere">{describe(queue, run)}</span>}
        actions={
          <>
            {run && (
              <Link href={linkTo({ run: undefined, state: undefined })} className={buttonClass()}>
                Show every run
              </Link>
            )}
            <Link href={datasetLink(dataset, { environment })} className={buttonClass()}>
              Open dataset
            </Link>
          </>
        }
      />
      {external > 0 && (
        <Notice>
          Loads counted {counted(external, "quarantined row")} that they did not send. Those are held elsewhere, and are
          in none of the numbers here.
        </Notice>
      )}
      {awaitingSteward.length > 0 && (
        <Notice tone="warn">
          The contract lists {formatList(awaitingSteward, 10)} without pii, but only a steward can loosen a mask that is
          in place. {awaitingSteward.length === 1 ? "It waits" : "Each waits"} for a steward to clear it.
        </Notice>
      )}
      {queue.pending > 0 && (state === "pending" || !rows) && (
        <Reasons queue={queue} chosen={query.reason} linkTo={(reason) => linkTo({ reason })} />
      )}
      {rows ? (
        <RowsCard {...props} rows={rows} linkTo={linkTo} />
      ) : (
        <Card>
          <EmptyState icon={Lock} title="The rows are private">
            {whoSeesRows(owner)} Everyone else sees counts and reasons.
          </EmptyState>
        </Card>
      )}
    </>
  );
}
