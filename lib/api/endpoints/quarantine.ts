import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { Done } from "@/lib/model/views/common";
import { MaskChange, QueueQuery, Queues, QueuesQuery, QueueView, Rows, RowsQuery } from "@/lib/model/views/quarantine";
import { changeMask } from "@/lib/services/quarantine/change-mask";
import { listQueues } from "@/lib/services/quarantine/list-queues";
import { listRows } from "@/lib/services/quarantine/list-rows";
import { readQueue } from "@/lib/services/quarantine/read-queue";

export const QUARANTINE_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/quarantine/queues",
    summary: "The datasets that have pending rows",
    input: QueuesQuery,
    output: Queues,
    run: listQueues,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/quarantine/queues/{dataset}",
    summary: "One queue's counts and reasons",
    input: QueueQuery,
    output: QueueView,
    run: readQueue,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/quarantine",
    summary: "A dataset's quarantined rows, masked",
    input: RowsQuery,
    output: Rows,
    run: listRows,
  }),
  endpoint({
    method: "PATCH",
    path: "/api/v1/quarantine/columns",
    summary: "Clear a column, or mask it again",
    input: MaskChange,
    output: Done,
    run: changeMask,
  }),
];
