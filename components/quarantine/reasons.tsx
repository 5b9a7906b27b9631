import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { CHOSEN_ROW, DataTable } from "@/components/ui/data-table";
import { Meter } from "@/components/ui/meter";
import { formatCount, formatRate } from "@/lib/model/format";
import type { QueueView } from "@/lib/model/views/quarantine";

const REASONS_SHOWN = 12;

function Share({ share }: { share: number }): ReactNode {
  return (
    <div className="flex items-center gap-2">
      <Meter share={share} tone="warn" className="flex-1" />
      <span className="numeric w-12 text-muted">{formatRate(share)}</span>
    </div>
  );
}

interface ReasonsProps {
  queue: QueueView;
  chosen: string | undefined;
}

export function Reasons({ queue: { reasons, pending: total }, chosen }: ReasonsProps): ReactNode {
  const shown = reasons.filter(({ name }, index) => index < REASONS_SHOWN || name === chosen);
  const part = shown.length < reasons.length ? `The commonest of ${formatCount(reasons.length)}. ` : "";
  return (
    <Card flush title="Reasons" hint={`${part}A row counts under every expectation that it broke.`}>
      <DataTable
        label="Reasons"
        rows={shown}
        keyOf={({ name }) => name}
        rowClass={({ name }) => name === chosen && CHOSEN_ROW}
        columns={[
          { heading: "Expectation", className: "font-medium wrap-anywhere", cell: ({ name }) => name },
          {
            heading: "Column",
            from: "2xl",
            className: "max-w-48 truncate font-mono text-xs text-muted",
            cell: ({ column }) => column,
          },
          { heading: "Pending", numeric: true, className: "font-medium", cell: ({ pending }) => formatCount(pending) },
          {
            heading: "Share of the queue",
            className: "@md:w-1/4",
            cell: ({ pending }) => <Share share={pending / total} />,
          },
          {
            heading: "Oldest",
            numeric: true,
            from: "md",
            className: "text-muted",
            cell: ({ oldestPendingAt }) => <Ago time={oldestPendingAt} />,
          },
        ]}
      />
    </Card>
  );
}
