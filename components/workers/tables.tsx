import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { type Column, DataTable } from "@/components/ui/data-table";
import { DatasetName } from "@/components/ui/dataset-name";
import { Badge, StateBadge } from "@/components/ui/status";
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

function State({ state, seenAt }: WorkerView): ReactNode {
  return (
    <>
      {STATE_BADGES[state]}
      {state !== "up" && (
        <p className="text-xs text-muted">
          <Ago time={seenAt} />
        </p>
      )}
    </>
  );
}

function Named({ name, kind, environment, version, token }: WorkerView): ReactNode {
  return (
    <>
      <p className="flex flex-wrap items-center gap-x-2 font-medium">
        {name}
        {kind === "server" && <Badge>Server</Badge>}
        {environment && <Badge>{environment}</Badge>}
      </p>
      <p className="text-xs text-muted">{[`Sluice ${version}`, token].filter(Boolean).join(" · ")}</p>
    </>
  );
}

function Running({ state, running, concurrency }: WorkerView): ReactNode {
  return (
    <>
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
    </>
  );
}

const PATHS = "font-mono text-xs whitespace-pre-line wrap-anywhere";
const WORKER_COLUMNS: Column<WorkerView>[] = [
  { heading: "Status", className: "w-0", cell: State },
  { heading: "Name", className: "wrap-anywhere", cell: Named },
  { heading: "Folders", from: "2xl", className: PATHS, cell: ({ folders }) => folders.join("\n") },
  { heading: "Running", cell: Running },
  { heading: "Finished", numeric: true, from: "md", cell: ({ finished }) => formatCount(finished) },
];

export function WorkerTable({ workers }: { workers: WorkerView[] }): ReactNode {
  return <DataTable label="Workers" rows={workers} keyOf={({ id }) => id} columns={WORKER_COLUMNS} />;
}

export function StrandedCard({ stranded }: Pick<WorkersView, "stranded">): ReactNode {
  return (
    <Card
      flush
      className="border-warn/50"
      title={`${counted(stranded.length, "task")} that nobody can take`}
      hint="No running server or worker runs the files in these folders. Each starts as soon as one does."
    >
      <DataTable
        label="Tasks that nobody can take"
        rows={stranded.slice(0, STRANDED_SHOWN)}
        keyOf={({ environment, dataset, queuedAt }) => `${environment} ${dataset} ${queuedAt}`}
        columns={[
          { heading: "Dataset", cell: (task) => <RunsLink {...task} /> },
          { heading: "File", from: "md", className: PATHS, cell: ({ file }) => file },
          { heading: "Queued", className: "w-0", cell: ({ queuedAt }) => <Ago time={queuedAt} /> },
        ]}
      />
    </Card>
  );
}
