import { Readable } from "node:stream";
import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { parseOrExplain } from "@/lib/model/errors";
import { LIMITS } from "@/lib/model/limits";
import { InEnvironment } from "@/lib/model/views/common";
import * as views from "@/lib/model/views/quarantine-actions";
import { InQueue } from "@/lib/model/views/quarantine-rows";
import { SentTableRows, TakenTableRows } from "@/lib/model/views/quarantine-tables";
import { readJsonObject } from "@/lib/platform/body";
import {
  assignRows,
  commentOnRows,
  discardRows,
  releaseRows,
  repairRows,
  undoRepairs,
} from "@/lib/services/quarantine/actions/ask";
import { listActions, readAction } from "@/lib/services/quarantine/actions/read";
import { acknowledgeBatch, listWaiting, planBatch, pullBatch } from "@/lib/services/quarantine/batches/pull";
import { listBatches } from "@/lib/services/quarantine/batches/read";
import { recallBatch } from "@/lib/services/quarantine/batches/recall";
import { previewRepair } from "@/lib/services/quarantine/preview";
import { receiveTableRows } from "@/lib/services/quarantine/tables/receive";

const ROOT = "/api/v1/quarantine";
const ACTION = { method: "POST", output: views.ActionView } as const;

export const QUARANTINE_WORK_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "POST",
    path: `${ROOT}/preview`,
    summary: "What a repair would change, and how many rows would then pass",
    input: views.PreviewRequest,
    output: views.Preview,
    run: previewRepair,
  }),
  endpoint({
    ...ACTION,
    path: `${ROOT}/repair`,
    summary: "Repair pending rows",
    input: views.RepairRequest,
    run: repairRows,
  }),
  endpoint({
    ...ACTION,
    path: `${ROOT}/undo`,
    summary: "Undo a repair, or all the repairs of some rows",
    input: views.UndoRequest,
    run: undoRepairs,
  }),
  endpoint({
    ...ACTION,
    path: `${ROOT}/release`,
    summary: "Check pending rows again, and deliver those that pass",
    input: views.ReleaseRequest,
    run: releaseRows,
  }),
  endpoint({
    ...ACTION,
    path: `${ROOT}/discard`,
    summary: "Close pending rows without delivering them",
    input: views.DiscardRequest,
    run: discardRows,
  }),
  endpoint({
    ...ACTION,
    path: `${ROOT}/assign`,
    summary: "Assign pending rows to someone",
    input: views.AssignRequest,
    run: assignRows,
  }),
  endpoint({
    ...ACTION,
    path: `${ROOT}/comment`,
    summary: "Comment on rows",
    input: views.CommentRequest,
    run: commentOnRows,
  }),
  endpoint({
    method: "GET",
    path: `${ROOT}/actions`,
    summary: "What has been done in a queue, newest first",
    input: views.ActionsQuery,
    output: views.Actions,
    run: listActions,
  }),
  endpoint({
    method: "GET",
    path: `${ROOT}/actions/{id}`,
    summary: "One action and its progress",
    input: views.OneAction,
    output: views.ActionView,
    run: readAction,
  }),
  endpoint({
    method: "GET",
    path: `${ROOT}/batches`,
    summary: "A queue's batches, newest first",
    input: views.BatchesQuery,
    output: views.Batches,
    run: listBatches,
  }),
  endpoint({
    ...ACTION,
    path: `${ROOT}/batches/{id}/recall`,
    summary: "Put a waiting batch's rows back into the queue",
    input: views.Recall,
    run: recallBatch,
  }),
  endpoint({
    method: "GET",
    path: `${ROOT}/waiting`,
    summary: "The batches that a pipeline is to pull",
    input: InQueue,
    output: views.Waiting,
    run: listWaiting,
  }),
  endpoint({
    method: "POST",
    path: `${ROOT}/batches/{id}/pull`,
    summary: "A waiting batch's rows, unmasked, as JSON lines",
    input: views.Pull,
    output: "application/x-ndjson",
    async run(actor, input) {
      const { bytes, lines } = await pullBatch(actor, input);
      // With its length, a client can tell that it was cut short.
      const headers = { "content-type": "application/x-ndjson", "content-length": String(bytes) };
      return new Response(Readable.toWeb(lines) as ReadableStream, { headers });
    },
  }),
  endpoint({
    method: "POST",
    path: `${ROOT}/batches/{id}/plan`,
    summary: "Read or keep what a delivery to a table sets out to do",
    input: views.OneBatch,
    rawBody: views.Planning,
    output: views.Planned,
    run: (actor, input, request) =>
      planBatch(actor, input, async () =>
        parseOrExplain(views.Planning, await readJsonObject(request, LIMITS.requestBytes)),
      ),
  }),
  endpoint({
    method: "POST",
    path: `${ROOT}/batches/{id}/acknowledge`,
    summary: "Say that a pulled batch is in the target",
    input: views.OneBatch,
    rawBody: views.Receipt,
    output: views.BatchView,
    run: (actor, input, request) =>
      acknowledgeBatch(actor, input, async () =>
        parseOrExplain(views.Receipt, await readJsonObject(request, LIMITS.requestBytes)),
      ),
  }),
  endpoint({
    method: "POST",
    path: `${ROOT}/tables`,
    summary: "Store rows that `sluice check` has pulled from a pipeline's own quarantine table",
    input: InEnvironment,
    rawBody: SentTableRows,
    output: TakenTableRows,
    run: (actor, { environment }, request) =>
      receiveTableRows(actor, environment, () => readJsonObject(request, LIMITS.requestBytes)),
  }),
];
