"use client";

import { Eye } from "lucide-react";
import { type ReactNode, useState } from "react";
import { post } from "@/components/quarantine/calls";
import { RowDrawer } from "@/components/quarantine/drawer/row-drawer";
import { TaskDialog } from "@/components/quarantine/tasks/task-dialog";
import { Notice } from "@/components/ui/notice";
import { useSetQuery } from "@/components/ui/url-filter";
import { useAnswer } from "@/components/ui/use-answer";
import { formatList, formatTime } from "@/lib/model/format";
import type { RowValues } from "@/lib/model/masking";
import type { QueueView } from "@/lib/model/views/quarantine";
import type { PageFilter, QueuePageQuery } from "@/lib/model/views/quarantine-page";
import type { Rows } from "@/lib/model/views/quarantine-rows";
import { DeskContext, type Task } from "./desk";
import { Filters } from "./filters";
import { GroupsCard } from "./groups-card";
import { RowsCard } from "./rows-card";
import type { Grouping } from "./use-grouping";
import { useReveal } from "./use-reveal";

interface ReviewProps {
  queue: QueueView;
  query: QueuePageQuery;
  filter: PageFilter;
  paging: { limit: number; cursor?: string };
  /** Always masked. What a reveal shows is fetched from here. */
  rows: Rows;
  grouping: Grouping | undefined;
  /** Goes beside the groups. */
  children: ReactNode;
}

export function Review({ queue, query, paging, grouping, children, ...served }: ReviewProps): ReactNode {
  const setQuery = useSetQuery();
  const [task, setTask] = useState<Task>();
  const [openRow, setOpenRow] = useState(query.row);
  const [lifted, setLifted] = useReveal();
  const reveal = lifted?.reveal;
  // A filter on revealed values stays out of the URL, and so out of the browser's history and any log.
  const [unlisted, setUnlisted] = useState<RowValues>();
  if (unlisted && !reveal) setUnlisted(undefined);

  const version = served.rows;
  const filter = unlisted ? { ...served.filter, values: { ...served.filter.values, ...unlisted } } : served.filter;
  const revealedRows = useAnswer<Rows>(lifted && post(queue, "search", { filter, reveal, ...paging }), { version });
  const rows = revealedRows.answer ?? served.rows;
  const columns = [...new Map([...queue.columns, ...rows.columns].map((column) => [column.name, column])).values()];
  const revealed = columns.flatMap(({ name, revealed }) => (revealed ? name : []));
  const hasMask = (column: string): boolean =>
    columns.some(({ name, masked, revealed }) => name === column && (masked || revealed));

  /** `value` undefined takes the column out of the filter. */
  function filterValue(column: string, value: string | null | undefined, reason?: string): void {
    // A group stands for a whole filter, so it replaces the values chosen before.
    const merged = (values: RowValues | undefined, takesIt: boolean): RowValues | undefined => {
      const entries = Object.entries(reason ? {} : (values ?? {})).filter(([name]) => name !== column);
      if (takesIt && value !== undefined) entries.push([column, value]);
      return entries.length > 0 ? Object.fromEntries(entries) : undefined;
    };
    setUnlisted(merged(unlisted, hasMask(column)));
    setQuery({ values: JSON.stringify(merged(served.filter.values, !hasMask(column))), ...(reason && { reason }) });
  }

  return (
    <DeskContext value={{ queue, columns, reveal, version, begin: setTask, narrow: filterValue }}>
      {grouping && (
        <div className="grid gap-4 xl:grid-cols-[minmax(0,7fr)_minmax(0,3fr)]">
          <GroupsCard
            grouping={grouping}
            by={query.by}
            chosen={filter}
            asOf={rows.asOf}
            onReason={(reason) => {
              setUnlisted(undefined);
              setQuery({ reason, values: undefined });
            }}
          />
          <div className="grid max-xl:hidden">{children}</div>
        </div>
      )}
      {revealedRows.error && <Notice tone="bad">{revealedRows.error}</Notice>}
      {lifted && (
        <div className="flex items-start gap-2 rounded-md bg-warn-soft px-3 py-2">
          <Eye className="mt-0.5 size-4 shrink-0 text-warn" />
          <p className="min-w-0 flex-1 wrap-anywhere">
            You have revealed {formatList(revealed, 5) || "masked values"} until {formatTime(lifted.expiresAt)}.
          </p>
          <button type="button" onClick={() => setLifted()} className="link font-medium">
            Mask again
          </button>
        </div>
      )}
      <div id="rows" className="min-w-0 max-md:scroll-mt-14">
        <RowsCard
          rows={rows}
          filter={filter}
          query={query}
          cursor={paging.cursor}
          outdated={revealedRows.waiting || Boolean(revealedRows.error && unlisted)}
          onOpen={setOpenRow}
        >
          <Filters
            query={query}
            filter={filter}
            rows={rows.items}
            onDropValue={(column) => filterValue(column, undefined)}
            onClear={() => setUnlisted(undefined)}
          />
        </RowsCard>
      </div>
      {openRow !== undefined && <RowDrawer id={openRow} rows={rows.items} onOpen={setOpenRow} />}
      {task && <TaskDialog task={task} onReveal={setLifted} onClose={() => setTask(undefined)} />}
    </DeskContext>
  );
}
