import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { TextFilter } from "@/components/ui/url-filter";
import { formatTime } from "@/lib/model/format";
import { withQuery } from "@/lib/model/links";
import type { AuditQuery, AuditView } from "@/lib/model/views/access";
import type { Page } from "@/lib/model/views/common";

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
        <Table label="Audit log">
          <thead className="max-lg:sr-only">
            <tr>
              <th>When</th>
              <th>Who</th>
              <th>Action</th>
              <th>Subject</th>
            </tr>
          </thead>
          <tbody>
            {page.items.map(({ id, at, actor, action, subject, detail }) => (
              <tr key={id} className="max-lg:grid max-lg:py-2 max-lg:*:px-4 max-lg:*:py-0">
                <td className="whitespace-nowrap text-muted tabular-nums max-lg:text-xs lg:w-0">
                  <time dateTime={at} title={at}>
                    {formatTime(at)}
                  </time>
                </td>
                <td className="wrap-anywhere lg:w-56">{actor}</td>
                <td className="font-mono text-xs whitespace-nowrap">{action}</td>
                <td className="wrap-anywhere">
                  <span className="font-medium">{subject}</span>{" "}
                  {detail && <span className="text-muted">· {detail}</span>}
                </td>
              </tr>
            ))}
          </tbody>
        </Table>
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
