import { SluiceError } from "@/lib/model/errors";
import type { ImportHints } from "@/lib/model/import-hints";
import { invalid, isObject, type JsonObject } from "./documents";

const CONTRACT = "an Open Data Contract Standard (ODCS) contract, which `sluice check` runs";
const SAVE_SODA = "The Integrations page shows how to save its results";

const KNOWN_JSON: [what: string, recognises: (first: JsonObject) => boolean][] = [
  [
    "a suite of Great Expectations without its results. Import what validating it gives",
    (first) => Array.isArray(first.expectations),
  ],
  [CONTRACT, (first) => first.kind === "DataContract"],
  ["a JSON Schema", (first) => "$schema" in first],
  ["an error answer from Databricks", (first) => "error_code" in first && "message" in first],
  ["a chunk of a Databricks statement's result without its column names", (first) => "data_array" in first],
];

const KNOWN_TEXT: [what: string, pattern: RegExp][] = [
  [CONTRACT, /^kind: *["']?DataContract/m],
  [`a file of Soda checks. ${SAVE_SODA}`, /^checks for /m],
  [`a Soda contract. ${SAVE_SODA}`, /^dataset: *["']?[^\s/]+\/\S/m],
  [`what Soda prints. ${SAVE_SODA}`, /^\[[\d:]{8}\] Soda Core |^.{0,5}Contract results for /m],
  ["a ZIP archive or an Excel workbook", /^PK\p{Cc}{2}/u],
  ["text that opens with a comment or a Markdown fence", /^\s*(```|\/[/*]|#)/],
  ["an HTML or XML page", /^\s*</],
];

const UNRECOGNISED =
  "the format is not recognised. Sluice imports run records, OpenLineage events, and the results of dbt, " +
  "Great Expectations, Soda, DQX and Databricks";

/** Why no importer takes a file, from its first object or else its text. */
export function unsupported(text: string, first: unknown, { reasons }: ImportHints): SluiceError {
  const [what] =
    (isObject(first)
      ? KNOWN_JSON.find(([, recognises]) => recognises(first))
      : KNOWN_TEXT.find(([, pattern]) => pattern.test(text))) ?? [];
  if (what) return invalid("", `this cannot be imported: it is ${what}`);
  if (reasons) return invalid("", `it has no column ${JSON.stringify(reasons)}, which --reasons names`);
  const isTable = isObject(first) || (first === undefined && /[,;\t|]/.test(text.slice(0, 4096)));
  if (!isTable) return invalid("", UNRECOGNISED);
  const advice = "If it is a quarantine table, give --reasons and --dataset.";
  return new SluiceError("invalid", `${UNRECOGNISED}. ${advice}`, ["reasons", "dataset"]);
}
