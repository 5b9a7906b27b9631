import type { WarehouseDialect } from "./dialect";
import { wholePattern } from "./pattern";

const FLAVOUR = { end: "\\z", anyCase: "(?iu)" };

/** Two quotes in a row are two texts here, and `${` would begin a variable. */
function quoteText(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&").replaceAll("${", "$\\{")}'`;
}

export const DATABRICKS: WarehouseDialect = {
  quoteName: (name) => `\`${name.replaceAll("`", "``")}\``,
  quoteText,
  types: { text: "string", double: "double", timestamp: "timestamp" },
  zoned: /^timestamp(_ltz)?$/,
  sumsOverflow: true,
  orderable: (value) => `CAST(${value} AS string)`,
  quoted: /\b[rR](?:'[^']*'|"[^"]*")|'(?:[^'\\]|\\[\s\S])*'|"(?:[^"\\]|\\[\s\S])*"|`[^`]*`|--.*|\/\*[\s\S]*?\*\//g,
  asText: (value) => `CAST(${value} AS string)`,
  asNumber: (text) => `TRY_CAST(${text} AS double)`,
  asInstant: (text) => `CAST(${text} AS timestamp)`,
  dayIn: (instant, zone) =>
    `CAST(convert_timezone(current_timezone(), ${quoteText(zone)}, CAST(${instant} AS timestamp_ntz)) AS date)`,
  midnightIn: (day, zone) => `CAST(CAST(${day} AS string) || ${quoteText(` 00:00:00 ${zone}`)} AS timestamp)`,
  matches: (text, pattern) => `${text} RLIKE ${quoteText(wholePattern(pattern, FLAVOUR))}`,
  replace: (text, pattern, replacement) => `regexp_replace(${text}, ${quoteText(pattern)}, ${quoteText(replacement)})`,
  isNaN: (value) => `isnan(${value})`,
  isNotTrue: (condition) => `(${condition} IS NOT TRUE)`,
  number: (digits) => digits,
  literal: (text, { family, storage }) =>
    family === "text" ? quoteText(text) : `CAST(${quoteText(text)} AS ${storage})`,
  epochMs: (time) => `unix_millis(CAST(${time} AS timestamp))`,
  // As text, since a map has no hash, and a hash passes over NULLs.
  checksum: (values) => `sum(CAST(xxhash64(CAST(struct(${values.join(", ")}) AS string)) AS decimal(38,0)))`,
  fenced: (select) => `(${select})`,
  inlined: "",
};
