import { csvResponse } from "@/lib/api/csv";
import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import {
  DatasetFilter,
  DatasetList,
  DatasetListQuery,
  HealthGroupQuery,
  HealthGroups,
  type ListedDataset,
} from "@/lib/model/views/dataset-list";
import { DropRateQuery, DropRates } from "@/lib/model/views/drop-rates";
import { Overview, OverviewQuery } from "@/lib/model/views/overview";
import { listAllDatasets, listDatasets } from "@/lib/services/datasets/list";
import { listHealthGroups } from "@/lib/services/datasets/list-groups";
import { readDropRates } from "@/lib/services/drop-rates/read";
import { readOverview } from "@/lib/services/overview/read";

function datasetsCsv(datasets: ListedDataset[]): Response {
  return csvResponse(
    "datasets.csv",
    {
      dataset: (row) => row.name,
      health: (row) => row.health,
      since: (row) => row.healthSince,
      because: (row) => row.because,
      owner: (row) => row.owner,
      checks: (row) => row.liveChecks,
      warnings: (row) => row.warnings,
      drop_rate: (row) => row.dropRate,
      usual_drop_rate: (row) => row.usualRate,
      drop_limit: (row) => row.dropLimit,
      last_run: (row) => row.lastRunAt,
      pending_rows: (row) => row.pending,
      downstream_datasets: (row) => row.impact.datasets,
      downstream_consumers: (row) => row.impact.consumers,
    },
    datasets,
  );
}

export const OVERVIEW_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/overview",
    summary: "Percent healthy, what needs attention, drops and the quarantine backlog",
    input: OverviewQuery,
    output: Overview,
    run: readOverview,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/overview/groups",
    summary: "Percent healthy by schema, owner or kind of check, worst first",
    input: HealthGroupQuery,
    output: HealthGroups,
    run: listHealthGroups,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets",
    summary: "List datasets",
    input: DatasetListQuery,
    output: DatasetList,
    run: listDatasets,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets.csv",
    summary: "Every dataset that passes the filter, as CSV",
    input: DatasetFilter,
    output: "text/csv",
    run: async (actor, input) => datasetsCsv(await listAllDatasets(actor, input)),
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/drop-rates",
    summary: "Drop rates over a range, ranked and by day",
    input: DropRateQuery,
    output: DropRates,
    run: readDropRates,
  }),
];
