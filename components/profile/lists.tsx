// The other profiles and segments that can be shown.
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Badge } from "@/components/ui/status";
import { Table } from "@/components/ui/table";
import { counted, formatCount, formatList, formatTime } from "@/lib/model/format";
import type { ProfileEntry, ProfileView } from "@/lib/model/views/profiles";
import type { ProfileLinks } from "./links";
import { DriftIcon } from "./wording";

interface ListProps {
  view: ProfileView;
  links: ProfileLinks;
}

function Drifted({ columns }: { columns: string[] }): ReactNode {
  if (columns.length === 0) return <span className="text-muted">–</span>;
  return (
    <span className="flex items-center gap-1.5 wrap-anywhere">
      <DriftIcon status="drifted" />
      {formatList(columns)}
    </span>
  );
}

export function SegmentList({ view: { segments, part, baseline }, links }: ListProps): ReactNode {
  if (!segments) return null;
  const { by, items, more } = segments;
  return (
    <Card
      flush
      title={`Segments by ${by}`}
      hint={`Largest first.${more > 0 ? ` ${counted(more, "smaller one is", "smaller ones are")} left out.` : ""}`}
    >
      <div className="max-h-96 overflow-y-auto">
        <Table label="Segments">
          <thead>
            <tr>
              <th>Segment</th>
              {baseline && <th className="numeric max-sm:hidden">Baseline rows</th>}
              <th className="numeric">Rows</th>
              <th>Drifted</th>
            </tr>
          </thead>
          <tbody>
            {items.map(({ number, name, rows, rowsBefore, drifted }) => (
              <tr key={number} className={number === part.segment ? "bg-accent-soft" : undefined}>
                <td className="wrap-anywhere">
                  <Link
                    href={links.here({ segment: number, cursor: undefined })}
                    className="font-medium hover:underline"
                  >
                    {name}
                  </Link>
                </td>
                {baseline && (
                  <td className="numeric text-muted max-sm:hidden">
                    {rowsBefore === null ? "–" : formatCount(rowsBefore)}
                  </td>
                )}
                <td className="numeric">{formatCount(rows)}</td>
                <td>
                  <Drifted columns={drifted} />
                </td>
              </tr>
            ))}
          </tbody>
        </Table>
      </div>
    </Card>
  );
}

export function HistoryList({ view, history, links }: ListProps & { history: ProfileEntry[] }): ReactNode {
  return (
    <Card flush title="History" hint={`${counted(history.length, "profile")}, newest first.`}>
      <div className="max-h-96 overflow-y-auto">
        <Table label="History">
          <thead>
            <tr>
              <th>Profile</th>
              <th className="numeric">Rows</th>
              <th>Drifted</th>
            </tr>
          </thead>
          <tbody>
            {history.map(({ id, at, delivery, rows, drifted, accepted, pinned }) => (
              <tr key={id} className={id === view.id ? "bg-accent-soft" : undefined}>
                <td>
                  <span className="flex flex-wrap items-center gap-x-2 wrap-anywhere">
                    <Link href={links.profile(id)} title={formatTime(at)} className="font-medium hover:underline">
                      {delivery ?? formatTime(at)}
                    </Link>
                    {pinned && <Badge tone="accent">Pinned</Badge>}
                    {accepted && drifted.length > 0 && <Badge tone="good">Expected</Badge>}
                  </span>
                </td>
                <td className="numeric">{formatCount(rows)}</td>
                <td>
                  <Drifted columns={drifted} />
                </td>
              </tr>
            ))}
          </tbody>
        </Table>
      </div>
    </Card>
  );
}
