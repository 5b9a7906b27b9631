import clsx from "clsx";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { Table } from "@/components/ui/table";
import { formatCount, formatRate } from "@/lib/model/format";
import type { QueueView } from "@/lib/model/views/quarantine";

const REASONS_SHOWN = 12;

interface ReasonsProps {
  queue: QueueView;
  chosen: string | undefined;
}

export function Reasons({ queue: { reasons, pending: total }, chosen }: ReasonsProps): ReactNode {
  const shown = reasons.filter(({ name }, index) => index < REASONS_SHOWN || name === chosen);
  const part = shown.length < reasons.length ? `The commonest of ${formatCount(reasons.length)}. ` : "";
  return (
    <Card flush title="Reasons" hint={`${part}A row counts under every expectation that it broke.`}>
      <Table label="Reasons">
        <thead>
          <tr>
            <th>Expectation</th>
            <th className="max-md:hidden">Column</th>
            <th className="numeric">Pending</th>
            <th className="sm:w-1/4">Share of the queue</th>
            <th className="numeric max-sm:hidden">Oldest</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ name, column, pending, oldestPendingAt }) => (
            <tr key={name} className={clsx(name === chosen && "bg-accent-soft")}>
              <td className="font-medium wrap-anywhere">{name}</td>
              <td className="max-w-48 truncate font-mono text-xs text-muted max-md:hidden">{column}</td>
              <td className="numeric font-medium">{formatCount(pending)}</td>
              <td>
                <div className="flex items-center gap-2">
                  <span className="h-1.5 flex-1 rounded-full bg-sunken">
                    <span
                      className="block h-full min-w-0.5 rounded-full bg-warn-mark"
                      style={{ width: `${(100 * pending) / total}%` }}
                    />
                  </span>
                  <span className="numeric w-12 text-muted">{formatRate(pending / total)}</span>
                </div>
              </td>
              <td className="numeric text-muted max-sm:hidden">
                <Ago time={oldestPendingAt} />
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}
