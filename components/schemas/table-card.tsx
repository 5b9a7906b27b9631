import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Stat } from "@/components/ui/stat";
import { counted, formatTime } from "@/lib/model/format";
import { schemaLink } from "@/lib/model/schemas/vocabulary";
import type { DatasetTable } from "@/lib/model/views/schemas";
import { AcceptButton } from "./accept-button";
import { RowCount } from "./table-list";
import { everyWords, lessonsOf } from "./wording";

function Finding({ table: { retiresAt, columnChanges, schema } }: { table: DatasetTable }): ReactNode {
  if (retiresAt)
    return `It is no longer in ${schema.name}. Unless it comes back, it is retired on ${formatTime(retiresAt)}.`;
  return (
    <>
      <p className="font-medium">Its columns changed, which can break what reads it.</p>
      <ul>
        {columnChanges.map(({ column, from, to }) => (
          <li key={column}>
            <code>{column}</code>{" "}
            {from === null ? `was added (${to})` : to === null ? `was dropped (${from})` : `went from ${from} to ${to}`}
          </li>
        ))}
      </ul>
    </>
  );
}

function describeChange({ changedAt, isCommitTime, method }: DatasetTable): string {
  if (changedAt) return isCommitTime ? "The time of the commit, from the engine." : "The time of the look that saw it.";
  return method === "none" ? "Its data is not watched." : "No change since the first look.";
}

interface TableCardProps {
  table: DatasetTable;
  environment: string;
  mayEdit: boolean;
}

export function TableCard({ table, environment, mayEdit }: TableCardProps): ReactNode {
  const { schema, kind, finding, problem, how, countedAt, provenUnchanged, changedAt, lookedAt, columns } = table;
  const hint = (
    <>
      A {kind} in{" "}
      <Link href={schemaLink(schema.id)} className="underline">
        {schema.name}
      </Link>
      , on the connection {schema.connection}.
    </>
  );
  return (
    <Card
      title="In the warehouse"
      hint={hint}
      actions={finding && mayEdit && <AcceptButton {...{ table, environment }} />}
    >
      <div className="grid gap-3">
        {finding && (
          <Notice tone="bad">
            <Finding table={table} />
          </Notice>
        )}
        {(schema.error || problem) && <Notice tone="warn">{schema.error?.because ?? problem}</Notice>}
        <dl className="grid gap-4 sm:grid-cols-3">
          <Stat label="Rows" value={<RowCount {...table} />}>
            {how}
            {provenUnchanged &&
              table.method === "scan" &&
              countedAt &&
              ` The catalog shows no change since ${formatTime(countedAt)}.`}
          </Stat>
          <Stat label="Last change" value={changedAt ? <Ago time={changedAt} /> : "None seen"}>
            {describeChange(table)}
          </Stat>
          <Stat label="Last look" value={<Ago time={lookedAt} />}>
            {schema.paused
              ? "Its schema is paused."
              : `It is looked at ${everyWords(table.everyMinutes)}, because ${table.everyBecause}.`}
          </Stat>
        </dl>
        {table.learning.length > 0 && !finding && (
          <p className="text-muted">Still learning {lessonsOf(table)}, so its health says nothing of that yet.</p>
        )}
        {columns.length > 0 && (
          <details>
            <summary className="cursor-pointer text-muted">{counted(columns.length, "column")}</summary>
            <ul className="mt-2 gap-6 sm:columns-2 lg:columns-3">
              {columns.map(({ name, type }) => (
                <li key={name} className="wrap-anywhere">
                  <code>{name}</code> <span className="text-muted">{type}</span>
                </li>
              ))}
            </ul>
          </details>
        )}
      </div>
    </Card>
  );
}
