import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { TimePager } from "@/components/ui/pager";
import { Segmented } from "@/components/ui/tabs";
import { withQuery } from "@/lib/model/links";
import type { AlertsQuery, AlertView } from "@/lib/model/views/alerts";
import type { Page } from "@/lib/model/views/common";
import { AlertList } from "./alert-list";

const FILTERS = [
  { state: undefined, label: "All", none: "No alerts yet" },
  { state: "unsent", label: "Waiting", none: "Nothing is waiting" },
  { state: "unrouted", label: "Nowhere to go", none: "Every alert had somewhere to go" },
];

function linkTo(state?: string, cursor?: string): string {
  return withQuery("/settings/deliveries", { state, cursor });
}

export function DeliveriesView({ page, query }: { page: Page<AlertView>; query: AlertsQuery }): ReactNode {
  const choices = FILTERS.map(({ state, label }) => ({ label, href: linkTo(state), current: state === query.state }));
  return (
    <Card
      flush
      title="Deliveries"
      hint="Every alert and digest, newest first. One that fails is tried until it goes."
      actions={<Segmented label="Which alerts" choices={choices} />}
    >
      {page.items.length === 0 ? (
        <EmptyState icon={Send} title={FILTERS.find(({ state }) => state === query.state)?.none ?? ""}>
          {!query.state && "An alert is queued when a production dataset fails. Sample data never alerts."}
        </EmptyState>
      ) : (
        <AlertList alerts={page.items} canDiscard />
      )}
      <TimePager
        newest={query.cursor ? linkTo(query.state) : undefined}
        older={page.next ? linkTo(query.state, page.next) : undefined}
      />
    </Card>
  );
}
