// The SELECTs that read Databricks' logs and system tables. Each names only the columns that its importer uses, so
// that user names and log messages stay in the workspace.
import { DATABRICKS } from "@/lib/engine/warehouse/dialects/databricks";
import { quoteTable } from "@/lib/engine/warehouse/names";
import type { WarehouseColumn } from "@/lib/engine/warehouse/warehouse";
import { DASHBOARD_TYPES, DEFINING_EVENTS, USED_EVENTS } from "@/lib/model/databricks";
import { SluiceError } from "@/lib/model/errors";
import { PULL_SPECS, type PullKind } from "@/lib/model/pulls";
import { dayOf, isoDay, isoTime } from "@/lib/model/time";

const { quoteText } = DATABRICKS;

export interface PullSource {
  kind: PullKind;
  source: string;
  only: string[];
}

export interface PullSelects {
  /** The names of what both give. */
  columns: string[];
  /** The rows from one time until just before another. */
  between(from: number, to: number): string;
  /** Earlier rows, without which those from this time on would be misread. */
  before?(start: number): string;
}

interface Table {
  from: string;
  has(column: string): boolean;
  /** Refuses a column that the table lacks. */
  need(column: string): string;
  /** A nested column as JSON text, whether it is a struct, a variant or text already. */
  json(column: string): string;
}

export function fromOf({ kind, source }: Omit<PullSource, "only">): string {
  return kind === "pipeline" ? `event_log(${quoteText(source)})` : quoteTable(DATABRICKS, source);
}

function tableOf(pull: PullSource, columns: WarehouseColumn[]): Table {
  const types = new Map(columns.map(({ name, storage }) => [name.toLowerCase(), storage]));
  function need(column: string): string {
    if (types.has(column)) return DATABRICKS.quoteName(column);
    throw new SluiceError(
      "invalid",
      `${pull.source} has no column ${column}. Is it the right table for "${PULL_SPECS[pull.kind].label}"?`,
    );
  }
  return {
    from: fromOf(pull),
    has: (column) => types.has(column),
    need,
    json: (column) =>
      /^(struct|map|array)/.test(types.get(column) ?? "")
        ? `to_json(${need(column)})`
        : DATABRICKS.asText(need(column)),
  };
}

function listOf(texts: readonly string[]): string {
  return `(${texts.map(quoteText).join(", ")})`;
}

function instant(time: number): string {
  return DATABRICKS.asInstant(quoteText(isoTime(time)));
}

function onDays(from: number, to: number): string {
  return `event_date BETWEEN DATE '${isoDay(dayOf(from))}' AND DATE '${isoDay(dayOf(to - 1))}'`;
}

function aliased(fields: Record<string, string>): string {
  return Object.entries(fields)
    .map(([name, value]) => `${value} AS ${DATABRICKS.quoteName(name)}`)
    .join(", ");
}

function selectEvents(table: Table, only: string[]): PullSelects {
  const time = table.need(table.has("event_time") ? "event_time" : "timestamp");
  const ofOrigin = (field: string): string =>
    table.has(field) ? field : `get_json_object(${table.json("origin")}, '$.${field}')`;
  const optional = ["error", "truncation"].filter(table.has).map((column) => [column, table.json(column)]);
  const fields = {
    id: table.need(table.has("pipeline_event_id") ? "pipeline_event_id" : "id"),
    timestamp: time,
    event_type: table.need("event_type"),
    pipeline_id: ofOrigin("pipeline_id"),
    update_id: ofOrigin("update_id"),
    origin: table.json("origin"),
    details: table.json("details"),
    ...Object.fromEntries(optional),
  };
  const from = `FROM ${table.from} WHERE details IS NOT NULL${only.length > 0 ? ` AND ${fields.pipeline_id} IN ${listOf(only)}` : ""}`;
  // In order, so that a pull that breaks off leaves no gap in an update.
  const select = (types: readonly string[], period: string): string =>
    `SELECT ${aliased(fields)} ${from} AND event_type IN ${listOf(types)} AND ${period} ORDER BY 2`;
  return {
    columns: Object.keys(fields),
    between: (start, end) => select(USED_EVENTS, `${time} >= ${instant(start)} AND ${time} < ${instant(end)}`),
    // A continuous update named its flows, views and inputs when it began, which may be weeks before.
    before: (start) =>
      select(
        DEFINING_EVENTS,
        `${time} < ${instant(start)} AND ${fields.update_id} IN (SELECT ${fields.update_id} ${from} AND ${time} >= ${instant(start)})`,
      ),
  };
}

