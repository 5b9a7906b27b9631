import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { GridQuery, PipelineGrid, PipelineList, PipelinesQuery } from "@/lib/model/views/pipelines";
import { readGrid } from "@/lib/services/pipelines/grid";
import { listPipelines } from "@/lib/services/pipelines/list";

export const PIPELINE_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/pipelines",
    summary: "List pipelines with their recent updates, failed first",
    input: PipelinesQuery,
    output: PipelineList,
    run: listPipelines,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/pipelines/{name}",
    summary: "A pipeline's grid of updates by flows, worst flow first",
    input: GridQuery,
    output: PipelineGrid,
    run: readGrid,
  }),
];
