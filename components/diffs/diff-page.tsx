import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DatasetName } from "@/components/ui/dataset-name";
import { PageHeader } from "@/components/ui/page-header";
import { diffToMarkdown } from "@/lib/model/diff/markdown";
import { SIDES } from "@/lib/model/diff/schema";
import { describeMethod, ENGINE_NAMES } from "@/lib/model/diff/words";
import { counted } from "@/lib/model/format";
import { datasetLink, withQuery } from "@/lib/model/links";
import type { DiffView } from "@/lib/model/views/diffs";
import { Examples } from "./examples";
import { ReportButton } from "./report-button";
import { ColumnsCard, RowsCard, SchemaCard } from "./tables";
import { Verdict } from "./verdict";

interface DiffPageProps {
  diff: DiffView;
  /** Unless it is the viewer's usual one. */
  environment: string | undefined;
}

function Sides({ diff, environment }: DiffPageProps): ReactNode {
  const { key, dataset, at, sentBy, notes } = diff;
  return (
    <Card flush>
      <div className="grid max-sm:divide-y sm:grid-cols-2 sm:divide-x">
        {SIDES.map((side) => {
          const { label, engine, rows, where } = diff[side];
          return (
            <div key={side} className="flex min-w-0 gap-3 px-4 py-3">
              <span className="grid size-8 shrink-0 place-items-center rounded-md bg-sunken font-semibold">
                {side.toUpperCase()}
              </span>
              <div className="min-w-0 wrap-anywhere">
                <p className="font-medium">{label}</p>
                <p className="text-xs text-muted">
                  {ENGINE_NAMES[engine]} · {counted(rows, "row")}
                  {where && (
                    <>
                      {" "}
                      where <code className="font-mono text-ink">{where}</code>
                    </>
                  )}
                </p>
              </div>
            </div>
          );
        })}
      </div>
      <p className="border-t px-4 py-2.5 text-muted wrap-anywhere">
        Paired by <span className="font-medium text-ink">{key.join(", ")}</span>. {describeMethod(diff)},{" "}
        <Ago time={at} />, by {sentBy}.{" "}
        {dataset && (
          <>
            Filed under <DatasetName name={dataset} href={datasetLink(dataset, { environment })} />.{" "}
          </>
        )}
        {notes.join(" ")}
      </p>
    </Card>
  );
}

export function DiffPage({ diff, environment }: DiffPageProps): ReactNode {
  const { id, equal, summary, mayDelete } = diff;
  const list = withQuery("/diffs", { environment });
  const actions = (
    <>
      <ReportButton id={id} markdown={diffToMarkdown(diff)} />
      {mayDelete && (
        <ConfirmButton
          label="Delete"
          question={`Delete diff ${id}?`}
          method="DELETE"
          path={`/api/v1/diffs/${id}`}
          leaveFor={list}
        >
          Its page goes, and links to it stop working. Neither table is touched.
        </ConfirmButton>
      )}
    </>
  );
  return (
    <>
      <PageHeader
        back={{ href: list, label: "Diffs" }}
        title={`Diff ${id}`}
        badges={<Verdict equal={equal} />}
        lead={<span className="text-ink">{summary}</span>}
        actions={actions}
      />
      <Sides diff={diff} environment={environment} />
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <RowsCard diff={diff} />
        <SchemaCard diff={diff} />
      </div>
      <ColumnsCard diff={diff} />
      <Examples diff={diff} />
    </>
  );
}
