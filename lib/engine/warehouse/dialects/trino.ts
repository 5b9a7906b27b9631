import { quoteName, quoteText } from "@/lib/engine/sql";
import type { WarehouseDialect } from "./dialect";
import { wholePattern } from "./pattern";

const FLAVOUR = { end: "\\z", anyCase: "(?i)" };
const INSTANT = "timestamp(6) with time zone";

export const TRINO: WarehouseDialect = {
  quoteName,
  quoteText,
  types: { text: "varchar", double: "double", timestamp: INSTANT },
  wordy: /^uuid$/,
  zoned: /with time zone/,
  sumsOverflow: true,
  // One call, so that a FILTER can follow it. Only NaN differs from itself, whatever the type.
  maxWithNaN: (value) => `max_by((${value}), IF((${value}) IS NOT NULL, ROW((${value}) <> (${value}), (${value}))))`,
  // No cast takes every list, map and row, and only an aggregate hashes them.
  orderable: (value) => `(SELECT checksum(cell) FROM UNNEST(ARRAY[ROW(${value})]) AS cells(cell))`,
  quoted: /'[^']*'|"[^"]*"|--.*|\/\*[\s\S]*?\*\//g,
  asText: (value) => `CAST(${value} AS varchar)`,
  asNumber: (text) => `TRY_CAST(${text} AS double)`,
  asInstant: (text) => `CAST(${text} AS ${INSTANT})`,
  dayIn: (instant, zone) => `CAST(at_timezone(${instant}, ${quoteText(zone)}) AS date)`,
  midnightIn: (day, zone) => `with_timezone(CAST(${day} AS timestamp(6)), ${quoteText(zone)})`,
  matches: (text, pattern) => `regexp_like(${text}, ${quoteText(wholePattern(pattern, FLAVOUR))})`,
  replace: (text, pattern, replacement) => `regexp_replace(${text}, ${quoteText(pattern)}, ${quoteText(replacement)})`,
  isNaN: (value) => `is_nan(${value})`,
  isNotTrue: (condition) => `(NOT coalesce(${condition}, false))`,
  // A bare integer must fit 64 bits.
  number: (digits) => (/^[+-]?\d{19,}$/.test(digits) ? `DECIMAL '${digits}'` : digits),
  literal: (text, { family, storage }) =>
    family === "text" ? quoteText(text) : `CAST(${quoteText(text)} AS ${storage})`,
  epochMs: (time) => `date_diff('millisecond', TIMESTAMP '1970-01-01 00:00:00 UTC', CAST(${time} AS ${INSTANT}))`,
  checksum: (values) => `to_hex(checksum(ROW(${values.join(", ")})))`,
  fenced: (select) => `(${select})`,
  inlined: "",
};
