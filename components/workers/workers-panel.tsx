import { Cpu } from "lucide-react";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { Copyable } from "@/components/ui/copyable";
import { DatasetName } from "@/components/ui/dataset-name";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Badge, StateBadge } from "@/components/ui/status";
import { Table } from "@/components/ui/table";
import { counted, formatCount } from "@/lib/model/format";
import { datasetLink } from "@/lib/model/links";
import type { WorkersView, WorkerView } from "@/lib/model/views/workers";

const STRANDED_SHOWN = 50;

const STATE_BADGES: Record<WorkerView["state"], ReactNode> = {
  up: <StateBadge state="pass" label="Up" />,
  stopped: <StateBadge state="skipped" label="Stopped" />,
  silent: <StateBadge state="fail" label="Silent" />,
};

function RunsLink({ dataset, environment }: { dataset: string; environment: string }): ReactNode {
  return <DatasetName name={dataset} href={datasetLink(dataset, { tab: "runs", environment })} />;
}

function WorkerRow({ worker }: { worker: WorkerView }): ReactNode {
  const { name, kind, state, version, token, environment, folders, concurrency, running, finished, seenAt } = worker;
  return (
    <tr>
      <td>
        {STATE_BADGES[state]}
        {state !== "up" && (
          <p className="text-xs text-muted">
            <Ago time={seenAt} />
          </p>
        )}
      </td>
      <td className="wrap-anywhere">
        <p className="flex flex-wrap items-center gap-x-2 font-medium">
          {name}
          {kind === "server" && <Badge>Server</Badge>}
          {environment && <Badge>{environment}</Badge>}
        </p>
        <p className="text-xs text-muted">{[`Sluice ${version}`, token].filter(Boolean).join(" · ")}</p>
      </td>
      <td className="font-mono text-xs wrap-anywhere max-md:hidden">
        {folders.map((folder) => (
          <p key={folder}>{folder}</p>
        ))}
      </td>
      <td>
        {(state === "up" || running.length > 0) && (
          <p className="whitespace-nowrap tabular-nums">
            {running.length} of {concurrency}
          </p>
        )}
        {running.map((task) => (
          <p key={`${task.environment} ${task.dataset}`} className="text-xs">
            <RunsLink {...task} />
          </p>
        ))}
      </td>
      <td className="numeric max-sm:hidden">{formatCount(finished)}</td>
    </tr>
  );
}

function StrandedCard({ stranded }: Pick<WorkersView, "stranded">): ReactNode {
  return (
    <Card
      flush
      className="border-warn/50"
      title={`${counted(stranded.length, "task")} that nobody can take`}
      hint="No running server or worker runs the files in these folders. Each starts as soon as one does."
    >
      <Table label="Tasks that nobody can take">
        <thead>
          <tr>
            <th>Dataset</th>
            <th className="max-sm:hidden">File</th>
            <th className="w-0">Queued</th>
          </tr>
        </thead>
        <tbody>
          {stranded.slice(0, STRANDED_SHOWN).map((task) => (
            <tr key={`${task.environment} ${task.dataset} ${task.queuedAt}`}>
              <td>
                <RunsLink {...task} />
              </td>
              <td className="font-mono text-xs wrap-anywhere max-sm:hidden">{task.file}</td>
              <td>
                <Ago time={task.queuedAt} />
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}

function summaryOf({ items, queued }: WorkersView): string {
  const up = items.filter(({ state }) => state === "up");
  const running = items.reduce((sum, worker) => sum + worker.running.length, 0);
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
          <Table label="Workers">
            <thead>
              <tr>
                <th className="w-0">Status</th>
                <th>Name</th>
                <th className="max-md:hidden">Folders</th>
                <th>Running</th>
                <th className="numeric max-sm:hidden">Finished</th>
              </tr>
            </thead>
            <tbody>
              {items.map((worker) => (
                <WorkerRow key={worker.id} worker={worker} />
              ))}
            </tbody>
          </Table>
        </Card>
      )}
      <Card title="Add a worker" hint={howTo}>
        <Copyable text={command} />
      </Card>
    </>
  );
}
