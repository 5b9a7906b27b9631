import { lineageRows } from "@/lib/importers/databricks/lineage";
import { monitoringResults } from "@/lib/importers/databricks/monitoring";
import type { Format } from "@/lib/importers/format";

/** Exports of Databricks' system tables: lineage and data quality monitoring. */
export const LAKEHOUSE_FORMATS: Format[] = [lineageRows, monitoringResults];
