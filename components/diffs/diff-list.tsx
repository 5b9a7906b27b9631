import { GitCompareArrows } from "lucide-react";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { DatasetName } from "@/components/ui/dataset-name";
import { EmptyState } from "@/components/ui/empty-state";
import { Link, NameLink } from "@/components/ui/link";
import { MoreLink } from "@/components/ui/more-link";
import { PageHeader } from "@/components/ui/page-header";
import { TimePager } from "@/components/ui/pager";
import { diffLink } from "@/lib/model/diff/words";
import { datasetLink, type Query, withQuery } from "@/lib/model/links";
import type { Page } from "@/lib/model/views/common";
import type { DiffEntry, DiffsQuery } from "@/lib/model/views/diffs";
import { Verdict } from "./verdict";

interface RowsProps {
  items: DiffEntry[];
  environment: string | undefined;
  namesDataset: boolean;
}

function Rows({ items, environment, namesDataset }: RowsProps): ReactNode {
  return (
    <ul className="divide-y">
      {items.map(({ id, a, b, equal, summary, dataset, at, sentBy }) => (
        <li key={id} className="flex items-start justify-between gap-x-6 gap-y-1.5 px-4 py-3 max-sm:flex-col">
          <div className="grid min-w-0 gap-0.5 wrap-anywhere">
            <NameLink href={withQuery(diffLink(id), { environment })} className="justify-self-start">
              {a} → {b}
            </NameLink>
            <p>{summary}</p>
            <p className="text-xs text-muted">
              {namesDataset && dataset && (
                <>
                  <DatasetName name={dataset} href={datasetLink(dataset, { environment })} /> ·{" "}
                </>
              )}
              <Ago time={at} /> by {sentBy}
            </p>
          </div>
          <Verdict equal={equal} />
        </li>
      ))}
    </ul>
  );
}

export function DiffsView({ page, query }: { page: Page<DiffEntry>; query: DiffsQuery }): ReactNode {
  const { environment, dataset, cursor } = query;
  const here = (changes: Query): string => withQuery("/diffs", { environment, dataset, ...changes });
  const lead = dataset ? (
    <>
      Of <DatasetName name={dataset} href={datasetLink(dataset, { environment })} />.{" "}
      <Link href={here({ dataset: undefined })} className="link">
        Show all
      </Link>
    </>
  ) : (
    "Old and new tables, compared row by row."
  );
  return (
    <>
      <PageHeader title="Diffs" lead={lead} />
      <Card flush>
        {page.items.length === 0 && (
          <EmptyState
            icon={GitCompareArrows}
            title="No diffs"
            command="sluice diff warehouse:silver.orders warehouse:silver.orders_v2 --key order_id"
          >
            Before a release or a migration, compare the old table with the new one. A side can be a table on any
            connection, or a file.
          </EmptyState>
        )}
        <Rows items={page.items} environment={environment} namesDataset={!dataset} />
        <TimePager
          newest={cursor > 0 ? here({}) : undefined}
          older={page.next ? here({ cursor: page.next }) : undefined}
        />
      </Card>
    </>
  );
}

interface DiffsCardProps {
  page: Page<DiffEntry>;
  dataset: string;
  environment: string | undefined;
}

export function DiffsCard({ page, dataset, environment }: DiffsCardProps): ReactNode {
  const more = page.next && <MoreLink href={withQuery("/diffs", { dataset, environment })}>All its diffs</MoreLink>;
  return (
    <Card title="Diffs" hint="Row by row, against another table." actions={more} flush>
      <div className="border-t">
        <Rows items={page.items} environment={environment} namesDataset={false} />
      </div>
    </Card>
  );
}
