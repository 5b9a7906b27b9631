// How long after its event each message was read.
import { castText } from "@/lib/engine/duckdb/read/casts";
import { columnIn, OWN, ROW, type Table } from "@/lib/engine/duckdb/read/table";
import type { Session } from "@/lib/engine/duckdb/session";
import type { Stretch } from "@/lib/engine/kafka/stretch";
import { quoteName } from "@/lib/engine/sql";
import type { Contract } from "@/lib/model/contract/schema";
import { bucketOf, DELAY_GROWTH, type Delays } from "@/lib/model/streams/counts";
import { streamSettingsOf } from "@/lib/model/streams/plan";
import { type Lines, messagesOn } from "./lines";

/** The time of reading is looked up for this many groups of lines. */
const MARKS = 1000;
/** Three thousand years. */
const LAST_BUCKET = 820;

export interface Timing {
  delays: Delays;
  newest: number | null;
}

/** A number counts from 1970, in whichever of seconds, ms, µs and ns puts it between 1973 and 5138. */
function fromEpoch(number: string): string {
  return `CASE WHEN NOT ${number} BETWEEN 1e8 AND 1e20 THEN NULL WHEN ${number} < 1e11 THEN ${number} * 1e3
    WHEN ${number} < 1e14 THEN ${number} WHEN ${number} < 1e17 THEN ${number} / 1e3 ELSE ${number} / 1e6 END`;
}

/** In milliseconds since 1970. */
function timeIn(table: Table, name: string | undefined, { source, timezone }: Contract): string {
  const column = name === undefined ? undefined : columnIn(table, name);
  const value = quoteName(column?.name ?? "");
  const inMs = (time: string): string => `epoch_ms(CAST(${time} AS TIMESTAMPTZ))::DOUBLE`;
  if (!column || /boolean|other/.test(column.family)) return "NULL::DOUBLE";
  if (/date|timestamp/.test(column.family)) return inMs(value);
  if (column.family !== "text") return fromEpoch(`${value}::DOUBLE`);
  const spelt = castText(value, "timestamp", { timezone, dateFormat: source?.dateFormat });
  return `CASE WHEN ${value} LIKE '____-%' THEN ${inMs(spelt)} ELSE coalesce(${fromEpoch(`TRY_CAST(${value} AS DOUBLE)`)}, ${inMs(spelt)}) END`;
}

function byKafkaTime(stretches: Stretch[]): Delays {
  const counts = new Array<number>(LAST_BUCKET + 1).fill(0);
  for (const { times, readAt } of stretches) {
    let [last, bucket] = [-1, 0];
    for (const time of times) {
      if (time < 0) continue;
      if (time !== last) [last, bucket] = [time, bucketOf(readAt - time)];
      counts[bucket] = (counts[bucket] as number) + 1;
    }
  }
  return counts.flatMap((messages, bucket): Delays => (messages > 0 ? [[bucket, messages]] : []));
}

export async function timeMessages(
  session: Session,
  contract: Contract,
  { table, lines, stretches }: { table: Table; lines: Lines; stretches: Stretch[] },
): Promise<Timing> {
  const { eventTime } = streamSettingsOf(contract);
  if (eventTime === undefined) return { delays: byKafkaTime(stretches), newest: null };
  const { column = eventTime, within = 0 } = contract.freshness ?? {};
  const step = Math.ceil(lines.count / MARKS);
  const marked = Array.from({ length: Math.ceil(lines.count / step) }, (_, mark) => mark * step);
  const readAts = messagesOn(lines, marked).map(({ stretch }) => stretch.readAt);
  const delay = `('[${readAts}]'::DOUBLE[])[${ROW} // ${step} + 1] - ${OWN}event`;
  // One time far ahead would keep a dead topic fresh.
  const rows = await session.rows<{ bucket: number | null; messages: number; newest: number | null }>(`
    SELECT CASE WHEN ${OWN}event IS NOT NULL THEN least(${LAST_BUCKET}, ceil(ln(greatest(1, ${delay})) / ${Math.log(DELAY_GROWTH)}))::INTEGER END AS bucket,
      count(*) AS messages, max(CASE WHEN fresh <= ${Date.now() + within} THEN fresh END) AS newest
    FROM (SELECT ${ROW}, ${timeIn(table, eventTime, contract)} AS ${OWN}event,
      ${column === eventTime ? `${OWN}event` : timeIn(table, column, contract)} AS fresh FROM ${table.relation})
    GROUP BY bucket ORDER BY bucket`);
  const newest = Math.max(...rows.map((row) => row.newest ?? -Infinity));
  return {
    delays: rows.flatMap(({ bucket, messages }): Delays => (bucket === null ? [] : [[bucket, messages]])),
    newest: contract.freshness && Number.isFinite(newest) ? newest : null,
  };
}
