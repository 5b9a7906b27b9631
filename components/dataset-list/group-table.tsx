import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { STATES, TONES } from "@/components/ui/status";
import { Table } from "@/components/ui/table";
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
  return (
    <Link href={linkTo(row)} className="font-medium wrap-anywhere hover:underline">
      {row.group.name ?? <span className="font-normal text-muted">No {row.by}</span>}
    </Link>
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
    <Table
      label={`Percent healthy by ${GROUP_LABELS[by].toLowerCase()}`}
      className={wide ? "" : "[&_:is(td,th)]:not-first:pl-0"}
    >
      <thead>
        <tr>
          <th>{GROUP_LABELS[by]}</th>
          <th colSpan={2} className="numeric">
            Percent healthy
          </th>
          <th className="numeric">Coverage</th>
          {wide &&
            COUNTED.map((health) => (
              <th key={health} className="numeric">
                {STATES[health].label}
              </th>
            ))}
        </tr>
      </thead>
      <tbody>
        {groups.map((group) => (
          <tr key={group.name ?? ""}>
            <td className={wide ? "min-w-40" : undefined}>
              <GroupName by={by} group={group} />
            </td>
            <td className={wide ? "w-1/4" : "w-1/6"}>
              <HealthBar counts={group} className="h-1.5 min-w-8" />
            </td>
            <td className="numeric w-0 font-medium">
              <Link
                href={linkTo({ by, group })}
                title={`${formatCount(group.healthy)} of ${formatCount(monitoredIn(group))} monitored`}
                className="hover:underline"
              >
                {formatRate(asRate(group.percentHealthy))}
              </Link>
            </td>
            <td className={wide ? "numeric text-muted" : "numeric w-0 text-muted"}>
              {formatRate(asRate(group.coverage))}
            </td>
            {wide &&
              COUNTED.map((health) => (
                <td key={health} className="numeric">
                  <Count by={by} group={group} health={health} />
                </td>
              ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
