// Runs the very lines of the Integrations page, with the real tools, against a real server.
// @module-tag long
import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { INTEGRATIONS } from "@/lib/model/integrations/all";
import { pythonWith } from "@/scripts/python";
import { example } from "../support/manual";
import { readFixture, readRecentFixture } from "../support/samples";
import { cleanEnvironment, ROOT, removeFolder, startServer, temporaryFolder } from "../support/server";

const TOOLS = [
  "great_expectations==1.25.0",
  "soda-duckdb==4.28.0",
  "dbt-core==1.11.7",
  "dbt-duckdb==1.10.0",
  "openlineage-python==1.56.0",
];
/** It cannot share an environment with Soda 4, and needs the distutils that Python 3.12 dropped. */
const SODA_3 = ["soda-core-duckdb==3.5.6", "setuptools==80.9.0"];
const NO_TELEMETRY = { GX_ANALYTICS_ENABLED: "false", SODA_CORE_TELEMETRY_ENABLED: "false", DO_NOT_TRACK: "1" };

const home = temporaryFolder();
let server;
let tools;
let soda3;

beforeAll(async () => {
  [tools, soda3] = [TOOLS, SODA_3].map((packages) => dirname(pythonWith(packages)));
  server = await startServer();
});
afterAll(async () => {
  await server?.stop();
  removeFolder(home);
});

/** A folder and an environment of its own. */
async function project(environment, files = {}, bin = tools) {
  const cwd = join(home, environment);
  const { token } = await server.api.ok("POST", "tokens", { name: environment, role: "ingest", environment });
  const write = (more) => {
    for (const [name, text] of Object.entries<string>(more)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text, { mode: 0o755 });
    }
  };
  write({ ".soda/config.yml": "send_anonymous_usage_stats: false\n", ...files });
  const env = {
    ...cleanEnvironment(),
    ...NO_TELEMETRY,
    HOME: cwd,
    PATH: `${bin}:${process.env.PATH}`,
    SLUICE_TOKEN: token,
  };
  const execute = (program, args, more = {}) =>
    new Promise<{ code; output }>((resolve) => {
      execFile(program, args, { cwd, env: { ...env, ...more } }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, output: stdout + stderr }),
      );
    });
  /** Runs a recipe, as strictly as a scheduler would, and expects this exit code. */
  async function run(id, code, { before = "", after = "", token = env.SLUICE_TOKEN } = {}) {
    const recipe = INTEGRATIONS.flatMap(({ recipes }) => recipes).find((each) => each.id === id);
    const script = [before, recipe.lines(server.url), after].join("\n");
    const [program, flags] = recipe.language === "sh" ? ["sh", "-euc"] : ["python", "-c"];
    const ended = await execute(program, [flags, script], { SLUICE_TOKEN: token });
    expect(ended.code, ended.output).toBe(code);
    return ended.output;
  }
  async function read(name) {
    const { health, checks } = await server.api.get(`datasets/${name}?environment=${environment}`);
    return { health, ...Object.fromEntries(checks.map((check) => [check.name, check.status])) };
  }
  const makeShop = () =>
    execute("python", [
      "-c",
      "import duckdb, sys; duckdb.connect('shop.duckdb').execute(sys.argv[1])",
      readFixture("soda/shop.sql"),
    ]);
  return { write, execute, run, read, makeShop };
}

test("dbt: a failing build is sent and keeps its exit code, and an earlier command's file is left alone", async () => {
  const { execute, run, read } = await project("dbt", {
    "target/sources.json": "earlier",
    "dbt_project.yml": "{ name: shop, profile: shop }",
    "profiles.yml": "shop: { target: dev, outputs: { dev: { type: duckdb, path: shop.duckdb } } }",
    "models/orders.sql": "select 1 as id union all select 1",
    "models/broken.sql": "select no_such_column",
    "models/schema.yml": "models: [{ name: orders, columns: [{ name: id, data_tests: [unique, not_null] }] }]",
  });
  expect(await run("dbt", 1)).not.toContain("sources.json");
  expect((await execute("cat", ["target/sources.json"])).output).toBe("earlier");
  expect(await read("shop.main.orders")).toEqual({
    health: "unhealthy",
    build: "pass",
    unique_orders_id: "fail",
    not_null_orders_id: "pass",
  });
  expect(await read("shop.main.broken")).toEqual({ health: "unhealthy", build: "fail" });
});

