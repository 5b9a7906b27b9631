import type { ReactNode } from "react";
import { VersionLink } from "@/components/contract/version-link";
import { useAct } from "@/components/quarantine/actions/acting";
import { queueLink } from "@/components/quarantine/calls";
import { useDesk } from "@/components/quarantine/review/desk";
import { AssigneeOptions } from "@/components/quarantine/tasks/simple";
import { FactList } from "@/components/ui/fact-list";
import { Select } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { LinkedText } from "@/components/ui/linked-text";
import { Notice } from "@/components/ui/notice";
import { useAttempt } from "@/components/ui/use-attempt";
import { formatTime } from "@/lib/model/format";
import { datasetLink, runLink } from "@/lib/model/links";
import type { RowDetail } from "@/lib/model/views/quarantine-rows";

export function Rules({ row: { rules } }: { row: RowDetail }): ReactNode {
  return (
    <ul className="grid grid-cols-1 gap-2 wrap-anywhere">
      {rules.map(({ name, columns, asks, runbook }) => (
        <li key={name} className="border-l-2 border-bad-mark pl-3">
          <p>
            <span className="font-medium">{name}</span>{" "}
            <span className="font-mono text-xs text-muted">{columns.join(", ")}</span>
          </p>
          {asks && <p className="text-muted">{asks}</p>}
          {runbook && (
            <p>
              What to do: <LinkedText text={runbook} />
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}

function Assignee({ row: { id, assignee } }: { row: RowDetail }): ReactNode {
  const act = useAct();
  const { assignees } = useDesk().queue;
  const { attempt, failure } = useAttempt();
  return (
    <>
      <Select
        aria-label="Assignee"
        value={assignee ?? ""}
        onChange={({ target }) =>
          attempt(() => act("assign", { filter: { ids: [id] }, assignee: target.value || null }))
        }
        className="max-w-full"
      >
        <AssigneeOptions />
        {assignee && !assignees.some(({ email }) => email === assignee) && <option>{assignee}</option>}
      </Select>
      {failure && <Notice tone="bad">{failure.message}</Notice>}
    </>
  );
}

export function Facts({ row }: { row: RowDetail }): ReactNode {
  const { queue } = useDesk();
  const { dataset, environment } = queue;
  const { id, origin, run, delivery, contract, owner, assignee, batch, at, state } = row;
  const facts = {
    Origin: origin,
    Run: (
      <Link href={runLink(dataset, run, { environment })} className="link">
        {run}
      </Link>
    ),
    Delivery: delivery,
    Arrived: formatTime(at),
    Contract: contract && (
      <VersionLink
        version={contract}
        href={datasetLink(dataset, { environment, tab: "contract", version: contract })}
      />
    ),
    Batch: batch,
    Owner: owner ?? "No owner",
    Assignee: state === "pending" ? <Assignee row={row} /> : assignee,
    Link: (
      <a href={queueLink(queue, { state, row: id })} className="link">
        Link to this row
      </a>
    ),
  };
  return <FactList facts={Object.fromEntries(Object.entries(facts).filter(([, fact]) => fact))} />;
}
