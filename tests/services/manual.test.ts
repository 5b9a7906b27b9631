// Types the manual's shell examples, as they stand, at a real server and real engines.
import { execFile } from "node:child_process";
import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { freePort } from "@/scripts/service";
import { newSite, sql } from "../support/engine";
import { KAFKA_URL, newTopic, until } from "../support/kafka";
import { EXAMPLES, example } from "../support/manual";
import { readRecentFixture } from "../support/samples";
import { ADMIN_TOKEN, cleanEnvironment, ROOT, removeFolder, startServer, temporaryFolder } from "../support/server";
import { connectionTo, scratchSchema } from "../support/warehouses";

/** Words of the examples that are not typed here, with what runs them or why nothing can. */
const ELSEWHERE = {
  "npm start": "It would run the tests themselves.",
  "npm pack": "installed.test.ts",
  "npm run -s sluice -- check": "contract.spec.ts",
  SLUICE_DATABASE_URL: "postgresql.test.ts",
  "docker compose": "It needs a Docker engine.",
  "sluice worker --server": "workers.test.ts",
  "git apply": "promotions.test.ts",
  "dbt parse": "integrations.test.ts",
  "npm run test:fuzz": "It would run the tests themselves.",
  "score.mjs": "It needs a benchmark that is no part of the project.",
};
/** Pages whose every example another test follows. */
const FOLLOWED = { "docs/integrations.md": "integrations.test.ts", "examples/orders/README.md": "contract.spec.ts" };

const home = temporaryFolder();
const typedHere = [];
let server;

beforeAll(async () => {
  symlinkSync(join(ROOT, "dist/sluice.js"), join(home, "sluice"));
  const env = {
    SLUICE_CONNECTION_SHOP: connectionTo("postgresql").url,
    SLUICE_CONNECTION_LAKE: connectionTo("databricks").url,
  };
  server = await startServer({ args: ["--allow-folder", home], env });
});
afterAll(async () => {
  await server?.stop();
  removeFolder(home);
});

/** A test of one example. `type` runs it in a folder of its own, with `instead` for the addresses that it makes up. */
function typing(words, check) {
  typedHere.push(words);
  test(words, async () => {
    const site = newSite();
    function shell(script, more = {}) {
      const env = {
        ...cleanEnvironment(),
        ...{ PATH: `${home}:${process.env.PATH}`, SLUICE_DATA_DIR: site.path("home") },
        ...{ SLUICE_URL: server.url, SLUICE_TOKEN: ADMIN_TOKEN, SLUICE_ADMIN_TOKEN: ADMIN_TOKEN, ...more },
      };
      return new Promise<{ code; stdout; stderr }>((resolve) => {
        const child = execFile("bash", ["-ec", script], { cwd: site.folder, env }, (error, stdout, stderr) =>
          resolve({ code: error?.code ?? 0, stdout, stderr }),
        );
        onTestFinished(() => void child.kill());
      });
    }
    async function type({ instead = {}, env = {}, code = 0 } = {}) {
      const script = Object.entries(instead).reduce(
        (text, [from, to]) => text.replaceAll(from, to),
        example("sh", words),
      );
      const ended = await shell(script, env);
      expect(ended.code, ended.stdout + ended.stderr).toBe(code);
      return ended.stdout;
    }
    await check({ site, type, shell });
  });
}

const ORDERS = "sales.silver.orders";
const CSV = example("csv", "order_id");
const PROJECT = {
  "orders.yml": example("yaml", "maxDropRate"),
  "landing/orders-2026-03-16.csv": CSV,
  "control/totals.csv": "day,expected_rows\n2026-03-16,5\n",
};
const DBT = Object.fromEntries(
  ["manifest", "run_results", "sources"].map((name) => [
    `target/${name}.json`,
    readRecentFixture(`dbt/target/${name}.json`),
  ]),
);
const namesIn = async (path) => (await server.api.get(path)).items.map(({ name }) => name);

async function newSchema(engine, options?) {
  const scratch = scratchSchema(engine, options);
  await scratch.open();
  onTestFinished(scratch.drop);
  return scratch;
}

typing("--environment staging", async ({ site, type }) => {
  site.write({ ...DBT, "event-log.json": readRecentFixture("lakeflow/rest-page-1.json") });
  expect(await type()).toContain("event-log.json");
  expect(await namesIn("datasets?environment=staging")).toContain("dw.marts.invoices");
});

