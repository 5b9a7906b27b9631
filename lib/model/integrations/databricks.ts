import type { Integration, Recipe } from "./integration";
import { pythonSend } from "./sending";

const NOT_ON_DATABRICKS = "Not run on Databricks. The tests run the sending, with a stand-in for `spark`.";
const AS_LAST_TASK =
  "Run it as the job's last task with Run if set to All done, and put the token in `SLUICE_TOKEN` from a secret. Databricks judges a job by its last tasks, so add one that depends on the others if their failure must still fail the job.";

function exporting(id: string, title: string, calls: string): Recipe {
  const lines = (url: string): string => `${pythonSend(url)}
def export(query, **hints):
    rows = spark.sql(query).selectExpr("to_json(struct(*), map('ignoreNullFields', 'false'))").collect()
    if rows:
        send("\\n".join(row[0] for row in rows), **hints)

${calls}`;
  return { id, title, language: "python", tested: NOT_ON_DATABRICKS, lines };
}

const PULLS = { href: "/settings/connections", label: "Add a Databricks connection, and Sluice can pull this itself" };

export const LAKEFLOW: Integration = {
  id: "lakeflow",
  name: "Lakeflow pipelines (DLT)",
  gives: "Drop counts, expectations and builds by flow, with lineage.",
  doc: "importing.md#lakeflow-event-log",
  page: PULLS,
  recipes: [
    exporting(
      "lakeflow",
      "In a notebook, after the pipeline",
      `export("""SELECT * FROM event_log('<pipeline id>') WHERE origin.update_id IN (
    SELECT origin.update_id FROM event_log('<pipeline id>') WHERE timestamp > now() - INTERVAL 2 DAYS)""")`,
    ),
  ],
  notes: [AS_LAST_TASK],
};

export const DQX: Integration = {
  id: "dqx",
  name: "DQX",
  gives: "Drop rates and checks from its summary metrics, and its quarantined rows to review.",
  doc: "quarantine-tables.md",
  recipes: [
    exporting(
      "dqx",
      "In a notebook, after the checks",
      `export("SELECT * FROM sales.quality.dqx_metrics WHERE run_time > now() - INTERVAL 2 DAYS")
export("SELECT * FROM sales.quality.orders_quarantine", dataset="sales.silver.orders")`,
    ),
  ],
  notes: [AS_LAST_TASK],
};

export const SYSTEM_TABLES: Integration = {
  id: "databricks",
  name: "Databricks system tables",
  gives: "Table and column lineage down to dashboards, and data quality monitoring's verdicts.",
  doc: "databricks.md",
  page: PULLS,
  recipes: [
    exporting(
      "system-tables",
      "In a notebook, daily",
      `edge = """source_table_full_name, source_path, target_table_full_name, target_path,
    entity_type, entity_id, max(event_time) AS event_time"""
recent = "WHERE event_date >= current_date() - 2 GROUP BY ALL"
export(f"SELECT {edge} FROM system.access.table_lineage {recent}")
export(f"SELECT {edge}, source_column_name, target_column_name FROM system.access.column_lineage {recent}")
export("SELECT * FROM system.data_quality_monitoring.table_results WHERE event_time > now() - INTERVAL 2 DAYS")`,
    ),
  ],
  notes: ["Exports may overlap. Put the token in `SLUICE_TOKEN` from a secret."],
};