test("dbt: the manual's script builds a model behind the gate, and ends by its result", async () => {
  const { execute, read } = await project("gated", {
    "dbt_project.yml": "{ name: shop, profile: shop }",
    "profiles.yml": "shop: { target: dev, outputs: { dev: { type: duckdb, path: shop.duckdb } } }",
    "models/daily_revenue.sql": "select 1 as day union all select 1",
    "models/schema.yml": "models: [{ name: daily_revenue, columns: [{ name: day, data_tests: [unique] }] }]",
  });
  const script = example("sh", "dbt parse").replaceAll("sluice ", `'${ROOT}dist/sluice.js' `);
  const { code, output } = await execute("sh", ["-c", script], { SLUICE_URL: server.url });
  expect(code, output).toBe(1);
  expect(await read("shop.main.daily_revenue")).toMatchObject({ build: "pass", unique_daily_revenue_day: "fail" });
});

test("Great Expectations: results are sent, and so is a checkpoint that raises", async () => {
  const { run, read } = await project("gx", { "orders.csv": "id\n1\n1\n" });
  const before = (file) => `
import great_expectations as gx, great_expectations.expectations as E
context = gx.get_context(mode="ephemeral")
data = context.data_sources.add_pandas("shop").add_csv_asset("orders", "${file}").add_batch_definition_whole_dataframe("all")
suite = context.suites.add(gx.ExpectationSuite("daily", [
    E.ExpectColumnValuesToBeUnique(column="id", severity="warning"), E.ExpectColumnValuesToNotBeNull(column="id")]))
definition = context.validation_definitions.add(gx.ValidationDefinition(name="orders", data=data, suite=suite))
checkpoint = context.checkpoints.add(gx.Checkpoint(name="nightly", validation_definitions=[definition]))`;
  await run("gx", 0, { before: before("orders.csv") });
  expect(await read("orders")).toEqual({
    health: "healthy",
    "column_values_to_be_unique (id) [daily]": "warn",
    "column_values_to_not_be_null (id) [daily]": "pass",
  });
  expect(await run("gx", 1, { before: before("gone.csv") })).toContain("FileNotFoundError");
  expect(await read("orders")).toMatchObject({ health: "unknown", "suite daily": "error" });
});

test("Soda 3: a failing scan is sent, and so is one that cannot connect", async () => {
  const source = (path) => ({ "configuration.yml": `data_source shop: { type: duckdb, path: ${path} }` });
  const { run, read, write, makeShop } = await project(
    "soda3",
    { ...source("shop.duckdb"), "checks.yml": readFixture("soda/checks.yml") },
    soda3,
  );
  await makeShop();
  await run("soda-3", 2);
  expect(await read("orders")).toMatchObject({
    health: "unhealthy",
    "Known currency": "fail",
    "row_count > 0": "pass",
  });
  expect((await read("customers")).health).toBe("healthy");
  write(source("gone/shop.duckdb"));
  await run("soda-3", 3);
  expect(await read("customers")).toMatchObject({ health: "unknown", "scan nightly": "error" });
});

test("Soda 4: a failing contract is sent, and so is one that cannot connect", async () => {
  const source = (path) => ({ "data_source.yml": `{ type: duckdb, name: shop, connection: { database: ${path} } }` });
  const { run, read, write, makeShop } = await project("soda4", {
    ...source("shop.duckdb"),
    "contract.yml": readFixture("soda/contract.yml"),
  });
  await makeShop();
  await run("soda-4", 1);
  expect(await read("main.orders")).toMatchObject({
    health: "unhealthy",
    "invalid (currency)": "fail",
    "missing.strict (email)": "warn",
  });
  write(source("gone/shop.duckdb"));
  await run("soda-4", 3);
  expect((await read("main.orders"))["contract verification"]).toBe("error");
});

