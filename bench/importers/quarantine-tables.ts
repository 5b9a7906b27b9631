// A year of a pipeline's bad rows.
import type { ImportCase } from "./cases";
import { jsonLines } from "./lakehouse";

const DAYS = 365;
const START = Date.UTC(2025, 0, 1, 2);
const DATASET = "main.sales.orders";
const RULES = ["has_email", "known_currency", "amount_in_range"];

function timeOf(day: number): string {
  return new Date(START + day * 86_400_000).toISOString();
}

function* orders(count: number): Iterable<{ order: object; day: number; reasons: string[] }> {
  for (let id = 0; id < count; id++) {
    const order = {
      order_id: id,
      customer: `customer ${(id * 7919) % 50_000}`,
      amount: (id % 9973) / 4,
      currency: "eur",
    };
    yield { order, day: Math.floor((id * DAYS) / count), reasons: RULES.slice(id % RULES.length) };
  }
}

function* plainRows(count: number): Iterable<object> {
  for (const { order, day, reasons } of orders(count))
    yield { ...order, failure_reasons: reasons, quarantined_at: timeOf(day) };
}

function* plainCsv(count: number): Iterable<string> {
  yield "order_id,customer,amount,currency,failure_reasons,quarantined_at\n";
  for (const { order, day, reasons } of orders(count))
    yield `${Object.values(order)},"[${reasons.join(", ")}]",${timeOf(day)}\n`;
}

function* loads(): Iterable<object> {
  for (let day = 0; day < DAYS; day++)
    yield { dataset: DATASET, id: day, at: timeOf(day), mode: "load", written: 1_000_000 };
}

function* dqxRows(count: number): Iterable<object> {
  for (const { order, day, reasons } of orders(count))
    yield {
      ...order,
      _errors: reasons.map((name) => ({ name, message: "Bad", run_id: `run-${day}`, run_time: timeOf(day) })),
    };
}

function* dqxMetrics(count: number): Iterable<object> {
  const checks = JSON.stringify(RULES.map((check_name) => ({ check_name, error_count: 1000, warning_count: 0 })));
  const metrics = Object.entries({
    input_row_count: "1000000",
    error_row_count: "3000",
    valid_row_count: "997000",
    check_metrics: checks,
  });
  for (let run = 0; run < count / metrics.length; run++) {
    const about = {
      run_id: `run-${run}`,
      run_time: timeOf(run % DAYS),
      output_location: run < DAYS ? DATASET : `main.sales.t${Math.floor(run / DAYS)}`,
    };
    for (const [metric_name, metric_value] of metrics) yield { ...about, metric_name, metric_value };
  }
}

const flags = ["--dataset", DATASET, "--id", "order_id"];
const before = (): Iterable<string> => jsonLines(loads());

export const TABLE_CASES: ImportCase[] = [
  { name: "quarantine table", records: 1_000_000, write: (count) => jsonLines(plainRows(count)), before, flags },
  { name: "quarantine table, CSV", records: 1_000_000, write: plainCsv, before, flags },
  {
    name: "DQX quarantine",
    records: 300_000,
    write: (count) => jsonLines(dqxRows(count)),
    before: () => jsonLines(dqxMetrics(4 * DAYS)),
  },
  { name: "DQX summary metrics", records: 100_000, write: (count) => jsonLines(dqxMetrics(count)) },
];