typing("sluice backup nightly", async ({ type }) => {
  expect(await type()).toMatch(/^Wrote nightly\.sluice: (\S+ rows?).*^Restored \1/ms);
});

typing("path/to/dbt/target", async ({ site, type }) => {
  site.write(DBT);
  const instead = { "npm run": `npm --prefix '${ROOT}' run`, "path/to/dbt/": "" };
  expect(await type({ instead })).toContain("run_results.json");
});

typing("dbt source freshness", async ({ site, type }) => {
  site.write(DBT);
  // The files are those that dbt wrote.
  await type({ instead: { "dbt ": ": " } });
  expect(await namesIn("datasets")).toContain("dw.marts.invoices");
});

typing("resent.csv", async ({ site, type }) => {
  site.write({ ...PROJECT, "resent.csv": CSV });
  expect(await type()).toMatch(/Published 4 of 5 rows.*resent\.csv/s);
});

typing("sluice init", async ({ site, type, shell }) => {
  site.write({ "landing/orders-2026-01-02.csv": CSV });
  await type();
  expect(await shell("sluice check orders.yml --dry-run")).toMatchObject({ code: 0 });
});

typing("--suggest", async ({ site, type }) => {
  site.write({ ...PROJECT, "orders.csv": CSV });
  expect(await type({ instead: { country: "currency" } })).toMatch(/order_id.*Published 4 of 5/s);
});

typing("shop.odcs.yaml", async ({ site, type }) => {
  site.write({
    "orders.csv": CSV,
    "shop.odcs.yaml": `{ apiVersion: v3.1.0, kind: DataContract, id: shop, version: 1.0.0, status: active,
      servers: [{ server: local, type: local, format: csv, path: orders.csv }],
      schema: [{ name: orders, properties: [{ name: order_id, logicalType: integer, primaryKey: true }] }] }`,
  });
  expect((await type()).match(/5 rows/g)).toHaveLength(2);
});

typing("--reasons failure_reasons", async ({ site, type }) => {
  const rows = "SELECT 1 AS order_id, ['has_email'] AS failure_reasons, now() - INTERVAL 1 HOUR AS quarantined_at";
  await sql(`COPY (${rows}) TO '${site.path("quarantine.parquet")}'`);
  await type();
  const { items } = await server.api.get("quarantine?dataset=main.silver.orders");
  expect(items).toMatchObject([{ reasons: ["has_email"] }]);
});

typing("registers the file", async ({ site, type, shell }) => {
  const folder = join(home, "data");
  site.write({ ...PROJECT, "orders.yml": example("yaml", "cron:").replace(ORDERS, "sales.nightly") });
  cpSync(site.folder, folder, { recursive: true });
  await type({ instead: { "sluice serve": ": the server runs", "/srv/data": folder, [ORDERS]: "sales.nightly" } });
  expect(existsSync(join(folder, "silver/orders"))).toBe(true);
  const fromAfar = example("sh", "SLUICE_TOKEN=... sluice run")
    .replace("https://sluice.example.com", server.url)
    .replace("...", ADMIN_TOKEN);
  expect(await shell(fromAfar.replace(ORDERS, "sales.nightly"))).toMatchObject({ code: 0 });
});
typedHere.push("SLUICE_TOKEN=... sluice run");

typing("batches/$ID/pull", async ({ site, type, shell }) => {
  site.write(PROJECT);
  await shell("sluice check orders.yml");
  await server.api.ok("POST", "quarantine/repair", { dataset: ORDERS, filter: {}, set: { email: "a@example.com" } });
  await server.api.ok("POST", "quarantine/release", { dataset: ORDERS, filter: {} });
  const waiting = async () => (await server.api.get(`quarantine/waiting?dataset=${ORDERS}`)).items;
  await type({ env: { ID: (await until(async () => (await waiting())[0])).id } });
  expect(JSON.parse(readFileSync(site.path("rows.jsonl"), "utf8")).values.email).toBe("a@example.com");
  expect(await waiting()).toEqual([]);
});

typing("jq -r .state", async ({ type }) => {
  await type({ code: 1 });
  const run = { dataset: "shop.main.daily_revenue", id: "1", at: new Date().toISOString() };
  await server.api.sendRuns({ ...run, checks: [{ name: "build", status: "pass" }] });
  await type();
});

typing("payments-0412", async ({ type }) => {
  expect(await type()).toMatch(/"health":"unhealthy".*"state":"closed"/s);
});

