import { ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { CHOSEN_ROW, DataTable } from "@/components/ui/data-table";
import { EmptyState } from "@/components/ui/empty-state";
import { PositionPager } from "@/components/ui/position-pager";
import { Badge, StateBadge } from "@/components/ui/status";
import { Segmented } from "@/components/ui/tabs";
import { formatCount } from "@/lib/model/format";
import type { CheckView, DatasetView } from "@/lib/model/views/dataset";
import type { DatasetPageQuery } from "@/lib/model/views/dataset-page";
import { checkColumns } from "./check-columns";
import type { DatasetLinks } from "./links";
import { BrokenRows } from "./outcome";
import { PAGE_ROWS } from "./page-size";

export function CheckBadge({ check, retired }: { check: CheckView; retired: boolean }): ReactNode {
  const { status, overdue } = check;
  if (retired) return <StateBadge state="retired" />;
  if (status === null) return <Badge>Not run</Badge>;
  // An old pass says nothing about now.
  if (overdue && status !== "fail" && status !== "error") return <StateBadge state="unknown" label="Overdue" />;
  return <StateBadge state={status} />;
}

interface ChecksProps {
  dataset: DatasetView;
  query: DatasetPageQuery;
  links: DatasetLinks;
}

export function Checks({ dataset, query, links }: ChecksProps): ReactNode {
  const { checks, retiredChecks } = dataset;
  const retired = retiredChecks.length > 0 && (query.show === "retired" || checks.length === 0);
  const listed = retired ? retiredChecks : checks;
  const start = query.checksFrom ?? 0;
  const choice = (
    label: string,
    count: number,
    show?: "retired",
  ): { label: string; href: string; current: boolean } => ({
    label: `${label} ${formatCount(count)}`,
    href: links.here({ show, checksFrom: undefined }),
    current: retired === (show === "retired"),
  });
  return (
    <div id="checks" className="scroll-mt-16">
      <Card
        flush
        title="Checks"
        hint={
          retired
            ? "These no longer count towards health. Each comes back if it is reported again."
            : checks.length > 0 && "Worst first. Open one for its history."
        }
        actions={
          retiredChecks.length > 0 &&
          checks.length > 0 && (
            <Segmented
              label="Checks shown"
              choices={[choice("Live", checks.length), choice("Retired", retiredChecks.length, "retired")]}
            />
          )
        }
      >
        {listed.length === 0 ? (
          <EmptyState icon={ListChecks} title="No checks yet" command="sluice import target/">
            Import the results of dbt tests, a Lakeflow event log or OpenLineage events, or send run records.
          </EmptyState>
        ) : (
          <DataTable<CheckView>
            label="Checks"
            rows={listed.slice(start, start + PAGE_ROWS)}
            keyOf={({ name }) => name}
            rowClass={({ name }) => name === query.check && CHOSEN_ROW}
            columns={[
              { heading: "Status", className: "w-0", cell: (check) => <CheckBadge check={check} retired={retired} /> },
              ...checkColumns<CheckView>(
                ({ name }) => links.here({ check: name, cursor: undefined }),
                ({ runbook }) => (retired ? null : runbook),
              ),
              {
                heading: "Rows broken",
                numeric: true,
                cell: ({ passed, failed, message, comparison }) => (
                  <BrokenRows passed={passed} failed={failed} message={message} keys={comparison !== null} />
                ),
              },
              {
                heading: "Last result",
                numeric: true,
                from: "md",
                className: "text-muted",
                cell: ({ at }) => <Ago time={at} />,
              },
            ]}
          />
        )}
        <PositionPager
          cursor={start}
          limit={PAGE_ROWS}
          total={listed.length}
          linkTo={(checksFrom) => `${links.here({ checksFrom })}#checks`}
        />
      </Card>
    </div>
  );
}