const EMIT_FAILURE = `
from datetime import datetime, timezone
from openlineage.client import OpenLineageClient
from openlineage.client.event_v2 import Job, OutputDataset, Run, RunEvent, RunState
from uuid import uuid4
OpenLineageClient().emit(RunEvent(eventType=RunState.FAIL, eventTime=datetime.now(timezone.utc).isoformat(),
    run=Run(str(uuid4())), job=Job("shop", "load"), outputs=[OutputDataset("postgres://db:5432", "public.orders")]))`;

test.each([
  ["openlineage", "python emit.py"],
  ["airflow", 'OPENLINEAGE__TRANSPORT="$AIRFLOW__OPENLINEAGE__TRANSPORT" python emit.py'],
])("%s: the client reports a failed job", async (id, after) => {
  const { run, read } = await project(id, { "emit.py": EMIT_FAILURE });
  await run(id, 0, { after });
  expect(await read("public.orders")).toEqual({ health: "unhealthy", build: "fail" });
});

test("any script: its outcome is sent, and its exit code stays even when Sluice refuses", async () => {
  const { run, read, write } = await project("script", { "load.sh": "exit 7" });
  await run("script", 7);
  expect(await read("sales.orders")).toEqual({ health: "unhealthy", build: "fail" });
  write({ "load.sh": "exit 0" });
  expect(await run("script", 0, { token: "wrong" })).toContain("401");
});

test("a quarantine table is sent after a job that failed", async () => {
  const rows = `order_id,failure_reasons,quarantined_at\n1,has_email,${new Date().toISOString()}\n`;
  const { run } = await project("quarantine", { "load.sh": "exit 5", "quarantine.csv": rows });
  await run("quarantine", 5);
  const { items } = await server.api.get("quarantine?dataset=sales.orders&environment=quarantine");
  expect(items).toMatchObject([{ reasons: ["has_email"] }]);
});

/** Answers a query with the file that it names. */
const SPARK_STAND_IN = `
import os
class Spark:
    def sql(self, query):
        self.file = next(name for name in os.listdir("tables") if name in query)
        return self
    def selectExpr(self, expression): return self
    def collect(self): return [[line] for line in open("tables/" + self.file).read().splitlines()]
spark = Spark()`;

const DQX_RUN = { run_id: "1", run_time: new Date().toISOString() };
const dqxMetric = ([metric_name, metric_value]) =>
  JSON.stringify({ ...DQX_RUN, output_location: "sales.silver.orders", metric_name, metric_value });

test.each([
  ["lakeflow", { event_log: readRecentFixture("lakeflow/events.ndjson") }],
  [
    "dqx",
    {
      dqx_metrics: Object.entries({ input_row_count: "10", error_row_count: "1" }).map(dqxMetric).join("\n"),
      orders_quarantine: JSON.stringify({ order_id: 1, _errors: [{ name: "has_email", ...DQX_RUN }], _warnings: null }),
    },
  ],
  [
    "system-tables",
    Object.fromEntries(
      ["table_lineage", "column_lineage", "table_results"].map((name) => [
        name,
        readRecentFixture(`databricks/${name.replace("_", "-")}.ndjson`),
      ]),
    ),
  ],
])("%s: a notebook sends the rows of each query", async (id, tables) => {
  const files = Object.fromEntries(Object.entries(tables).map(([name, rows]) => [`tables/${name}`, rows]));
  const output = await (await project(id, files)).run(id, 0, { before: SPARK_STAND_IN });
  const accounts = output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line.replace("Sluice: ", "")));
  expect(
    accounts.map(({ lines }) => lines?.some(({ added }) => added > 0)),
    output,
  ).toEqual(Object.keys(tables).map(() => true));
});
