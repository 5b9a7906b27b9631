import type { SluiceError } from "@/lib/model/errors";
import { invalid, isObject, type JsonObject } from "./documents";

const GREAT_EXPECTATIONS = "a Great Expectations result";
const CONTRACT = "an Open Data Contract Standard (ODCS) contract";

const KNOWN_JSON: [what: string, recognises: (first: JsonObject) => boolean][] = [
  [
    GREAT_EXPECTATIONS,
    (first) => "run_results" in first || "validation_results" in first || ("results" in first && "success" in first),
  ],
  ["a Soda scan result", (first) => "scanStartTimestamp" in first || "definitionName" in first],
  [CONTRACT, (first) => first.kind === "DataContract"],
  ["DQX output", (first) => "_errors" in first || "_warnings" in first || "metric_name" in first],
  ["an export of Databricks' lineage system table", (first) => "source_table_full_name" in first],
  [
    "an export of Databricks' data quality monitoring table",
    (first) => "freshness" in first && "completeness" in first,
  ],
  ["a JSON Schema", (first) => "$schema" in first],
  ["an error answer from Databricks", (first) => "error_code" in first && "message" in first],
  ["a chunk of a Databricks statement's result without its column names", (first) => "data_array" in first],
];

const KNOWN_TEXT: [what: string, pattern: RegExp][] = [
  [CONTRACT, /^kind: *["']?DataContract/m],
  // It writes NaN, so some of its results are not JSON.
  [GREAT_EXPECTATIONS, /^[\s\S]{0,2000}"expectation_(type|config)"/],
  ["a file of Soda checks", /^checks for /m],
  ["a ZIP archive or an Excel workbook", /^PK\p{Cc}{2}/u],
  ["text that opens with a comment or a Markdown fence", /^\s*(```|\/[/*]|#)/],
  ["an HTML or XML page", /^\s*</],
];

const SUPPORTED =
  "Sluice imports run records, Lakeflow event logs (JSON or CSV), OpenLineage events, and dbt's manifest.json, " +
  "run_results.json and sources.json";

/** What a file that no importer takes is, where that can be told from its first object or else its text. */
export function identifyUnsupported(text: string, first?: unknown): string | undefined {
  const known = isObject(first)
    ? KNOWN_JSON.find(([, recognises]) => recognises(first))
    : KNOWN_TEXT.find(([, pattern]) => pattern.test(text));
  return known?.[0];
}

export function unsupported(what: string | undefined): SluiceError {
  return invalid(
    "",
    `${what ? `this is ${what}, which cannot be imported` : "the format is not recognised"}. ${SUPPORTED}`,
  );
}
