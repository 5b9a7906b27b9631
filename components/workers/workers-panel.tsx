import { Cpu } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Copyable } from "@/components/ui/copyable";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { sumBy } from "@/lib/model/collections";
import { counted, formatCount } from "@/lib/model/format";
import type { WorkersView } from "@/lib/model/views/workers";
import { StrandedCard, WorkerTable } from "./tables";

function summaryOf({ items, queued }: WorkersView): string {
  const up = items.filter(({ state }) => state === "up");
  const running = sumBy(items, (worker) => worker.running.length);
  return `${up.length} of ${items.length} up, with ${counted(running, "task")} running and ${formatCount(queued)} queued.`;
}

export function WorkersPanel({ workers, origin }: { workers: WorkersView; origin: string }): ReactNode {
  const { items, stranded } = workers;
  const command = `SLUICE_TOKEN=... sluice worker --server ${origin} --allow-folder /srv/contracts`;
  const howTo = (
    <>
      Make a{" "}
      <Link href="/settings/tokens" className="link">
        worker token
      </Link>
      , and start one on the machine that has the contracts or can reach the data.
    </>
  );
  if (items.length === 0 && stranded.length === 0) {
    return (
      <Card flush title="Workers" hint="They run scheduled checks on other machines.">
        <EmptyState icon={Cpu} title="No workers yet" command={command}>
          {howTo}
        </EmptyState>
      </Card>
    );
  }
  return (
    <>
      {stranded.length > 0 && <StrandedCard stranded={stranded} />}
      {items.length > 0 && (
        <Card flush title="Workers" hint={`Seen in the last 7 days: ${summaryOf(workers)}`}>
          <WorkerTable workers={items} />
        </Card>
      )}
      <Card title="Add a worker" hint={howTo}>
        <Copyable text={command} />
      </Card>
    </>
  );
}
