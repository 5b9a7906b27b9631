import type { Dialect } from "@/lib/engine/plan";
import { quoteName, quoteText } from "@/lib/engine/sql";

export const TRINO: Dialect = {
  quoteName,
  quoteText,
  asText: (value) => `CAST(${value} AS varchar)`,
  matches: (text, pattern) => `regexp_like(${text}, ${quoteText(`\\A(?:${pattern})\\z`)})`,
  isNaN: (value) => `is_nan(${value})`,
  asNumber: (text) => `TRY_CAST(${text} AS double)`,
};
