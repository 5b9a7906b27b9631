import clsx from "clsx";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { StateIcon } from "@/components/ui/status";
import { Table } from "@/components/ui/table";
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
  return (
    <Card title="Rows" hint="Where each side's rows went." flush>
      <Table label="Rows">
        <thead>
          <tr>
            <th>Rows</th>
            <th className="numeric">A</th>
            <th className="numeric">B</th>
          </tr>
        </thead>
        <tbody>
          {countRows(diff).map((line) => (
            <tr key={line.label}>
              <td>{line.label}</td>
              {SIDES.map((side) => (
                <td
                  key={side}
                  className={clsx(
                    "numeric",
                    line[side] === 0 ? "text-muted" : line.isDifference && "font-medium text-bad",
                  )}
                >
                  {formatCount(line[side])}
                </td>
              ))}
            </tr>
          ))}
          <tr className="font-semibold">
            <td>All</td>
            <td className="numeric">{formatCount(diff.a.rows)}</td>
            <td className="numeric">{formatCount(diff.b.rows)}</td>
          </tr>
        </tbody>
      </Table>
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
        <Table label="Columns">
          <thead>
            <tr>
              <th>Column</th>
              <th className="numeric">Mismatches</th>
              <th className="numeric">Rate</th>
              <th className="w-1/4 max-md:hidden">
                <span className="sr-only">Against the worst column</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {notable.map((column) => (
              <tr key={column.name}>
                <td className="wrap-anywhere">
                  <span className="font-medium">{column.name}</span>
                  <p className="text-xs text-muted">{describeMismatches(column)}</p>
                </td>
                <td className="numeric">
                  {column.examples.length > 0 ? (
                    <a href={`#${examplesAnchor(diff, column.name)}`} className="link">
                      {formatCount(column.mismatches)}
                    </a>
                  ) : (
                    formatCount(column.mismatches)
                  )}
                </td>
                <td className="numeric">{formatRate(mismatchRate(diff, column))}</td>
                <td className="max-md:hidden">
                  {column.mismatches > 0 && (
                    <div
                      className="h-2 min-w-0.5 rounded-sm bg-bad-mark"
                      style={{ width: `${(100 * column.mismatches) / most}%` }}
                    />
                  )}
                </td>
              </tr>
            ))}
          </tbody>
        </Table>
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
