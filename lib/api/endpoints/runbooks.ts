import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { Done, OneDataset, pageOf } from "@/lib/model/views/common";
import { RunbookChange, RunbookEntry } from "@/lib/model/views/runbook";
import { changeRunbook } from "@/lib/services/runbooks/change";
import { listRunbook } from "@/lib/services/runbooks/list";

export const RUNBOOK_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/runbook",
    summary: "What to do first, for the whole dataset and by check",
    input: OneDataset,
    output: pageOf(RunbookEntry),
    run: listRunbook,
  }),
  endpoint({
    method: "PATCH",
    path: "/api/v1/datasets/{name}/runbook",
    summary: "Write or remove one runbook step",
    input: RunbookChange,
    output: Done,
    run: changeRunbook,
  }),
];
