import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { RangePicker } from "@/components/charts/range-picker";
import { BacklogCharts } from "@/components/ledger/backlog-charts";
import { LedgerCard } from "@/components/ledger/ledger-card";
import { ActionList } from "@/components/quarantine/actions/action-list";
import { BatchList } from "@/components/quarantine/actions/batches";
import type { Place } from "@/components/quarantine/calls";
import { QueueNotices } from "@/components/quarantine/queue";
import { Reasons } from "@/components/quarantine/reasons";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { TimePager } from "@/components/ui/pager";
import type { Actor } from "@/lib/model/actor";
import { quarantineLink } from "@/lib/model/links";
import { whoSeesRows } from "@/lib/model/masking";
import type { QueueView } from "@/lib/model/views/quarantine";
import { ActionsQuery, BatchesQuery } from "@/lib/model/views/quarantine-actions";
import { LedgerQuery } from "@/lib/model/views/quarantine-ledger";
import type { QueuePageQuery } from "@/lib/model/views/quarantine-page";
import { readQuery, type SearchParams } from "@/lib/pages/request";
import { listActions } from "@/lib/services/quarantine/actions/read";
import { readBacklog } from "@/lib/services/quarantine/backlog";
import { listBatches } from "@/lib/services/quarantine/batches/read";
import { readLedger } from "@/lib/services/quarantine/ledger";

const LISTED = 20;

export interface QueueTabProps {
  actor: Actor;
  queue: QueueView;
  place: Place;
  query: QueuePageQuery;
  search: SearchParams;
}

interface ListPagerProps {
  query: QueuePageQuery;
  /** The parameter that holds the list's cursor. */
  name: string;
  cursor: string | number | undefined;
  next: string | null;
}

function ListPager({ query, name, cursor, next }: ListPagerProps): ReactNode {
  const linkTo = (position?: string): string => quarantineLink(query.dataset, { ...query, [name]: position });
  return <TimePager newest={cursor ? linkTo() : undefined} older={next ? linkTo(next) : undefined} />;
}

export async function ActivityTab({ actor, place, query, search }: QueueTabProps): Promise<ReactNode> {
  const { cursor } = readQuery(ActionsQuery, search);
  const batchesFrom = readQuery(BatchesQuery, { ...place, cursor: search.batchesFrom }).cursor;
  const actions = await listActions(actor, { ...place, cursor, limit: LISTED });
  const batches = await listBatches(actor, { ...place, cursor: batchesFrom, limit: LISTED });
  return (
    <div className="grid items-start gap-4 lg:grid-cols-2">
      <Card flush title="Actions" hint="A repair can be undone in every row that is still pending.">
        <ActionList actions={actions.items} place={place} />
        <ListPager query={query} name="cursor" cursor={cursor} next={actions.next} />
      </Card>
      <Card flush title="Batches" hint="Each release makes one, which is delivered once under its id.">
        <BatchList batches={batches.items} place={place} />
        <ListPager query={query} name="batchesFrom" cursor={batchesFrom} next={batches.next} />
      </Card>
    </div>
  );
}

export async function LedgerTab({ actor, place, query, search }: QueueTabProps): Promise<ReactNode> {
  const { cursor } = readQuery(LedgerQuery, search);
  const backlog = await readBacklog(actor, query);
  const ledger = await readLedger(actor, { ...place, cursor, limit: LISTED });
  return (
    <>
      <RangePicker range={backlog.range} />
      <BacklogCharts backlog={backlog} />
      <LedgerCard ledger={ledger} place={place}>
        <ListPager query={query} name="cursor" cursor={cursor} next={ledger.next} />
      </LedgerCard>
    </>
  );
}

/** For someone who may not see the rows. */
export async function PrivateTab({ actor, queue, query }: QueueTabProps): Promise<ReactNode> {
  return (
    <>
      <QueueNotices queue={queue} query={query} />
      {queue.pending > 0 && <Reasons queue={queue} chosen={query.reason} />}
      <BacklogCharts backlog={await readBacklog(actor, query)} />
      <Card>
        <EmptyState icon={Lock} title="The rows are private">
          {whoSeesRows(queue.owner)} Everyone else sees counts and reasons.
        </EmptyState>
      </Card>
    </>
  );
}
