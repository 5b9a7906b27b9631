import clsx from "clsx";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Notice } from "@/components/ui/notice";
import { StateIcon } from "@/components/ui/status";
import { type Diff, SIDES } from "@/lib/model/diff/schema";
import {
  countRows,
  describeKeyFaults,
  describeMismatches,
  HOW_UNPAIRED,
  listSchemaChanges,
  mismatchRate,
  splitColumns,
} from "@/lib/model/diff/words";
import { counted, formatCount, formatRate } from "@/lib/model/format";
import { examplesAnchor } from "./examples";

export function RowsCard({ diff }: { diff: Diff }): ReactNode {
  const faults = describeKeyFaults(diff);
  const all = { label: "All", a: diff.a.rows, b: diff.b.rows, isDifference: false };
  const lines = [...countRows(diff), all];
  return (
    <Card title="Rows" hint="Where each side's rows went." flush>
      <DataTable
        label="Rows"
        rows={lines}
        keyOf={({ label }) => label}
        rowClass={(line) => line === all && "font-semibold"}
        columns={[
          { heading: "Rows", cell: ({ label }) => label },
          ...SIDES.map(
            (side): Column<(typeof lines)[number]> => ({
              heading: side.toUpperCase(),
              numeric: true,
              cell: (line) => (
                <span className={clsx(line[side] === 0 ? "text-muted" : line.isDifference && "font-medium text-bad")}>
                  {formatCount(line[side])}
                </span>
              ),
            }),
          ),
        ]}
      />
      {faults.length > 0 && (
        <div className="border-t p-3">
          <Notice tone="warn">{[...faults, HOW_UNPAIRED].join(" ")}</Notice>
        </div>
      )}
    </Card>
  );
}

export function SchemaCard({ diff }: { diff: Diff }): ReactNode {
  const changes = listSchemaChanges(diff);
  const leftOut = diff.leftOut.length > 0 && `Left out: ${diff.leftOut.join(", ")}.`;
  const hint =
    changes.length > 0 ? `${counted(changes.length, "column")} changed.` : "Both sides have the same columns.";
  return (
    <Card title="Schema" hint={hint} flush>
      {changes.length > 0 && (
        <ul className="divide-y border-t">
          {changes.map(({ name, change, a, b, isDifference }) => (
            <li key={name} className="flex gap-2 px-4 py-2">
              <StateIcon state={isDifference ? "fail" : "warn"} className="mt-0.5" />
              <div className="flex min-w-0 flex-1 flex-wrap items-baseline justify-between gap-x-4 wrap-anywhere">
                <p>
                  <span className="mr-1 font-medium">{name}</span> <span className="text-muted">{change}</span>
                </p>
                <p className="font-mono text-xs">{[a, b].filter(Boolean).join(" → ")}</p>
              </div>
            </li>
          ))}
        </ul>
      )}
      {leftOut && <p className="border-t px-4 py-2.5 text-muted wrap-anywhere">{leftOut}</p>}
    </Card>
  );
}

export function ColumnsCard({ diff }: { diff: Diff }): ReactNode {
  const { notable, agreeing } = splitColumns(diff);
  const paired = diff.same + diff.changed;
  if (paired === 0 || notable.length + agreeing.length === 0) return null;
  const most = Math.max(1, notable[0]?.mismatches ?? 0);
  return (
    <Card title="Columns" hint={`Mismatches among the ${counted(paired, "row")} that the key pairs.`} flush>
      {notable.length > 0 && (
        <DataTable
          label="Columns"
          rows={notable}
          keyOf={({ name }) => name}
          columns={[
            {
              heading: "Column",
              className: "wrap-anywhere",
              cell: (column) => (
                <>
                  <span className="font-medium">{column.name}</span>
                  <p className="text-xs text-muted">{describeMismatches(column)}</p>
                </>
              ),
            },
            {
              heading: "Mismatches",
              numeric: true,
              cell: ({ name, examples, mismatches }) =>
                examples.length > 0 ? (
                  <a href={`#${examplesAnchor(diff, name)}`} className="link">
                    {formatCount(mismatches)}
                  </a>
                ) : (
                  formatCount(mismatches)
                ),
            },
            { heading: "Rate", numeric: true, cell: (column) => formatRate(mismatchRate(diff, column)) },
            {
              heading: "Against the worst column",
              unlabelled: true,
              from: "2xl",
              className: "w-1/4",
              cell: ({ mismatches }) =>
                mismatches > 0 && (
                  <div
                    className="h-2 min-w-0.5 rounded-sm bg-bad-mark"
                    style={{ width: `${(100 * mismatches) / most}%` }}
                  />
                ),
            },
          ]}
        />
      )}
      {agreeing.length > 0 && (
        <p className="flex gap-2 border-t px-4 py-2.5 wrap-anywhere">
          <StateIcon state="pass" className="mt-0.5" />
          <span>
            No mismatch in {counted(agreeing.length, "column")}:{" "}
            <span className="text-muted">{agreeing.map(({ name }) => name).join(", ")}</span>
          </span>
        </p>
      )}
    </Card>
  );
}
