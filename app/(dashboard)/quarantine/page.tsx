import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Queue } from "@/components/quarantine/queue";
import { QueueList } from "@/components/quarantine/queue-list";
import { QueuePageQuery, QueuesQuery } from "@/lib/model/views/quarantine";
import { currentActor, orNotFound, type PageProps, readQuery } from "@/lib/pages/request";
import { listQueues } from "@/lib/services/quarantine/list-queues";
import { listRows } from "@/lib/services/quarantine/list-rows";
import { readQueue } from "@/lib/services/quarantine/read-queue";

export const metadata: Metadata = { title: "Quarantine" };

const PAGE_ROWS = 25;

export default async function QuarantinePage({ searchParams }: PageProps): Promise<ReactNode> {
  const actor = await currentActor();
  const search = await searchParams;
  if (!search.dataset) {
    const query = { ...readQuery(QueuesQuery, search), limit: PAGE_ROWS };
    return <QueueList queues={await listQueues(actor, query)} query={query} />;
  }
  const query = readQuery(QueuePageQuery, search);
  const queue = await orNotFound(readQueue(actor, query));
  const state = query.state ?? queue.states[0] ?? "pending";
  const rows = queue.maySeeRows ? await listRows(actor, { ...query, state, limit: PAGE_ROWS }) : undefined;
  return <Queue queue={queue} rows={rows} query={query} state={state} />;
}
