import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Notice } from "@/components/ui/notice";
import type { Diff } from "@/lib/model/diff/schema";
import { describeShare, type ExampleTable, listExamples, listMasked, spellValue } from "@/lib/model/diff/words";
import { formatList } from "@/lib/model/format";
import { MASK } from "@/lib/model/masking";
import type { DiffView } from "@/lib/model/views/diffs";

const LISTED_NAMES = 6;

export function examplesAnchor({ columns }: Diff, column: string): string {
  return `examples-${columns.findIndex(({ name }) => name === column)}`;
}

function ExampleCard({ diff, examples }: { diff: Diff; examples: ExampleTable }): ReactNode {
  const { title, column, headers, rows } = examples;
  const heading = column === undefined ? title : `${title} ${column}`;
  const columns = [...diff.key, ...headers].map(
    (name, position): Column<ExampleTable["rows"][number]> => ({
      heading: name,
      className: "min-w-24 font-mono text-xs whitespace-pre-wrap wrap-anywhere",
      cell(row) {
        const value = row[position] ?? null;
        return value === MASK || value === null ? (
          <span className="text-muted">{spellValue(value)}</span>
        ) : (
          spellValue(value)
        );
      },
    }),
  );
  return (
    <div
      id={column === undefined ? undefined : examplesAnchor(diff, column)}
      className="grid min-w-0 scroll-mt-4 rounded-lg outline-accent target:outline-2"
    >
      <Card title={heading} actions={<p className="text-muted tabular-nums">{describeShare(examples)}</p>} flush>
        <DataTable label={heading} rows={rows} keyOf={(_, line) => line} columns={columns} />
      </Card>
    </div>
  );
}

export function Examples({ diff }: { diff: DiffView }): ReactNode {
  const masked = listMasked(diff);
  const tables = listExamples(diff);
  if (masked.length + tables.length === 0) return null;
  return (
    <section aria-label="Examples" className="grid gap-3">
      <h2 className="text-base font-semibold">Examples</h2>
      {masked.length > 0 && (
        <Notice tone="neutral">
          {diff.withheld ??
            `The values of ${formatList(masked, LISTED_NAMES)} are masked, and are not on this server. A diff holds only the columns that a contract lists without pii.`}
        </Notice>
      )}
      <div className="grid gap-4 empty:hidden lg:grid-cols-2">
        {tables.map((examples) => (
          <ExampleCard key={`${examples.title} ${examples.column}`} diff={diff} examples={examples} />
        ))}
      </div>
    </section>
  );
}
