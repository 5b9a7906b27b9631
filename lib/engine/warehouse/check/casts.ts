// Stored values to declared types. PostgreSQL has no TRY_CAST and the others' round, so each cast stands behind a guard
// that admits only what fits exactly. What does not fit becomes NULL.
import { numberPattern, type Spelling, trimmed } from "@/lib/engine/duckdb/read/casts";
import type { WarehouseDialect } from "@/lib/engine/warehouse/dialects/dialect";
import type { WarehouseColumn } from "@/lib/engine/warehouse/warehouse";
import { type ColumnType, isNumeric, scaleOf } from "@/lib/model/contract/values";
import { SluiceError } from "@/lib/model/errors";

const INTEGERS: Record<string, { least: string; most: string }> = {
  integer: { least: "-2147483648", most: "2147483647" },
  bigint: { least: "-9223372036854775808", most: "9223372036854775807" },
};

const LEAP_YEAR = String.raw`(\d\d(0[48]|[2468][048]|[13579][26])|(0[48]|[2468][048]|[13579][26])00)`;
const DAY_OF_YEAR = String.raw`((0?[1-9]|1[0-2])-(0?[1-9]|1\d|2[0-8])|(0?[13-9]|1[0-2])-(29|30)|(0?[13578]|1[02])-31)`;
const DATE = String.raw`(([1-9]\d\d\d|0[1-9]\d\d|00[1-9]\d|000[1-9])-${DAY_OF_YEAR}|${LEAP_YEAR}-0?2-29)`;
const CLOCK = String.raw`([01]?\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,6})?`;
const OFFSET = String.raw`(Z|[+-](0\d|1[0-3])(:?[0-5]\d)?|[+-]14(:?00)?)`;

/** How many digits an exact type has before its point. */
function wholeDigitsOf(type: ColumnType): number {
  return INTEGERS[type]?.most.length ?? Number(/\d+/.exec(type)?.[0]) - (scaleOf(type) ?? 0);
}

/** `value` has no more places than the type, and no more digits than a decimal holds. */
function narrowed({ number }: WarehouseDialect, value: string, type: ColumnType): string {
  const limits = INTEGERS[type];
  if (!limits) return `CAST(${value} AS ${type})`;
  return `CASE WHEN CAST(${value} AS decimal(38,0)) BETWEEN ${number(limits.least)} AND ${number(limits.most)}
    THEN CAST(CAST(${value} AS decimal(38,0)) AS ${type}) END`;
}

/** Through text, which has the digits that the float was written with. */
function floatToExact(dialect: WarehouseDialect, value: string, storage: string, type: ColumnType): string {
  const exact = `CAST(${dialect.asText(value)} AS decimal(38,${scaleOf(type)}))`;
  return `CASE WHEN abs(${value}) < 1e${wholeDigitsOf(type)} THEN
    CASE WHEN CAST(${dialect.asText(exact)} AS ${storage}) = ${value} THEN ${narrowed(dialect, exact, type)} END END`;
}

