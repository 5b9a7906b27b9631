import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { DatasetName } from "@/components/ui/dataset-name";
import { Link } from "@/components/ui/link";
import { Stat } from "@/components/ui/stat";
import { counted, formatCount, formatDate, formatDuration } from "@/lib/model/format";
import { quarantineLink } from "@/lib/model/links";
import type { Backlog } from "@/lib/model/views/overview";
import { MoreLink } from "./more-link";

function ageOf(time: string | null): string {
  return time === null ? "–" : formatDuration(Date.now() - Date.parse(time));
}

export function BacklogCard({ backlog: { pending, oldestAt, queues, largest } }: { backlog: Backlog }): ReactNode {
  if (queues === 0) {
    return (
      <Card title="Quarantine">
        <p className="text-muted">No rows are waiting.</p>
      </Card>
    );
  }
  const waiting = (
    <Link href="/quarantine" className="hover:underline">
      {formatCount(pending)}
    </Link>
  );
  return (
    <Card title="Quarantine" actions={<MoreLink href="/quarantine">All queues</MoreLink>} flush>
      <dl className="grid grid-cols-2 gap-4 px-4 pb-3">
        <Stat label="Rows waiting" value={waiting}>
          in {counted(queues, "queue")}
        </Stat>
        <Stat label="Oldest" value={ageOf(oldestAt)}>
          {oldestAt && `since ${formatDate(oldestAt)}`}
        </Stat>
      </dl>
      <ol aria-label="Largest queues">
        {largest.map((queue) => (
          <li key={queue.name} className="flex items-baseline gap-2 border-t px-4 py-2">
            <DatasetName name={queue.name} href={quarantineLink(queue.name)} />
            <span className="numeric ml-auto">{formatCount(queue.pending)}</span>
            <span className="numeric min-w-14 text-xs text-muted">{ageOf(queue.oldestAt)}</span>
          </li>
        ))}
      </ol>
    </Card>
  );
}
