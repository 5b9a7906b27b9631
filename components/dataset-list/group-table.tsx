import type { ReactNode } from "react";
import { type Column, DataTable } from "@/components/ui/data-table";
import { DatasetName } from "@/components/ui/dataset-name";
import { Link, NameLink } from "@/components/ui/link";
import { STATES, TONES } from "@/components/ui/status";
import { formatCount, formatRate } from "@/lib/model/format";
import { asRate, monitoredIn } from "@/lib/model/health/tally";
import { datasetsLink, type Grouping, NONE } from "@/lib/model/listing";
import type { HealthGroup } from "@/lib/model/views/dataset-list";
import type { Health } from "@/lib/model/vocabulary";
import { HealthBar } from "./health-bar";

export const GROUP_LABELS: Record<Grouping, string> = { schema: "Schema", owner: "Owner", kind: "Kind of check" };

const COUNTED: Health[] = ["unhealthy", "unknown", "healthy", "unmonitored"];

interface RowProps {
  by: Grouping;
  group: HealthGroup;
}

function linkTo({ by, group }: RowProps, health?: Health): string {
  return datasetsLink({ [by]: group.name ?? NONE, [by === "kind" ? "kindHealth" : "health"]: health });
}

function GroupName(row: RowProps): ReactNode {
  if (row.by === "schema" && row.group.name) return <DatasetName name={row.group.name} href={linkTo(row)} />;
  return (
    <NameLink href={linkTo(row)}>
      {row.group.name ?? <span className="font-normal text-muted">No {row.by}</span>}
    </NameLink>
  );
}

function PercentHealthy({ by, group }: RowProps): ReactNode {
  return (
    <div className="flex items-center justify-end gap-2">
      <HealthBar counts={group} className="h-1.5 min-w-6 flex-1 @max-xs:hidden" />
      <Link
        href={linkTo({ by, group })}
        title={`${formatCount(group.healthy)} of ${formatCount(monitoredIn(group))} monitored`}
        className="w-11 font-medium hover:underline"
      >
        {formatRate(asRate(group.percentHealthy))}
      </Link>
    </div>
  );
}

function Count({ health, ...row }: RowProps & { health: Health }): ReactNode {
  const count = row.group[health];
  // No filter finds the datasets that lack a kind of check.
  if (count === 0 || (row.by === "kind" && health === "unmonitored")) {
    return <span className="text-muted">{formatCount(count)}</span>;
  }
  const tone = health === "healthy" ? "" : TONES[STATES[health].tone].text;
  return (
    <Link href={linkTo(row, health)} className={`hover:underline ${tone}`}>
      {formatCount(count)}
    </Link>
  );
}

interface GroupTableProps {
  by: Grouping;
  groups: HealthGroup[];
  /** With a column for each health. */
  wide?: boolean;
}

export function GroupTable({ by, groups, wide }: GroupTableProps): ReactNode {
  return (
    <DataTable
      label={`Percent healthy by ${GROUP_LABELS[by].toLowerCase()}`}
      className="@max-md:[&_:is(td,th)]:not-first:pl-0"
      rows={groups}
      keyOf={({ name }) => name ?? ""}
      columns={[
        { heading: GROUP_LABELS[by], cell: (group) => <GroupName by={by} group={group} /> },
        {
          heading: wide ? "Percent healthy" : "Healthy",
          numeric: true,
          className: "w-1/3 @max-xs:w-0",
          cell: (group) => <PercentHealthy by={by} group={group} />,
        },
        {
          heading: "Coverage",
          numeric: true,
          className: "text-muted @max-md:w-0",
          cell: ({ coverage }) => formatRate(asRate(coverage)),
        },
        ...(wide ? COUNTED : []).map(
          (health): Column<HealthGroup> => ({
            heading: STATES[health].label,
            numeric: true,
            from: "2xl",
            cell: (group) => <Count by={by} group={group} health={health} />,
          }),
        ),
      ]}
    />
  );
}
