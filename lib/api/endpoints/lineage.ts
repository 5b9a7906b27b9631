import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import {
  ColumnTrace,
  GraphQuery,
  GraphView,
  Impact,
  ImpactQuery,
  Starts,
  StartsQuery,
  TraceQuery,
} from "@/lib/model/views/lineage";
import { drawLineage } from "@/lib/services/lineage/draw";
import { readImpact } from "@/lib/services/lineage/impact";
import { listStarts } from "@/lib/services/lineage/starts";
import { traceColumn } from "@/lib/services/lineage/trace";

export const LINEAGE_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/lineage",
    summary: "List the datasets and consumers that have lineage, unhealthy first and then by impact",
    input: StartsQuery,
    output: Starts,
    run: listStarts,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/impact",
    summary: "List all that is downstream, consumers first and then by hops",
    input: ImpactQuery,
    output: Impact,
    run: readImpact,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/graph",
    summary: "The lineage graph around a dataset, a consumer or a column",
    input: GraphQuery,
    output: GraphView,
    run: drawLineage,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/trace",
    summary: "List the columns that one column comes from and reaches",
    input: TraceQuery,
    output: ColumnTrace,
    run: traceColumn,
  }),
];
