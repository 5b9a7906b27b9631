// Made-up dbt artifacts, OpenLineage events and run records.
import { stringify } from "csv-stringify/sync";
import { DAY, dayOf, HOUR, isoTime, MINUTE } from "@/lib/model/time";
import { datasetName, runOf } from "../workload";
import { uuidOf } from "./lakehouse";

const TESTS = ["not_null", "unique", "accepted_values", "relationships"];
/** A model and its tests. */
const NODES_PER_MODEL = 1 + TESTS.length;
const INVOCATION = uuidOf("invocation");

export function* csvOf(records: Iterable<object>): Iterable<string> {
  let header = true;
  for (const record of records) {
    yield stringify([record], { header });
    header = false;
  }
}

function dbtMetadata(kind: string): object {
  return {
    dbt_schema_version: `https://schemas.getdbt.com/dbt/${kind}.json`,
    generated_at: isoTime(Date.now() - HOUR),
    invocation_id: INVOCATION,
    project_name: "shop",
  };
}

function* dbtNodes(nodes: number): Iterable<[id: string, node: object]> {
  for (let index = 0; index < nodes / NODES_PER_MODEL; index++) {
    const [database, schema, name] = datasetName(index).split(".");
    const id = `model.shop.${name}`;
    const columns = Array.from({ length: 20 }, (_, column) => `column_${column}`);
    const sql = `select\n${columns.map((column) => `    coalesce(a.${column}, b.${column}) as ${column}`).join(",\n")}\nfrom a join b using (id)`;
    const described = columns.map((column) => [
      column,
      { name: column, description: `What ${column} holds. `.repeat(6), meta: {}, tags: [] },
    ]);
    const parents = index === 0 ? [] : [index >> 1, index - 1].map((parent) => `model.shop.table_${parent}`);
    const shared = { database, schema, package_name: "shop", raw_code: sql, compiled_code: sql };
    const config = { enabled: true, materialized: "table", meta: { owner: `team-${index % 40}` } };
    yield [
      id,
      {
        ...shared,
        name,
        config,
        description: `The table ${name}.`,
        columns: Object.fromEntries(described),
        depends_on: { nodes: parents },
      },
    ];
    for (const test of TESTS) {
      const traits = {
        name: `${test}_${name}_id`,
        column_name: "id",
        test_metadata: { name: test },
        config: { severity: "ERROR" },
      };
      yield [`test.shop.${traits.name}`, { ...shared, ...traits, attached_node: id, depends_on: { nodes: [id] } }];
    }
  }
}

export function* dbtManifest(nodes: number): Iterable<string> {
  yield `{"metadata":${JSON.stringify(dbtMetadata("manifest/v12"))},"nodes":{`;
  let comma = "";
  for (const [id, node] of dbtNodes(nodes)) {
    yield `${comma}"${id}":${JSON.stringify(node)}`;
    comma = ",";
  }
  yield '},"sources":{}}';
}

export function* dbtResults(nodes: number): Iterable<string> {
  const timing = [{ name: "execute", completed_at: isoTime(Date.now() - HOUR - MINUTE) }];
  const results = Array.from(dbtNodes(nodes), ([unique_id], index) => {
    if (unique_id.startsWith("model.")) return { unique_id, status: "success", timing };
    const failures = index % 499 === 0 ? 3 : 0;
    return { unique_id, status: failures > 0 ? "fail" : "pass", failures, timing };
  });
  yield JSON.stringify({ metadata: dbtMetadata("run-results/v6"), args: { which: "build" }, results });
}

/** 500 hourly jobs. A run has a START, two RUNNING events and a COMPLETE, and reads two tables. */
export function* lineageEvents(events: number): Iterable<object> {
  const [jobs, types] = [Math.min(500, Math.ceil(events / 4)), ["START", "RUNNING", "RUNNING", "COMPLETE"]];
  const start = Date.now() - Math.ceil(events / types.length / jobs + 1) * HOUR;
  const table = (index: number): object => ({ namespace: "postgres://db:5432", name: datasetName(index) });
  for (let index = 0; index < events; index++) {
    const [run, step] = [Math.floor(index / types.length), index % types.length];
    const job = run % jobs;
    yield {
      eventType: types[step],
      eventTime: isoTime(start + Math.floor(run / jobs) * HOUR + job * 1000 + step * MINUTE),
      producer: "https://example.com/scheduler",
      schemaURL: "https://openlineage.io/spec/2-0-2/OpenLineage.json",
      run: { runId: uuidOf(`run ${run}`) },
      job: { namespace: "scheduler", name: `job_${job}` },
      inputs: [table(job >> 1), table(job)],
      outputs: [{ ...table(job + 1), outputFacets: { outputStatistics: { rowCount: step * 1000 + (run % 89) } } }],
    };
  }
}

/** 100 nights of runs with ten checks each. */
export function* runRecords(runs: number): Iterable<object> {
  const [datasets, lastNight] = [Math.ceil(runs / 100), dayOf(Date.now() - DAY)];
  for (let index = 0; index < runs; index++)
    yield runOf(index % datasets, lastNight - Math.floor(index / datasets), false);
}