typing("/api/v1/tokens", async ({ type }) => {
  const made = await type({ instead: { "http://127.0.0.1:3000": server.url } });
  expect(JSON.parse(made)).toMatchObject({ token: expect.any(String) });
});

typing("/api/v1/channels", async ({ type }) => {
  await server.api.ok("POST", "alerts/mail-server", {
    host: "127.0.0.1",
    port: await freePort(),
    from: "sluice@example.com",
  });
  expect(JSON.parse(await type())).toMatchObject({ type: "email" });
});

typing("/api/v1/silences", async ({ type }) => {
  expect(JSON.parse(await type())).toMatchObject({ reason: "Backfill of March" });
});

typing("/pulls", async ({ type }) => {
  expect(JSON.parse(await type())).toMatchObject({ kind: "tableLineage" });
});

typing("/api/v1/schemas", async ({ type }) => {
  const { schema, create } = await newSchema("postgresql");
  for (const name of ["refunds", "tmp_refunds"]) await create(name, { id: "integer" }, [[1]]);
  await type({ instead: { sales: schema } });
  const found = await until(async () => (await namesIn("datasets?q=refunds")).join());
  expect(found).toMatch(/^[^,]*\.refunds$/);
});

typing("sluice diff", async ({ site, type }) => {
  const [warehouse, lake] = await Promise.all([newSchema("postgresql"), newSchema("trino")]);
  const types = { order_id: "bigint", line: "integer", amount: "decimal(12,2)" };
  const rows = [[1, 1, "9.90"]];
  await Promise.all([
    warehouse.create("orders", types, rows),
    warehouse.create("orders_v2", types, rows),
    lake.create("orders", types, rows),
    site.save({ types, rows }, "duckdb", "shop"),
  ]);
  site.write({ ...PROJECT, "export.csv": "order_id,line,amount,_loaded_at\n1,1,9.91,today\n" });
  await type({
    instead: { "iceberg.silver": lake.schema, ":silver": `:${warehouse.schema}`, "duckdb:orders": "duckdb:items" },
    env: { SLUICE_CONNECTION_WAREHOUSE: warehouse.connection.url, SLUICE_CONNECTION_LAKE: lake.connection.url },
  });
  expect(readFileSync(site.path("review.md"), "utf8")).toContain("orders");
});

typing("trino://", async ({ site, type }) => {
  site.write({ "orders.yml": example("yaml", "tpch.tiny") });
  expect(await type({ instead: { "trino://sluice@localhost:8080": connectionTo("trino").url } })).toContain("15,000");
});

typing("psql -c", async ({ site, type }) => {
  const { schema, create, run, connection } = await newSchema("postgresql");
  const table = await create("staged", { id: "integer" }, [[1], [1], [null], [2]]);
  await create("orders", { id: "integer" });
  const source = { connection: "shop", table };
  site.write({
    "orders.yml": JSON.stringify({ dataset: "staged", source, mode: "load", key: "id", maxDropRate: "100%" }),
  });
  await type({
    instead: { silver: schema, psql: `psql '${connection.url}'` },
    env: { SLUICE_CONNECTION_SHOP: connection.url },
  });
  expect(await run(`SELECT string_agg(id::text, ',' ORDER BY id) FROM ${schema}.orders`)).toEqual([["1,2"]]);
});

typing("kafka://", async ({ site, type }) => {
  const topic = await newTopic();
  await topic.send([{ order_id: 1, order_ts: new Date().toISOString(), amount: 5 }]);
  site.write({ "orders.yml": example("yaml", "topic: orders").replace("topic: orders", `topic: ${topic.name}`) });
  await type({ instead: { "kafka://localhost:9092": KAFKA_URL, "orders.yml": "orders.yml --drain" } });
  expect(await namesIn("datasets?q=events")).toEqual(["sales.events.orders"]);
});

test("the run record in the manual is taken", async () => {
  const record = example("json", "load-0412").replace(ORDERS, "sales.reported");
  await server.api.ok("POST", "runs", `{ "runs": [${record}] }`);
  expect((await server.api.get("datasets/sales.reported/runs")).items).toMatchObject([{ rows: { accepted: 969 } }]);
});

test("no shell example is left out", () => {
  const known = [...typedHere, ...Object.keys(ELSEWHERE)];
  const shell = EXAMPLES.filter(({ path, language }) => language === "sh" && !(path in FOLLOWED));
  expect(shell.filter(({ code }) => !known.some((words) => code.includes(words)))).toEqual([]);
});
