import * as z from "zod";
import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { RunRecord } from "@/lib/model/run-record";
import { Done, InEnvironment } from "@/lib/model/views/common";
import { ImportAccount, ImportInput, LineageReceipt } from "@/lib/model/views/imports";
import { FileAccount } from "@/lib/model/views/namesakes";
import { receiveLineage, receiveRuns } from "@/lib/services/imports/receive";
import { importAndSuggest } from "@/lib/services/namesakes/after-import";
import { loadSample } from "@/lib/services/sample/load";
import { removeSample } from "@/lib/services/sample/remove";

export const INTAKE_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "POST",
    path: "/api/v1/runs",
    summary: "Record runs",
    input: InEnvironment,
    rawBody: z.object({ runs: z.array(RunRecord) }),
    output: ImportAccount,
    run: receiveRuns,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/lineage",
    summary: "Record an OpenLineage event, or an array of them",
    input: InEnvironment,
    rawBody: "application/json",
    output: LineageReceipt,
    run: receiveLineage,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/imports",
    summary: "Import a file of any supported format",
    input: ImportInput,
    rawBody: "application/octet-stream",
    output: FileAccount,
    run: importAndSuggest,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/sample",
    summary: "Load the sample data",
    input: InEnvironment,
    output: Done,
    run: loadSample,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/sample",
    summary: "Remove the sample data",
    input: InEnvironment,
    output: Done,
    run: removeSample,
  }),
];
