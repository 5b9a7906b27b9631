import clsx from "clsx";
import { Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import { AGEING_DAYS } from "@/components/quarantine/calls";
import { Card } from "@/components/ui/card";
import { DatasetName } from "@/components/ui/dataset-name";
import { Link } from "@/components/ui/link";
import { MoreLink } from "@/components/ui/more-link";
import { Stat } from "@/components/ui/stat";
import { counted, formatCount, formatDate, formatDuration } from "@/lib/model/format";
import { quarantineLink } from "@/lib/model/links";
import type { Backlog } from "@/lib/model/views/overview";

function ageOf(time: string | null): string {
  return time === null ? "–" : formatDuration(Date.now() - Date.parse(time));
}

export function BacklogCard({
  backlog: { pending, oldestAt, ageing, queues, largest },
}: {
  backlog: Backlog;
}): ReactNode {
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
      {ageing > 0 && (
        <Link
          href="/quarantine?sort=age"
          className="flex items-center gap-2 border-t bg-warn-soft px-4 py-2 -outline-offset-2 hover:underline"
        >
          <Hourglass className="size-4 shrink-0 text-warn" />
          {counted(ageing, "row has", "rows have")} waited {AGEING_DAYS} days or more.
        </Link>
      )}
      <ol aria-label="Largest queues">
        {largest.map((queue) => (
          <li key={queue.name} className="flex items-baseline gap-2 border-t px-4 py-2">
            <DatasetName name={queue.name} href={quarantineLink(queue.name)} />
            <span className="numeric ml-auto">{formatCount(queue.pending)}</span>
            <span
              className={clsx("numeric min-w-14 text-xs", queue.ageing > 0 ? "font-medium text-warn" : "text-muted")}
            >
              {ageOf(queue.oldestAt)}
            </span>
          </li>
        ))}
      </ol>
    </Card>
  );
}
