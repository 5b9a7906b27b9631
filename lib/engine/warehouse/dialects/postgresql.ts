import type { Dialect } from "@/lib/engine/plan";
import { quoteName, quoteText } from "@/lib/engine/sql";

/** The session has standard_conforming_strings on. */
export const POSTGRESQL: Dialect = {
  quoteName,
  quoteText,
  asText: (value) => `CAST(${value} AS text)`,
  matches: (text, pattern) => `${text} ~ ${quoteText(`^(?:${pattern})$`)}`,
  isNaN: (value) => `${value} = 'NaN'`,
  asNumber: (text) => `CAST(${text} AS double precision)`,
};