function selectLineage(table: Table, only: string[], withColumns: boolean): PullSelects {
  table.need("event_date");
  const [source, target] = [table.need("source_table_full_name"), table.need("target_table_full_name")];
  const isWrite = `coalesce(${target}, ${table.need("target_path")}) IS NOT NULL`;
  const dashboardIds = [
    `CASE WHEN ${table.need("entity_type")} IN ${listOf(DASHBOARD_TYPES)} THEN ${table.need("entity_id")} END`,
    ...(table.has("entity_metadata") ? ["dashboard_id", "legacy_dashboard_id"] : []).map(
      (field) => `get_json_object(${table.json("entity_metadata")}, '$.${field}')`,
    ),
  ];
  const dashboard = `CASE WHEN NOT (${isWrite}) THEN coalesce(${dashboardIds.join(", ")}, NULL) END`;
  const keys = {
    source_table_full_name: source,
    source_path: `CASE WHEN ${source} IS NULL THEN ${table.need("source_path")} END`,
    target_table_full_name: target,
    target_path: `CASE WHEN ${target} IS NULL THEN target_path END`,
    entity_id: dashboard,
    ...(withColumns && {
      source_column_name: table.need("source_column_name"),
      target_column_name: table.need("target_column_name"),
    }),
  };
  const totals = { entity_type: quoteText(DASHBOARD_TYPES[0]), event_time: `max(${table.need("event_time")})` };
  const inCatalogs =
    only.length === 0
      ? []
      : ["source", "target"].map((end) => `lower(${table.need(`${end}_table_catalog`)}) IN ${listOf(only)}`);
  const filters = [
    `coalesce(${source}, source_path) IS NOT NULL`,
    `(${isWrite} OR ${dashboard} IS NOT NULL)`,
    ...(inCatalogs.length > 0 ? [`(${inCatalogs.join(" OR ")})`] : []),
  ];
  const positions = Object.keys(keys).map((_, index) => index + 1);
  return {
    columns: Object.keys({ ...keys, ...totals }),
    // Whole days: the table is partitioned by them, and an edge read twice changes nothing.
    between: (from, to) =>
      `SELECT ${aliased({ ...keys, ...totals })} FROM ${table.from} WHERE ${[onDays(from, to), ...filters].join(" AND ")} GROUP BY ${positions.join(", ")} ORDER BY 3, 1`,
  };
}

function selectScans(table: Table, only: string[]): PullSelects {
  const plain = ["event_time", "catalog_name", "schema_name", "table_name", "status"].map((column) => [
    column,
    table.need(column),
  ]);
  const nested = ["freshness", "completeness"].filter(table.has).map((column) => [column, table.json(column)]);
  const fields = Object.fromEntries([...plain, ...nested]);
  const inCatalogs = only.length > 0 ? ` AND lower(catalog_name) IN ${listOf(only)}` : "";
  return {
    columns: Object.keys(fields),
    between: (from, to) =>
      `SELECT ${aliased(fields)} FROM ${table.from} WHERE event_time >= ${instant(from)} AND event_time < ${instant(to)}${inCatalogs} ORDER BY 1`,
  };
}

/** `columns` are the source's own, since Databricks has changed their names and types between releases. */
export function selectsOf(pull: PullSource, columns: WarehouseColumn[]): PullSelects {
  const table = tableOf(pull, columns);
  const { reads } = PULL_SPECS[pull.kind];
  if (reads === "events") return selectEvents(table, pull.only);
  return reads === "lineage"
    ? selectLineage(table, pull.only, pull.kind === "columnLineage")
    : selectScans(table, pull.only);
}
