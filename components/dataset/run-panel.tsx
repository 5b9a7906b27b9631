import { X } from "lucide-react";
import type { ReactNode } from "react";
import { VersionLink } from "@/components/contract/version-link";
import { Card } from "@/components/ui/card";
import { DataTable } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import { PositionPager } from "@/components/ui/position-pager";
import { StateBadge, StateIcon } from "@/components/ui/status";
import { formatTime } from "@/lib/model/format";
import type { DatasetView } from "@/lib/model/views/dataset";
import type { RunDetail } from "@/lib/model/views/runs";
import { checkColumns } from "./check-columns";
import type { DatasetLinks } from "./links";
import { BrokenRows } from "./outcome";
import { PAGE_ROWS } from "./page-size";
import { Reconciliation } from "./reconciliation";
import { RunBadge } from "./run-cells";
import { RunLedger } from "./run-ledger";

type Result = RunDetail["checks"][number];

interface RunPanelProps {
  run: RunDetail;
  dataset: DatasetView;
  /** The first result shown. */
  start: number;
  links: DatasetLinks;
}

export function RunPanel({ run, dataset, start, links }: RunPanelProps): ReactNode {
  const { id, at, mode, pipeline, update, flow, delivery, contract, checks, queue } = run;
  const runbook = new Map(dataset.checks.map(({ name, runbook }) => [name, runbook]));
  const results = checks.slice(start, start + PAGE_ROWS);
  const within = Object.entries({ update, flow, delivery }).map(([name, value]) =>
    value ? ` · ${name} ${value}` : "",
  );
  return (
    <Card
      flush
      title={`${mode === "load" ? "Load" : "Audit"} ${id}`}
      hint={
        <span className="wrap-anywhere">
          {formatTime(at)}
          {pipeline && " · "}
          {pipeline && (
            <Link href={links.pipeline(pipeline)} className="link">
              {pipeline}
            </Link>
          )}
          {within.join("")}
          {contract && " · contract "}
          {contract && <VersionLink version={contract} href={links.contract(contract)} />}
        </span>
      }
      actions={
        <div className="flex items-center gap-2">
          <RunBadge run={run} />
          <Link
            href={links.here({ run: undefined, day: undefined, checksFrom: undefined })}
            aria-label="Close this run"
            className="icon-button"
          >
            <X />
          </Link>
        </div>
      }
    >
      <RunLedger run={run} links={links} />
      {results.map(
        ({ name, status, comparison }) =>
          comparison && (
            <section
              key={name}
              aria-label={`Reconciliation ${name}`}
              className="mx-4 mb-3 overflow-clip rounded-md border"
            >
              <h3 className="flex items-center gap-2 px-4 pt-2.5 font-medium wrap-anywhere">
                <StateIcon state={status} />
                {name}
              </h3>
              <Reconciliation name={name} comparison={comparison} />
            </section>
          ),
      )}
      {checks.length > 0 && (
        <DataTable
          label="Results"
          rows={results}
          keyOf={({ name }) => name}
          columns={[
            { heading: "Result", className: "w-0", cell: ({ status }) => <StateBadge state={status} /> },
            ...checkColumns<Result>(
              ({ name }) => links.check(name),
              ({ name }) => runbook.get(name),
            ),
            {
              heading: "Rows broken",
              numeric: true,
              cell: ({ name, action, passed, failed, message, comparison }) =>
                action === "quarantine" && failed && queue.pending > 0 ? (
                  <Link href={links.queue({ run: id, reason: name })} className="link">
                    <BrokenRows passed={passed} failed={failed} />
                  </Link>
                ) : (
                  <BrokenRows passed={passed} failed={failed} message={message} keys={comparison !== null} />
                ),
            },
          ]}
        />
      )}
      <PositionPager
        cursor={start}
        limit={PAGE_ROWS}
        total={checks.length}
        linkTo={(checksFrom) => links.here({ run: id, checksFrom })}
      />
    </Card>
  );
}
