import { isObject, type JsonObject } from "./documents";

const CONTRACT = "an Open Data Contract Standard (ODCS) contract";

const KNOWN_JSON: [what: string, recognises: (first: JsonObject) => boolean][] = [
  [
    "a Great Expectations result",
    (first) => "run_results" in first || "validation_results" in first || ("results" in first && "success" in first),
  ],
  ["a Soda scan result", (first) => "scanStartTimestamp" in first || "definitionName" in first],
  [CONTRACT, (first) => first.kind === "DataContract"],
  ["DQX output", (first) => "_errors" in first || "_warnings" in first || "metric_name" in first],
  ["an export of Databricks' lineage system table", (first) => "source_table_full_name" in first],
  ["an export of Databricks' data quality monitoring table", (first) => "downstream_impact" in first],
  ["a JSON Schema", (first) => "$schema" in first],
  ["an error answer from Databricks", (first) => "error_code" in first && "message" in first],
  ["a chunk of a Databricks statement's result without its column names", (first) => "data_array" in first],
];

const KNOWN_TEXT: [what: string, pattern: RegExp][] = [
  [CONTRACT, /^kind: *["']?DataContract/m],
  ["a file of Soda checks", /^checks for /m],
  ["a ZIP archive or an Excel workbook", /^PK\p{Cc}{2}/u],
  ["a Parquet file", /^PAR1/],
  ["an HTML or XML page", /^\s*</],
];

const SUPPORTED =
  "Sluice imports run records, Lakeflow event logs (JSON or CSV), OpenLineage events, and dbt's manifest.json, " +
  "run_results.json and sources.json";

/** Says what a file is that no importer takes, where that can be told. */
export function explainUnsupported(text: string, first?: unknown): string {
  const known = isObject(first)
    ? KNOWN_JSON.find(([, recognises]) => recognises(first))
    : KNOWN_TEXT.find(([, pattern]) => pattern.test(text));
  return `${known ? `this is ${known[0]}, which cannot be imported` : "the format is not recognised"}. ${SUPPORTED}`;
}
