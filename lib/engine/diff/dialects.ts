// The little of a diff's SQL that differs between engines.
import { DUCKDB } from "@/lib/engine/duckdb/dialect";
import type { Dialect } from "@/lib/engine/plan";
import { quoteText } from "@/lib/engine/sql";
import { DATABRICKS } from "@/lib/engine/warehouse/dialects/databricks";
import type { WarehouseDialect } from "@/lib/engine/warehouse/dialects/dialect";
import { POSTGRESQL } from "@/lib/engine/warehouse/dialects/postgresql";
import { TRINO } from "@/lib/engine/warehouse/dialects/trino";
import type { WarehouseEngine } from "@/lib/model/connection";
import { trinoJson } from "./trino-json";

export interface DiffDialect
  extends Pick<Dialect, "quoteName" | "quoteText" | "asText">,
    Pick<WarehouseDialect, "replace"> {
  types: { double: string };
  /** The most that a decimal can have. */
  mostDigits: number;
  /** Text that is equal only to the same characters, whatever its column's collation. */
  bytewise(text: string): string;
  /** A whole number, of either sign. */
  hash(text: string): string;
  hex(binary: string): string;
  /** The JSON of an array, map, row or JSON value. */
  asJson(value: string, storage: string): string;
  /** Something equal for the same JSON, whatever its spacing and order of keys. */
  sortedJson(text: string): string;
  /** Where `sortedJson` rounds fractions to doubles: the digits of the numbers that are too long for one, or NULL. */
  longNumbers?(text: string): string;
  /** Whether `sortedJson` passes over text that is no JSON. */
  toleratesBadJson: boolean;
  /** Whether two values of a type that is no text or number can be compared and grouped as they are. */
  hasEquality(storage: string): boolean;
  /** A date, or a time with a zone, as the clocks of the session's zone show it. */
  asClockTime(value: string, storage: string): string;
  /** Where the engine's own name for a type with a zone does not say so. */
  respell?(storage: string): string;
}

/** Passes over texts, and makes 1.0 the 1 that it is in PostgreSQL. */
const POINT_ZERO = String.raw`("(?:[^"\\]|\\.)*")|\.0\b`;
/** A double keeps any 15 digits. */
const DOUBLE_DIGITS = 15;
const LONG_NUMBER = `'[0-9][0-9.]{${DOUBLE_DIGITS},}'`;

const STANDARD = {
  mostDigits: 38,
  toleratesBadJson: true,
  bytewise: (text: string): string => `(${text} COLLATE "C")`,
  hash: (text: string): string => `hash(${text})`,
  hex: (binary: string): string => `lower(hex(${binary}))`,
  asClockTime: (value: string): string => `CAST(${value} AS timestamp)`,
};

export const LOCAL: DiffDialect = {
  ...DUCKDB,
  ...STANDARD,
  types: { double: "DOUBLE" },
  replace: (text, pattern, replacement) =>
    `regexp_replace(${text}, ${quoteText(pattern)}, ${quoteText(replacement.replaceAll("$", "\\"))}, 'g')`,
  asJson(value, storage) {
    // to_json would round the fractions of a JSON value, and give a real more digits than other engines do.
    if (storage === "json") return `CAST(${value} AS VARCHAR)`;
    const lists = /^float((?:\[\d*\])+)$/.exec(storage)?.[1];
    return `CAST(to_json(${lists ? `CAST(CAST(${value} AS VARCHAR${lists}) AS DOUBLE${lists})` : value}) AS VARCHAR)`;
  },
  sortedJson(text) {
    // A variant keeps the last of two equal keys, as the other engines do, but rounds whole numbers past 64 bits.
    const distinct = `CASE WHEN NOT regexp_matches(${text}, '[0-9]{19}') THEN CAST(CAST(CAST(${text} AS JSON) AS VARIANT) AS JSON) END`;
    const respelt = `CASE WHEN contains(sorted, '.0') THEN ${LOCAL.replace("sorted", POINT_ZERO, "$1")} ELSE sorted END`;
    return `CASE WHEN json_valid(${text})
      THEN list_transform([json_normalize(coalesce(CAST(${distinct} AS VARCHAR), ${text}))], lambda sorted: ${respelt})[1] ELSE ${text} END`;
  },
  longNumbers: (text) => `nullif(array_to_string(list_sort([digits
    FOR digits IN [trim(replace(number, '.', ''), '0') FOR number IN regexp_extract_all(${text}, ${LONG_NUMBER})]
    IF strlen(digits) > ${DOUBLE_DIGITS}]), ' '), '')`,
  hasEquality: (storage) => !/json|variant|map|varchar/.test(storage),
};

export const DIFF_DIALECTS: Record<WarehouseEngine, DiffDialect> = {
  postgresql: {
    ...POSTGRESQL,
    ...STANDARD,
    mostDigits: Number.POSITIVE_INFINITY,
    hash: (text) => `hashtext(${text})`,
    hex: (binary) => `encode(${binary}, 'hex')`,
    asJson: (value, storage) => `CAST(${storage === "json" ? value : `to_jsonb(${value})`} AS text)`,
    sortedJson: (text) => `CAST(${text} AS jsonb)`,
    toleratesBadJson: false,
    hasEquality: (storage) => /^(uuid|jsonb|bytea)$/.test(storage),
  },
  trino: {
    ...TRINO,
    ...STANDARD,
    bytewise: (text) => text,
    hash: (text) => `crc32(to_utf8(${text}))`,
    hex: (binary) => `lower(to_hex(${binary}))`,
    asJson: (value, storage) => `json_format(${trinoJson(value, storage)})`,
    sortedJson: (text) =>
      `coalesce(${TRINO.replace(`json_format(try(json_parse(${text})))`, POINT_ZERO, "$1")}, ${text})`,
    longNumbers: (text) => `nullif(array_join(array_sort(filter(
      transform(regexp_extract_all(${text}, ${LONG_NUMBER}), number -> trim(replace(number, '.'), '0')),
      digits -> length(digits) > ${DOUBLE_DIGITS})), ' '), '')`,
    hasEquality: (storage) => /^(uuid|varbinary|array|map|row|interval|time)/.test(storage),
    asClockTime: (value, storage) =>
      `CAST(${storage === "date" ? value : `at_timezone(${value}, current_timezone())`} AS timestamp${/\(\d+\)/.exec(storage)?.[0] ?? "(3)"})`,
  },
  databricks: {
    ...DATABRICKS,
    ...STANDARD,
    // The cast to string has already dropped any collation.
    bytewise: (text) => text,
    asJson: (value) =>
      `to_json(${value}, map('ignoreNullFields', 'false', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSSXXX', 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS'))`,
    // A variant keeps its keys in order at every depth, and its decimals without trailing zeros.
    sortedJson: (text) => `coalesce(to_json(try_parse_json(${text})), ${text})`,
    hasEquality: (storage) => /^(binary|array|struct)/.test(storage) && !/map<|variant|collate/.test(storage),
    asClockTime: (value) => `CAST(${value} AS timestamp_ntz)`,
    respell: (storage) => (storage === "timestamp" ? "timestamp with time zone" : storage),
  },
};
