import type { Dialect } from "@/lib/engine/plan";

/** Two quotes in a row are two texts here, and `${` would begin a variable. */
function quoteText(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&").replaceAll("${", "$\\{")}'`;
}

export const DATABRICKS: Dialect = {
  quoteName: (name) => `\`${name.replaceAll("`", "``")}\``,
  quoteText,
  asText: (value) => `CAST(${value} AS string)`,
  matches: (text, pattern) => `${text} RLIKE ${quoteText(`\\A(?:${pattern})\\z`)}`,
  isNaN: (value) => `isnan(${value})`,
  asNumber: (text) => `TRY_CAST(${text} AS double)`,
};
