import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { Done, InEnvironment, OneDataset, pageOf } from "@/lib/model/views/common";
import {
  DatasetTable,
  NewSchema,
  OfConnection,
  OfferedSchema,
  OneSchema,
  SchemaChange,
  SchemaView,
  TableList,
  TablesQuery,
} from "@/lib/model/views/schemas";
import { acceptChange } from "@/lib/services/schemas/accept";
import { changeSchema, lookNow, monitorSchema, stopMonitoring } from "@/lib/services/schemas/change";
import { offerSchemas } from "@/lib/services/schemas/offer";
import { listSchemas, listTables, readDatasetTable, readSchema } from "@/lib/services/schemas/read";

export const SCHEMA_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/connections/{name}/schemas",
    summary: "The schemas that a connection has",
    input: OfConnection,
    output: pageOf(OfferedSchema),
    run: offerSchemas,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/schemas",
    summary: "The monitored schemas",
    input: InEnvironment,
    output: pageOf(SchemaView),
    run: listSchemas,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/schemas",
    summary: "Monitor a schema's tables and views",
    input: NewSchema,
    output: SchemaView,
    run: monitorSchema,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/schemas/{id}",
    summary: "A monitored schema, and its last look",
    input: OneSchema,
    output: SchemaView,
    run: readSchema,
  }),
  endpoint({
    method: "PATCH",
    path: "/api/v1/schemas/{id}",
    summary: "Pause or resume a schema, or choose its tables",
    input: SchemaChange,
    output: SchemaView,
    run: changeSchema,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/schemas/{id}",
    summary: "Stop monitoring a schema",
    input: OneSchema,
    output: Done,
    run: stopMonitoring,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/schemas/{id}/look",
    summary: "Look at all of a schema's tables now",
    input: OneSchema,
    output: SchemaView,
    run: lookNow,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/schemas/{id}/tables",
    summary: "A monitored schema's tables, worst first",
    input: TablesQuery,
    output: TableList,
    run: listTables,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/table",
    summary: "What a schema monitor last saw of a dataset",
    input: OneDataset,
    output: DatasetTable,
    run: readDatasetTable,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/datasets/{name}/table/accept",
    summary: "Accept that a table's columns changed, or that it was dropped",
    input: OneDataset,
    output: Done,
    run: acceptChange,
  }),
];
