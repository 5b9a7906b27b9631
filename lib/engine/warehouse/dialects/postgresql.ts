import { quoteName, quoteText } from "@/lib/engine/sql";
import type { WarehouseDialect } from "./dialect";
import { wholePattern } from "./pattern";

const FLAVOUR = { end: "\\Z", anyCase: "(?i)", lacksProperties: "PostgreSQL" };
const NUMBER = `'^[+-]?([0-9]{1,255}[.]?[0-9]{0,255}|[.][0-9]{1,255})([eE][+-]?[0-9]{1,3})?$'`;

/** In quotes it is a constant from the start. A bare 0 is first a cast, and rules out a parallel scan. */
function fenced(select: string): string {
  return `(${select} OFFSET '0')`;
}

/** As a name, an offset would be read by POSIX's rule, with its sign turned. */
export function quoteZone(zone: string): string {
  return `${/^[+-]/.test(zone) ? "INTERVAL " : ""}${quoteText(zone)}`;
}

/** The session has standard_conforming_strings on. */
export const POSTGRESQL: WarehouseDialect = {
  quoteName,
  quoteText,
  types: { text: "text", double: "double precision", timestamp: "timestamptz" },
  // An enum goes by its own name, so this matches all that is not built in.
  wordy:
    /^(?!(time|interval|jsonb?|xml|bytea|bit|money|inet|cidr|macaddr8?|point|geo\w+|vector|hstore|\w*range)\b|.*\]$)/,
  zoned: /timestamptz|with time zone/,
  orderable: (value) => `CAST(${value} AS text)`,
  quoted: /\b[eE]'(?:[^'\\]|\\[\s\S]|'')*'|'[^']*'|"[^"]*"|(?<![\w$])(\$\w*\$)[\s\S]*?\1|--.*|\/\*[\s\S]*?\*\//g,
  asText: (value) => `CAST(${value} AS text)`,
  // There is no TRY_CAST, and a number past a double's range throws.
  asNumber: (text) => `CASE WHEN ${text} ~ ${NUMBER} THEN
    CASE WHEN abs(CAST(${text} AS numeric)) BETWEEN 5e-324 AND 1.7976931348623157e308 THEN CAST(${text} AS double precision)
      WHEN abs(CAST(${text} AS numeric)) < 1 THEN 0 END END`,
  asInstant: (text) => `CAST(${text} AS timestamptz)`,
  dayIn: (instant, zone) => `CAST(timezone(${quoteZone(zone)}, ${instant}) AS date)`,
  midnightIn: (day, zone) => `timezone(${quoteZone(zone)}, CAST(${day} AS timestamp))`,
  matches: (text, pattern) => `${text} ~ ${quoteText(wholePattern(pattern, FLAVOUR))}`,
  replace: (text, pattern, replacement) =>
    `regexp_replace(${text}, ${quoteText(pattern)}, ${quoteText(replacement.replaceAll("$", "\\"))}, 'g')`,
  isNaN: (value) => `${value} = 'NaN'`,
  decimalsHoldNaN: true,
  isLonger: (text, characters) => `(octet_length(${text}) > ${characters} AND length(${text}) > ${characters})`,
  isNotTrue: (condition) => `(${condition} IS NOT TRUE)`,
  number: (digits) => digits,
  // By code points, as the other engines put text in order.
  literal: (text, { family, storage }) =>
    family === "text" ? `${quoteText(text)} COLLATE "C"` : `CAST(${quoteText(text)} AS ${storage})`,
  epochMs: (time) => `floor(extract(epoch FROM CAST(${time} AS timestamptz)) * 1000)`,
  checksum: (values) => `sum(hashtextextended(CAST(ROW(${values.join(", ")}) AS text), 0))`,
  fenced,
  inlined: "NOT MATERIALIZED",
  // Sixty-four neighbours share a group and have a bit each, so the groups fit in memory. Behind the fence the planner
  // cannot take them for as many as the rows, which would keep it from using several cores.
  countRepeatedIntegers: (keyed) => `
    SELECT sum(n - CASE WHEN seen = -1 THEN 64 ELSE length(replace(CAST(CAST(seen AS bit(64)) AS text), '0', '')) END) FROM (
      SELECT count(*) AS n, bit_or(place) AS seen
      FROM ${fenced(`SELECT k0 >> 6 AS bucket, CAST(1 AS bigint) << CAST(k0 & 63 AS integer) AS place FROM ${keyed}`)} placed
      GROUP BY bucket) buckets`,
  makeRoom: `SELECT set_config('work_mem', '64MB', true) WHERE pg_size_bytes(current_setting('work_mem')) < pg_size_bytes('64MB')`,
  // An index says nothing of the rows in a table that inherits from its own.
  selectUniqueIndexes: (table) => `SELECT i.indexrelid, a.attname FROM pg_catalog.pg_index i
    JOIN pg_catalog.pg_class c ON c.oid = i.indrelid JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = ANY (i.indkey)
    WHERE c.oid = to_regclass(${quoteText(table)}) AND i.indisunique AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL
      AND (c.relkind = 'p' OR NOT c.relhassubclass)`,
};
