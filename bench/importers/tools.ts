// Large files of Great Expectations and Soda, shaped as those tools write them. `records` counts checks.
import { HOUR, isoTime } from "@/lib/model/time";
import type { ImportCase } from "./cases";

const CHECKS = 20;
const TABLES = 200;

/** One JSON line for each run of 20 checks, hourly on 200 tables. */
function* runs(records: number, write: (table: string, at: string, columns: string[]) => object): Iterable<string> {
  const columns = Array.from({ length: CHECKS }, (_, index) => `column_${index}`);
  const count = Math.ceil(records / CHECKS);
  const start = Date.now() - Math.ceil(count / TABLES) * HOUR;
  for (let run = 0; run < count; run++) {
    yield `${JSON.stringify(write(`table_${run % TABLES}`, isoTime(start + Math.floor(run / TABLES) * HOUR), columns))}\n`;
  }
}

function greatExpectationsResults(records: number): Iterable<string> {
  return runs(records, (table, at, columns) => ({
    success: false,
    suite_name: `${table}_suite`,
    results: columns.map((column, failed) => ({
      success: failed < 19,
      expectation_config: {
        type: "expect_column_values_to_be_between",
        kwargs: { batch_id: `shop-${table}`, column, min_value: 0, mostly: 0.982 },
        severity: "critical",
      },
      result: {
        element_count: 1000,
        unexpected_count: failed,
        missing_count: 0,
        partial_unexpected_list: Array(failed).fill(-1),
      },
      exception_info: { raised_exception: false, exception_traceback: null, exception_message: null },
    })),
    meta: {
      run_id: { run_name: null, run_time: at },
      active_batch_definition: { datasource_name: "shop", data_asset_name: table, batch_identifiers: {} },
    },
  }));
}

function sodaScans(records: number): Iterable<string> {
  return runs(records, (table, at, columns) => ({
    definitionName: table,
    defaultDataSource: "shop",
    scanStartTimestamp: at,
    hasErrors: false,
    metrics: [{ identity: `metric-${table}-shop-${table}-row_count`, metricName: "row_count", value: 1000 }],
    checks: columns.map((column, failed) => ({
      name: `missing_count(${column}) < 19`,
      definition: `checks for ${table}:\n  missing_count(${column}) < 19`,
      location: { filePath: "checks.yml", line: failed + 2, col: 5 },
      dataSource: "shop",
      table,
      column,
      outcome: failed < 19 ? "pass" : "fail",
      diagnostics: { blocks: [], value: failed, fail: { greaterThanOrEqual: 19 } },
    })),
  }));
}

export const TOOL_CASES: ImportCase[] = [
  { name: "Great Expectations", records: 200_000, write: greatExpectationsResults },
  { name: "Soda", records: 200_000, write: sodaScans },
];
