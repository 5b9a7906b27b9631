import { tzOffset } from "@date-fns/tz/tzOffset";
import { parse, stringify } from "lossless-json";
import { hexOfBase64, isoTime, type Respell, respell } from "@/lib/engine/warehouse/connectors/cells";
import { type Cell, WarehouseError } from "@/lib/engine/warehouse/warehouse";

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

/** Trino sends a bigint as a JSON number. The exact parser is several times slower, so it is kept for long ones. */
export function parseExactly(json: string): unknown {
  if (!/[[,:]-?\d{16,}[,\]}]/.test(json)) return JSON.parse(json);
  return parse(json, undefined, (number) => (/^-?\d{16,}$/.test(number) ? BigInt(number) : Number(number)));
}

function offsetText(minutes: number): string {
  const clock = new Date(Math.round(Math.abs(minutes) * MINUTE_MS)).toISOString().slice(11, 19);
  return `${minutes < 0 ? "-" : "+"}${clock.replace(/:00$/, "")}`;
}

function offsetIn(zone: string, local: string): string {
  if (zone === "UTC") return "+00:00";
  if (/^[+-]/.test(zone)) return zone;
  const clock = Date.parse(`${local}Z`);
  const nearby = new Set([clock - DAY_MS, clock + DAY_MS].map((time) => tzOffset(zone, new Date(time))));
  const [offset, other] = [...nearby].filter(
    (minutes) => tzOffset(zone, new Date(clock - minutes * MINUTE_MS)) === minutes,
  );
  if (offset !== undefined && other === undefined) return offsetText(offset);
  throw new WarehouseError(
    "statement",
    `Trino sent a time in an hour that ${zone} has twice, and not which of the two. Select it AT TIME ZONE 'UTC'.`,
  );
}

/** From `2027-01-02 03:04:05.000 Europe/Berlin`. */
function zonedTimestamp(text: string): string {
  const gap = text.lastIndexOf(" ");
  const local = isoTime(text.slice(0, gap));
  return local + offsetIn(text.slice(gap + 1), local);
}

function spellingOf(type: string): Respell | undefined {
  if (type === "varbinary") return hexOfBase64;
  if (/^timestamp.* with time zone$/.test(type)) return zonedTimestamp;
  return type.startsWith("time") ? isoTime : undefined;
}

/** Changes the rows in place. Arrays, maps and rows become JSON. */
export function cellsOf(rows: unknown[][], columns: { type: string }[]): Cell[][] {
  for (const row of rows) {
    for (let index = 0; index < row.length; index++) {
      const value = row[index];
      if (value !== null && typeof value !== "string")
        row[index] = typeof value === "object" ? stringify(value) : String(value);
    }
  }
  return respell(
    rows as Cell[][],
    columns.map(({ type }) => spellingOf(type)),
  );
}
