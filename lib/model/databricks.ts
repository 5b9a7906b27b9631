// What the importers and the SQL of pulls must agree on.

/** The types of Lakeflow event that say what an update is made of. */
export const DEFINING_EVENTS = ["create_update", "update_progress", "flow_definition", "dataset_definition"];
export const USED_EVENTS = [...DEFINING_EVENTS, "flow_progress"];

/** The values of a lineage row's `entity_type` that are dashboards. */
export const DASHBOARD_TYPES = ["DASHBOARD_V3", "DBSQL_DASHBOARD"] as const;

/** Begins the message of a monitoring result that is neither healthy nor unhealthy. */
export const NO_VERDICT = "Databricks could not tell";