function toNumber(dialect: WarehouseDialect, text: string, type: ColumnType, { decimal }: Spelling): string {
  const { matches, replace, quoteText, asNumber, types } = dialect;
  const scale = scaleOf(type);
  const signed = replace(replace(trimmed(text), String.raw`^\((.+)\)$`, "-$1"), "^(.+)-$", "-$1");
  const digits = `translate(${signed}, ${quoteText(`−${decimal === "," ? ",." : ".,"} \u00a0\u202f'’`)}, '-.')`;
  const isSpelt = matches(signed, numberPattern(decimal, scale));
  const point = (places: string): string => (decimal === "," || scale === 0 ? "" : String.raw`(\.\d${places})?`);
  if (scale === undefined) {
    const named = (value: string, ...names: string[]): string =>
      `WHEN lower(${trimmed(text)}) IN (${names.map(quoteText).join(", ")}) THEN CAST('${value}' AS ${types.double})`;
    return `CASE WHEN ${matches(text, String.raw`-?\d{1,20}${point("{1,20}")}`)} THEN CAST(${text} AS ${types.double})
      WHEN ${isSpelt} THEN nullif(nullif(${asNumber(digits)}, CAST('Infinity' AS ${types.double})), CAST('-Infinity' AS ${types.double}))
      ${named("NaN", "nan")} ${named("Infinity", "inf", "infinity")} ${named("-Infinity", "-inf", "-infinity")} END`;
  }
  const whole = wholeDigitsOf(type);
  const sure = INTEGERS[type] ? whole - 1 : whole;
  const usual = `-?${sure > 0 ? String.raw`\d{1,${sure}}` : "0"}${point(`{1,${scale}}`)}`;
  const isShort = matches(digits, String.raw`[+-]?0*\d{0,${whole}}(\.\d*)?`);
  // An exponent that passes the digits is a spreadsheet's rounding of a long number.
  const keepsDigits = `CAST(${replace(text, ".*[eE]", "")} AS integer) <= length(${replace(text, String.raw`^-?[0-9]\.?|[eE].*`, "")})`;
  return `CASE WHEN ${matches(text, usual)} THEN CAST(${text} AS ${type})
    WHEN ${isSpelt} THEN CASE WHEN ${isShort} AND ${matches(digits, String.raw`.*\d.*`)} THEN ${narrowed(dialect, digits, type)} END
    WHEN ${matches(text, String.raw`-?\d(\.\d{1,17})?[eE][+-]?\d\d?`)} THEN CASE WHEN ${keepsDigits}
      THEN ${floatToExact(dialect, `CAST(${text} AS ${types.double})`, types.double, type)} END END`;
}

/** The text with its date as year-month-day. */
function yearFirst({ replace }: WarehouseDialect, text: string, dateFormat: string | undefined): string {
  const dashed = (each: string): string => replace(each, "^([0-9]{4})/([0-9]+)/", "$1-$2-");
  if (!dateFormat) return dashed(trimmed(text));
  if (/%[^Ymd]/.test(dateFormat))
    throw new SluiceError("invalid", "On a warehouse, a dateFormat can have only DD, MM and YYYY.");
  const parts = [...dateFormat.matchAll(/%./g)].map(([part]) => part);
  const pattern = dateFormat.replace(/%.|\W/g, (part) =>
    part === "%Y" ? "([0-9]{4})" : part.length > 1 ? "([0-9][0-9]?)" : `\\${part}`,
  );
  const groups = ["%Y", "%m", "%d"].map((part) => `$${parts.indexOf(part) + 1}`);
  return dashed(replace(trimmed(text), `^${pattern}(?![0-9])`, groups.join("-")));
}

function toDate(dialect: WarehouseDialect, text: string, { dateFormat }: Spelling): string {
  const midnight = String.raw`[T ]0?0:00(:00(\.0+)?)?(Z|\+00(:?00)?)?$`;
  const forms = [
    !dateFormat?.startsWith("%Y") && text,
    dialect.replace(yearFirst(dialect, text, dateFormat), midnight, ""),
  ];
  return `CASE ${forms.flatMap((form) => (form ? `WHEN ${dialect.matches(form, DATE)} THEN CAST(${form} AS date)` : [])).join(" ")} END`;
}

/** Rewrites that bring a time to `2026-03-16 08:00:00+01`, in order. */
const TIDYING: [pattern: string, replacement: string][] = [
  ["^([0-9-]+)$", "$1 00:00"],
  ["^([0-9-]+)(?:T|,? +)", "$1 "],
  ["^([0-9-]+ [0-9]+:[0-9]+)(?![0-9:])", "$1:00"],
  [String.raw`(\.[0-9]{6})[0-9]+`, "$1"],
  [" ?(?:Z|UTC|GMT)$", "Z"],
  [" ([+-][0-9:]+)$", "$1"],
];

