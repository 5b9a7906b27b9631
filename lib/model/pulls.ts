export const PULL_KINDS = [
  "pipeline",
  "eventTable",
  "systemEvents",
  "tableLineage",
  "columnLineage",
  "monitoring",
] as const;
export type PullKind = (typeof PULL_KINDS)[number];

export interface PullSpec {
  label: string;
  reads: "events" | "lineage" | "monitoring";
  /** The system table's usual name. */
  table?: string;
  /** What `only` lists. */
  limitedTo?: "pipelines" | "catalogs";
  everyMinutes: number;
  /** System tables are filled hours late, and a pipeline's own log within minutes. */
  overlapHours: number;
  backfillDays: number;
}

const OWN_LOG = { reads: "events", everyMinutes: 60, overlapHours: 1, backfillDays: 7 } as const;
const LINEAGE = {
  reads: "lineage",
  limitedTo: "catalogs",
  everyMinutes: 360,
  overlapHours: 24,
  backfillDays: 30,
} as const;

export const PULL_SPECS: Record<PullKind, PullSpec> = {
  pipeline: { ...OWN_LOG, label: "One pipeline's event log" },
  eventTable: { ...OWN_LOG, label: "Published event log" },
  systemEvents: {
    ...OWN_LOG,
    label: "All pipelines' events",
    table: "system.lakeflow_pipeline_events_preview.pipeline_events",
    limitedTo: "pipelines",
    overlapHours: 12,
  },
  tableLineage: { ...LINEAGE, label: "Table lineage", table: "system.access.table_lineage" },
  columnLineage: { ...LINEAGE, label: "Column lineage", table: "system.access.column_lineage" },
  monitoring: {
    label: "Data quality monitoring",
    reads: "monitoring",
    table: "system.data_quality_monitoring.table_results",
    limitedTo: "catalogs",
    everyMinutes: 60,
    overlapHours: 24,
    backfillDays: 7,
  },
};

export const PULLS_JOB = "pulls";

export function pullsLink(connection: string): string {
  return `/settings/connections/${connection}`;
}
