import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { type Column, DataTable } from "@/components/ui/data-table";
import { EmptyState } from "@/components/ui/empty-state";
import { Pager } from "@/components/ui/pager";
import { TextFilter } from "@/components/ui/url-filter";
import { formatTime } from "@/lib/model/format";
import { withQuery } from "@/lib/model/links";
import type { AuditQuery, AuditView } from "@/lib/model/views/access";
import type { Page } from "@/lib/model/views/common";

/** No column can be left out, so in a narrow table each gets a line. */
const STACKED =
  "@max-2xl:[&_td]:px-4 @max-2xl:[&_td]:py-0 @max-2xl:[&_thead]:sr-only @max-2xl:[&_tr]:grid @max-2xl:[&_tr]:py-2";

const COLUMNS: Column<AuditView>[] = [
  {
    heading: "When",
    className: "whitespace-nowrap text-muted tabular-nums @max-2xl:text-xs @2xl:w-0",
    cell: ({ at }) => (
      <time dateTime={at} title={at}>
        {formatTime(at)}
      </time>
    ),
  },
  { heading: "Who", className: "wrap-anywhere @4xl:w-56", cell: ({ actor }) => actor },
  { heading: "Action", className: "font-mono text-xs whitespace-nowrap", cell: ({ action }) => action },
  {
    heading: "Subject",
    className: "wrap-anywhere",
    cell: ({ subject, detail }) => (
      <>
        <span className="font-medium">{subject}</span> {detail && <span className="text-muted">· {detail}</span>}
      </>
    ),
  },
];

export function AuditLog({ page, query }: { page: Page<AuditView>; query: AuditQuery }): ReactNode {
  const linkTo = (cursor?: string): string => withQuery("/settings/audit", { search: query.search, cursor });
  return (
    <Card
      flush
      title="Audit log"
      hint="Who changed or revealed what, newest first."
      actions={<TextFilter name="search" label="Filter by person, action or subject" />}
    >
      {page.items.length === 0 ? (
        <EmptyState icon={ScrollText} title={query.search ? "No entries match" : "Nothing has been changed yet"} />
      ) : (
        <DataTable label="Audit log" rows={page.items} keyOf={({ id }) => id} columns={COLUMNS} className={STACKED} />
      )}
      <Pager
        back={query.cursor && linkTo()}
        backLabel="Newest"
        forward={page.next ? linkTo(page.next) : undefined}
        forwardLabel="Older"
      />
    </Card>
  );
}