function toTimestamp(dialect: WarehouseDialect, text: string, { dateFormat, timezone }: Spelling): string {
  const { matches, replace, asInstant, quoteText } = dialect;
  const tidy = TIDYING.reduce(
    (each, [pattern, replacement]) => replace(each, pattern, replacement),
    `upper(${yearFirst(dialect, text, dateFormat)})`,
  );
  const read = (form: string): string => `
    WHEN ${matches(form, `${DATE} ${CLOCK}`)} THEN ${asInstant(`${form} || ${quoteText(` ${timezone}`)}`)}
    WHEN ${matches(form, `${DATE} ${CLOCK}${OFFSET}`)} THEN ${asInstant(form)}`;
  return `CASE ${dateFormat?.startsWith("%Y") ? "" : read(`replace(${text}, 'T', ' ')`)} ${read(tidy)} END`;
}

export function castText(dialect: WarehouseDialect, text: string, type: ColumnType, spelling: Spelling): string {
  if (type === "text") return text;
  if (type === "date") return toDate(dialect, text, spelling);
  if (type === "timestamp") return toTimestamp(dialect, text, spelling);
  if (type !== "boolean") return toNumber(dialect, text, type, spelling);
  const word = `lower(${trimmed(text)})`;
  return `CASE WHEN ${word} IN ('true', 't', 'yes', 'y', '1') THEN true WHEN ${word} IN ('false', 'f', 'no', 'n', '0') THEN false END`;
}

/** Whether every value that the column can hold is one of the type's as it stands. */
export function alwaysFits({ family, storage }: WarehouseColumn, type: ColumnType): boolean {
  if (type === "double") return family === "float";
  if (!isNumeric(type)) return family === type;
  if (family === "integer") return type === "bigint" || (type === "integer" && storage !== "bigint");
  const [, digits, places = "0"] = /\((\d+)(?:, ?(\d+))?\)/.exec(storage) ?? [];
  const isNarrower = Number(places) <= (scaleOf(type) ?? 0) && Number(digits) - Number(places) <= wholeDigitsOf(type);
  return family === "decimal" && !INTEGERS[type] && isNarrower;
}

/** The value as the type, or NULL where it does not fit. */
export function castStored(
  dialect: WarehouseDialect,
  value: string,
  { family, storage }: WarehouseColumn,
  type: ColumnType,
  spelling: Spelling,
): string {
  const scale = scaleOf(type);
  const isExact = family === "integer" || family === "decimal";
  if (isExact && type === "double") return `CAST(${value} AS ${dialect.types.double})`;
  if (family === "float" && scale !== undefined) return floatToExact(dialect, value, storage, type);
  if (family === "integer" && INTEGERS[type]) return narrowed(dialect, value, type);
  if (isExact && scale !== undefined) {
    const most = dialect.number("9".repeat(wholeDigitsOf(type)) || "0");
    const wide = family === "integer" ? `CAST(${value} AS decimal(38,0))` : value;
    return `CASE WHEN floor(abs(${wide})) <= ${most} AND round(${wide}, ${scale}) = ${wide} THEN ${narrowed(dialect, value, type)} END`;
  }
  // These name the zone, since a pipeline runs the accepted SELECT in a session of its own.
  if (family === "date" && type === "timestamp") return dialect.midnightIn(value, spelling.timezone);
  if (type === "date" && dialect.zoned.test(storage)) {
    const day = dialect.dayIn(value, spelling.timezone);
    return `CASE WHEN ${dialect.midnightIn(day, spelling.timezone)} = ${value} THEN ${day} END`;
  }
  if (family === "timestamp" && type === "date")
    return `CASE WHEN CAST(CAST(${value} AS date) AS ${storage}) = ${value} THEN CAST(${value} AS date) END`;
  return castText(dialect, dialect.asText(value), type, family === "text" ? spelling : { timezone: spelling.timezone });
}
