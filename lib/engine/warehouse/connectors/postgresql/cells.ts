import { floatText, type Respell } from "@/lib/engine/warehouse/connectors/cells";

/** PostgreSQL writes a whole hour's offset as `+02`. */
function withOffsetMinutes(text: string): string {
  const sign = text[text.length - 3];
  return sign === "+" || sign === "-" ? `${text}:00` : text;
}

/** ISO 8601 has a year 0, which is 1 BC. */
function isoYear(text: string): string {
  if (!text.endsWith(" BC")) return text;
  const year = Number.parseInt(text, 10) - 1;
  return `${year > 0 ? "-" : ""}${String(year).padStart(4, "0")}${text.slice(text.indexOf("-"), -3)}`;
}

function timestamp(text: string): string {
  return isoYear(text).replace(" ", "T");
}

function float(text: string): string {
  return text.includes("e") || text === "-0" ? floatText(text) : text;
}

/** By the type's OID. */
export const SPELLINGS: Record<number, Respell | undefined> = {
  16: (text) => (text === "t" ? "true" : "false"),
  700: float,
  701: float,
  1082: isoYear,
  1114: timestamp,
  1184: (text) => withOffsetMinutes(timestamp(text)),
  1266: withOffsetMinutes,
};
