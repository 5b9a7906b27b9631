// A Lakeflow pipeline that filters its bad rows into a table of their own.
import { finishJoins } from "@/lib/services/quarantine/tables/finish";
import { get, importText, ok } from "./api";
import { dataset } from "./quarantine";

const MIDNIGHT = Math.floor(Date.now() / 86_400_000) * 86_400_000;

/** A time of day, so many days ago. */
export const daysAgo = (days, clock = "02:00:00") =>
  `${new Date(MIDNIGHT - days * 86_400_000).toISOString().slice(0, 10)}T${clock}Z`;

export const lines = (records) => records.map((record) => JSON.stringify(record)).join("\n");

/** The events of an update that starts at `start`, writes its table 3 minutes later and ends after 5. */
export function update(start, written, quality = undefined) {
  const event = (minutes, type, details, flow_name = undefined) => ({
    id: `${start} ${minutes}`,
    timestamp: new Date(Date.parse(start) + minutes * 60_000).toISOString(),
    event_type: type,
    origin: { pipeline_id: "p", pipeline_name: "shop", update_id: start, flow_name },
    details: { [type]: details },
  });
  return [
    event(
      3,
      "flow_progress",
      { status: "RUNNING", metrics: { num_output_rows: written }, data_quality: quality },
      dataset,
    ),
    event(4, "flow_progress", { status: "COMPLETED" }, dataset),
    event(5, "update_progress", { state: "COMPLETED" }),
  ];
}

export const importLog = (...events) => importText("log.jsonl", lines(events.flat())).finally(finishJoins);

export const badRows = (count, at, first = 0) =>
  Array.from({ length: count }, (_, index) => ({
    id: first + index,
    email: "none",
    failure_reasons: ["has_email"],
    quarantined_at: at,
  }));

export const importPath = (hints = {}) => `imports?${new URLSearchParams({ dataset, ...hints })}`;

export const importTable = (rows, hints = {}) =>
  ok("POST", importPath(hints), Array.isArray(rows) ? lines(rows) : rows).finally(finishJoins);

/** Each load's `[received, dropped, quarantined]`, oldest first, and null for one that is in no drop rate. */
export async function loads() {
  const { items } = await get(`datasets/${dataset}/runs?limit=500`);
  return items
    .filter(({ mode, written }) => mode === "load" || written !== null)
    .map(({ rows }) => rows && [rows.received, rows.dropped, rows.quarantined])
    .reverse();
}
