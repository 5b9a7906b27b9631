import { csvStream } from "@/lib/api/csv";
import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { Done } from "@/lib/model/views/common";
import { MaskChange, QueueQuery, Queues, QueuesQuery, QueueView } from "@/lib/model/views/quarantine";
import { BacklogQuery, BacklogView, LedgerQuery, LedgerView } from "@/lib/model/views/quarantine-ledger";
import {
  Groups,
  GroupsQuery,
  OneRow,
  Reveal,
  RevealRequest,
  RowCount,
  RowDetail,
  RowSearch,
  Rows,
  RowsQuery,
  Selection,
} from "@/lib/model/views/quarantine-rows";
import { readBacklog } from "@/lib/services/quarantine/backlog";
import { changeMask } from "@/lib/services/quarantine/change-mask";
import { exportRows } from "@/lib/services/quarantine/export-rows";
import { readLedger } from "@/lib/services/quarantine/ledger";
import { listQueues } from "@/lib/services/quarantine/list-queues";
import { countRows, listRows, searchRows } from "@/lib/services/quarantine/list-rows";
import { readGroups } from "@/lib/services/quarantine/read-groups";
import { readQueue } from "@/lib/services/quarantine/read-queue";
import { readRow } from "@/lib/services/quarantine/read-row";
import { revealColumns } from "@/lib/services/quarantine/sight";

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
    method: "POST",
    path: "/api/v1/quarantine/search",
    summary: "The same, with the whole filter and a reveal",
    input: RowSearch,
    output: Rows,
    run: searchRows,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/quarantine/count",
    summary: "How many rows match a filter",
    input: Selection,
    output: RowCount,
    run: countRows,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/quarantine/groups",
    summary: "Rows by reason and commonest offending value",
    input: GroupsQuery,
    output: Groups,
    run: readGroups,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/quarantine/rows/{id}",
    summary: "One row with its rules and history",
    input: OneRow,
    output: RowDetail,
    run: readRow,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/quarantine/export",
    summary: "The matching rows as CSV",
    input: Selection,
    output: "text/csv",
    run: async (actor, input) => csvStream("quarantine.csv", await exportRows(actor, input)),
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/quarantine/reveal",
    summary: "Lift some columns' masks for 15 minutes",
    input: RevealRequest,
    output: Reveal,
    run: revealColumns,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/quarantine/ledger",
    summary: "Where every row of a dataset's loads is now",
    input: LedgerQuery,
    output: LedgerView,
    run: readLedger,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/quarantine/backlog",
    summary: "The backlog and the time to resolve, by day",
    input: BacklogQuery,
    output: BacklogView,
    run: readBacklog,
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
