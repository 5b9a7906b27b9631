// The other profiles and segments that can be shown.

import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { CHOSEN_ROW, type Column, DataTable, NOTHING } from "@/components/ui/data-table";
import { NameLink } from "@/components/ui/link";
import { Badge } from "@/components/ui/status";
import { counted, formatCount, formatList, formatTime } from "@/lib/model/format";
import type { ProfileEntry, ProfileView } from "@/lib/model/views/profiles";
import type { ProfileLinks } from "./links";
import { DriftIcon } from "./wording";

interface ListProps {
  view: ProfileView;
  links: ProfileLinks;
}

function Drifted({ drifted }: { drifted: string[] }): ReactNode {
  if (drifted.length === 0) return NOTHING;
  return (
    <span className="flex items-center gap-1.5 wrap-anywhere">
      <DriftIcon status="drifted" />
      {formatList(drifted)}
    </span>
  );
}

const FINDINGS: Column<{ rows: number; drifted: string[] }>[] = [
  { heading: "Rows", numeric: true, cell: ({ rows }) => formatCount(rows) },
  { heading: "Drifted", cell: Drifted },
];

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
        <DataTable<(typeof items)[number]>
          label="Segments"
          rows={items}
          keyOf={({ number }) => number}
          rowClass={({ number }) => number === part.segment && CHOSEN_ROW}
          columns={[
            {
              heading: "Segment",
              cell: ({ number, name }) => (
                <NameLink href={links.here({ segment: number, cursor: undefined })}>{name}</NameLink>
              ),
            },
            Boolean(baseline) && {
              heading: "Baseline rows",
              numeric: true,
              from: "md",
              className: "text-muted",
              cell: ({ rowsBefore }) => (rowsBefore === null ? NOTHING : formatCount(rowsBefore)),
            },
            ...FINDINGS,
          ]}
        />
      </div>
    </Card>
  );
}

export function HistoryList({ view, history, links }: ListProps & { history: ProfileEntry[] }): ReactNode {
  return (
    <Card flush title="History" hint={`${counted(history.length, "profile")}, newest first.`}>
      <div className="max-h-96 overflow-y-auto">
        <DataTable<ProfileEntry>
          label="History"
          rows={history}
          keyOf={({ id }) => id}
          rowClass={({ id }) => id === view.id && CHOSEN_ROW}
          columns={[
            {
              heading: "Profile",
              cell: ({ id, at, delivery, drifted, accepted, pinned }) => (
                <span className="flex flex-wrap items-center gap-x-2">
                  <NameLink href={links.profile(id)} title={formatTime(at)}>
                    {delivery ?? formatTime(at)}
                  </NameLink>
                  {pinned && <Badge tone="accent">Pinned</Badge>}
                  {accepted && drifted.length > 0 && <Badge tone="good">Expected</Badge>}
                </span>
              ),
            },
            ...FINDINGS,
          ]}
        />
      </div>
    </Card>
  );
}
