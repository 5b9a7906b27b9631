// Made-up exports of Databricks' tables. Each generator gives a file's text, for about that many records.
import { hash } from "node:crypto";
import { DAY, HOUR, isoTime, MINUTE } from "@/lib/model/time";
import { datasetName } from "../workload";

const FLOWS = 20;

export function uuidOf(seed: string): string {
  return hash("md5", seed).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

export function* jsonLines(records: Iterable<object>): Iterable<string> {
  for (const record of records) yield `${JSON.stringify(record)}\n`;
}

function logEvent(update: string, index: number, at: number, type: string, detail: object, flow?: string): object {
  const pipeline = update.split("/")[0] ?? "";
  return {
    id: uuidOf(`${update} ${index}`),
    origin: {
      cloud: "AWS",
      pipeline_id: uuidOf(pipeline),
      pipeline_name: pipeline,
      update_id: uuidOf(update),
      flow_name: flow,
    },
    timestamp: isoTime(at),
    message: `${flow ?? "The update"} reported ${type}.`,
    level: "INFO",
    event_type: type,
    details: JSON.stringify({ [type]: detail }),
  };
}

function progress(flow: string, status: string, index: number): object {
  const [rows, dropped] = [1000 + (index % 97), index % 3];
  const expectations = ["has_id", "known_currency"].map((name, rule) => {
    const failed = rule === 0 ? dropped : 0;
    return { name, dataset: flow, passed_records: rows - failed, failed_records: failed };
  });
  return {
    status,
    metrics: { num_output_rows: rows - dropped },
    data_quality: { dropped_records: dropped, expectations },
  };
}

function* updateStart(update: string, at: number, firstTable: number, continuous: boolean): Iterable<object> {
  yield logEvent(update, -1, at, "create_update", { config: { continuous } });
  for (let flow = 0; flow < FLOWS; flow++) {
    const name = datasetName(firstTable + flow);
    const definition = { output_dataset: name, input_datasets: flow > 0 ? [datasetName(firstTable + flow - 1)] : [] };
    yield logEvent(update, -2 - flow, at + 1 + flow, "flow_definition", definition, name);
  }
}

export function* continuousUpdate(
  events: number,
  start = Date.now() - 28 * DAY,
  end = Date.now() - HOUR,
): Iterable<object> {
  yield* updateStart("stream/1", start - MINUTE, 0, true);
  yield* microBatches(events - FLOWS - 1, start, end);
}

export function* microBatches(events: number, start: number, end: number): Iterable<object> {
  for (let index = 0; index < events; index++) {
    const [flow, at] = [datasetName(index % FLOWS), Math.floor(start + ((end - start) * index) / events)];
    yield logEvent(
      "stream/1",
      at * FLOWS + (index % FLOWS),
      at,
      "flow_progress",
      progress(flow, "RUNNING", index),
      flow,
    );
  }
}

/** Ten hourly pipelines, newest update first, as the REST API gives them. */
export function* triggeredUpdates(events: number): Iterable<object> {
  const statuses = ["QUEUED", "STARTING", "RUNNING", "COMPLETED"];
  const now = Date.now();
  for (let number = 0; number < events / (2 + FLOWS * (1 + statuses.length)); number++) {
    const [pipeline, at] = [number % 10, now - (2 + Math.floor(number / 10)) * HOUR];
    const update = `pipeline_${pipeline}/${number}`;
    yield* updateStart(update, at, pipeline * FLOWS, false);
    for (let index = 0; index < FLOWS * statuses.length; index++) {
      const [flow, status = ""] = [
        datasetName(pipeline * FLOWS + (index % FLOWS)),
        statuses[Math.floor(index / FLOWS)],
      ];
      const detail = status === "COMPLETED" ? progress(flow, status, number) : { status };
      yield logEvent(update, index, at + MINUTE + index * 1000, "flow_progress", detail, flow);
    }
    yield logEvent(update, 1000, at + 10 * MINUTE, "update_progress", { state: "COMPLETED" });
  }
}

/** A table is accessed 200 times, by 3 jobs and a dashboard. With `columns`, each access has 10 rows. */
export function* lineageRows(rows: number, columns = false): Iterable<object> {
  const [tables, now] = [Math.max(5, Math.floor(rows / 200)), Date.now()];
  for (let index = 0; index < rows; index++) {
    const [table, turn] = [index % tables, Math.floor(index / tables)];
    const isRead = turn % 4 === 3;
    const column = columns ? `column_${Math.floor(turn / 4) % 10}` : undefined;
    yield {
      workspace_id: "1234567890123456",
      entity_type: isRead ? "DASHBOARD_V3" : "JOB",
      entity_id: uuidOf(`entity ${Math.floor(table / 10)}`),
      source_table_full_name: datasetName(table),
      source_type: "TABLE",
      source_column_name: column,
      target_table_full_name: isRead ? null : datasetName(table + 1 + (turn % 4) * 7),
      target_type: isRead ? null : "TABLE",
      target_column_name: isRead ? undefined : column,
      created_by: "someone@example.com",
      event_time: isoTime(now - HOUR - turn * HOUR),
      record_id: uuidOf(`record ${index}`),
    };
  }
}

/** Each table is scanned daily for 50 days. */
export function* monitoringRows(rows: number): Iterable<object> {
  const [tables, now] = [Math.ceil(rows / 50), Date.now()];
  for (let index = 0; index < rows; index++) {
    const [catalog_name, schema_name, table_name] = datasetName(index % tables).split(".");
    const at = now - HOUR - Math.floor(index / tables) * DAY;
    const status = index % 101 === 100 ? "Unhealthy" : "Healthy";
    const commits = { status, last_value: isoTime(at - 4 * HOUR), predicted_value: isoTime(at + 21 * HOUR) };
    const count = {
      status: "Healthy",
      last_value: 9900 + (index % 89),
      min_predicted_value: 9000,
      max_predicted_value: 11_000,
    };
    yield {
      ...{ event_time: isoTime(at), catalog_name, schema_name, table_name, status },
      freshness: { status, commit_freshness: commits },
      completeness: { status: "Healthy", daily_row_count: count },
    };
  }
}
