import { CircleCheck, Inbox } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { post } from "@/components/quarantine/calls";
import { Grid } from "@/components/quarantine/grid/grid";
import { ROW_STATES } from "@/components/quarantine/states";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Pager } from "@/components/ui/pager";
import { useAnswer } from "@/components/ui/use-answer";
import { counted, formatCount } from "@/lib/model/format";
import { quarantineLink } from "@/lib/model/links";
import type { PageFilter, QueuePageQuery } from "@/lib/model/views/quarantine-page";
import type { RowCount, Rows } from "@/lib/model/views/quarantine-rows";
import { CLOSED_STATES } from "@/lib/model/vocabulary";
import { type Cell, isOffered, ROW_TASKS, type RowTask, useDesk } from "./desk";
import { isNarrowed, StateChoices } from "./filters";
import { ALL_ROWS, filterFor, isEmpty, NO_ROWS, type Selection, sizeOf } from "./selection";
import { Toolbar } from "./toolbar";

interface RowsCardProps {
  rows: Rows;
  filter: PageFilter;
  query: QueuePageQuery;
  cursor: string | undefined;
  /** The rows are not yet those of `filter`, so nothing may be done to them. */
  outdated: boolean;
  onOpen(id: number): void;
  /** The filters. */
  children: ReactNode;
}

function NoRows({ filter, query: { dataset, environment }, cursor }: RowsCardProps): ReactNode {
  const { counts } = useDesk().queue;
  if (cursor) return <EmptyState icon={Inbox} title="There are no more rows" />;
  if (isNarrowed(filter) || filter.state !== "pending")
    return <EmptyState icon={Inbox} title="Sluice holds no rows that match" />;
  if (Object.values(counts).every((count) => count === 0)) {
    return (
      <EmptyState icon={Inbox} title="No rows are held here">
        To keep the rows that a load rejects, send them in the <code className="font-mono text-xs">quarantine</code>{" "}
        list of its run record.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={CircleCheck}
      title="No rows are pending"
      actions={
        <Link href={quarantineLink(dataset, { environment, tab: "ledger" })} className={buttonClass()}>
          See where every row went
        </Link>
      }
    />
  );
}

export function RowsCard(props: RowsCardProps): ReactNode {
  const { rows, filter, query, cursor, outdated, onOpen, children } = props;
  const { queue, reveal, version, begin } = useDesk();
  const router = useRouter();
  const count = useAnswer<RowCount>(rows.total === null ? post(queue, "count", { filter, reveal }) : undefined, {
    version,
  });
  const total = rows.total ?? (count.waiting ? null : (count.answer?.rows ?? null));

  // A selection belongs to one filter, and ends when rows leave it, so that it holds none that cannot be found.
  const basis = JSON.stringify([filter, queue.counts, rows.total]);
  const [chosen, setChosen] = useState({ basis, selection: NO_ROWS });
  if (chosen.basis !== basis) setChosen({ basis, selection: NO_ROWS });
  const { selection } = chosen;
  const select = (next: Selection): void => setChosen({ basis, selection: next });

  const mayChange = filter.state === "pending" || (!filter.state && queue.counts.pending > 0);
  const tasks = ROW_TASKS.filter((task) => task === "export" || (mayChange && isOffered(task, queue)));

  function beginOn(kind: RowTask, unselected: Selection, cell?: Cell): void {
    if (!tasks.includes(kind)) return;
    const target = isEmpty(selection) ? unselected : selection;
    const matching = filterFor(target, filter);
    const isAsShown = kind === "export" || filter.state === "pending";
    const scope = {
      filter: kind === "export" ? matching : { ...matching, state: "pending" as const },
      rows: isAsShown ? sizeOf(target, total) : null,
      asOf: rows.asOf,
    };
    begin({ kind, scope, cell });
  }

  const linkTo = (start?: string): string =>
    `${quarantineLink(query.dataset, { ...query, row: undefined, cursor: start })}#rows`;
  const next = rows.next ? linkTo(rows.next) : undefined;
  const isClosed = CLOSED_STATES.some((state) => state === filter.state);
  const hint = [
    (filter.state && ROW_STATES[filter.state].meaning) ?? "Newest load first.",
    isClosed && `Their values are erased ${counted(queue.retentionDays, "day")} after they close.`,
    filter.state === "pending" &&
      queue.expireAfterDays !== null &&
      `A row expires after ${counted(queue.expireAfterDays, "day")}.`,
  ];
  return (
    <Card
      flush
      title="Rows"
      hint={hint.filter(Boolean).join(" ")}
      actions={<StateChoices query={query} filter={filter} />}
    >
      {(rows.items.length > 0 || isNarrowed(filter)) && children}
      {rows.items.length > 0 ? (
        <div inert={outdated} className={outdated ? "opacity-60" : undefined}>
          <Toolbar
            total={total}
            selection={selection}
            tasks={tasks}
            onSelect={select}
            onTask={(task) => beginOn(task, ALL_ROWS)}
          />
          <Grid
            rows={rows}
            page={JSON.stringify([filter, cursor])}
            showsState={!filter.state}
            selection={selection}
            onSelect={select}
            onOpen={onOpen}
            onTask={(task, id, cell) => beginOn(task, { all: false, ids: new Set([id]) }, cell)}
            onNextPage={() => next && router.push(next, { scroll: false })}
          />
        </div>
      ) : (
        <NoRows {...props} />
      )}
      <Pager back={cursor && linkTo()} backLabel="First" forward={next}>
        {(next || cursor) && total !== null && `${formatCount(rows.items.length)} of ${counted(total, "row")}`}
      </Pager>
    </Card>
  );
}
