import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Acting } from "@/components/quarantine/actions/acting";
import { QueueHeader } from "@/components/quarantine/queue";
import { QueueList } from "@/components/quarantine/queue-list";
import { QueuesQuery } from "@/lib/model/views/quarantine";
import { BacklogQuery } from "@/lib/model/views/quarantine-ledger";
import { QueuePageQuery } from "@/lib/model/views/quarantine-page";
import { currentActor, orNotFound, type PageProps, readQuery } from "@/lib/pages/request";
import { readBacklog } from "@/lib/services/quarantine/backlog";
import { listQueues } from "@/lib/services/quarantine/list-queues";
import { readQueue } from "@/lib/services/quarantine/read-queue";
import { ReviewTab } from "./review-tab";
import { ActivityTab, LedgerTab, PrivateTab } from "./tabs";

export const metadata: Metadata = { title: "Quarantine" };

const PAGE_ROWS = 25;

export default async function QuarantinePage({ searchParams }: PageProps): Promise<ReactNode> {
  const actor = await currentActor();
  const search = await searchParams;
  if (!search.dataset) {
    const query = { ...readQuery(QueuesQuery, search), limit: PAGE_ROWS };
    const backlog = await readBacklog(actor, readQuery(BacklogQuery, search));
    return <QueueList queues={await listQueues(actor, query)} backlog={backlog} query={query} />;
  }
  const query = readQuery(QueuePageQuery, search);
  const queue = await orNotFound(readQueue(actor, query));
  const place = { dataset: queue.dataset, environment: queue.environment };
  const Tab = query.tab === "ledger" ? LedgerTab : !queue.maySeeRows ? PrivateTab : query.tab ? ActivityTab : ReviewTab;
  return (
    // The key keeps one queue's reveal, selection and latest action from another's page.
    <Acting key={JSON.stringify(place)} place={place}>
      <QueueHeader queue={queue} query={query} />
      <Tab {...{ actor, queue, place, query, search }} />
    </Acting>
  );
}
