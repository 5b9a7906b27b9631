import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { Done, OneDataset, pageOf } from "@/lib/model/views/common";
import {
  AliasInput,
  CheckChange,
  DatasetChange,
  DatasetHistory,
  DatasetView,
  HistoryQuery,
  MergeInput,
} from "@/lib/model/views/dataset";
import { CheckResults, OneRun, ResultsQuery, RunDetail, RunsQuery, RunView } from "@/lib/model/views/runs";
import { changeCheck } from "@/lib/services/checks/change";
import { listResults } from "@/lib/services/checks/list-results";
import { addAlias, removeAlias } from "@/lib/services/datasets/aliases";
import { changeDataset } from "@/lib/services/datasets/change";
import { readHistory } from "@/lib/services/datasets/history";
import { mergeDatasets } from "@/lib/services/datasets/merge";
import { readDataset } from "@/lib/services/datasets/read";
import { listRuns } from "@/lib/services/runs/list";
import { readRun } from "@/lib/services/runs/read";

export const DATASET_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}",
    summary: "A dataset's health, checks and surroundings",
    input: OneDataset,
    output: DatasetView,
    run: readDataset,
  }),
  endpoint({
    method: "PATCH",
    path: "/api/v1/datasets/{name}",
    summary: "Edit, retire or restore a dataset or a consumer",
    input: DatasetChange,
    output: Done,
    run: changeDataset,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/history",
    summary: "A dataset's rows and broken expectations by day",
    input: HistoryQuery,
    output: DatasetHistory,
    run: readHistory,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/runs",
    summary: "A dataset's runs, newest first",
    input: RunsQuery,
    output: pageOf(RunView),
    run: listRuns,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/runs/{id}",
    summary: "One run, and where its quarantined rows are",
    input: OneRun,
    output: RunDetail,
    run: readRun,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/checks/{check}/results",
    summary: "A check's results, newest first",
    input: ResultsQuery,
    output: CheckResults,
    run: listResults,
  }),
  endpoint({
    method: "PATCH",
    path: "/api/v1/datasets/{name}/checks/{check}",
    summary: "Retire or restore a check",
    input: CheckChange,
    output: Done,
    run: changeCheck,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/datasets/{name}/aliases",
    summary: "Give a dataset another name",
    input: AliasInput,
    output: Done,
    run: addAlias,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/datasets/{name}/aliases",
    summary: "Remove an alias",
    input: AliasInput,
    output: Done,
    run: removeAlias,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/datasets/{name}/merge",
    summary: "Merge another dataset into this one",
    input: MergeInput,
    output: Done,
    run: mergeDatasets,
  }),
];
