// Stored connections against the real engines.
import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { withWarehouse } from "@/lib/engine/warehouse/open";
import { call, get, ok } from "../support/api";
import { newSite } from "../support/engine";
import { allowedSite, contractOf, newRunner, request, runNow, scheduleOf } from "../support/schedule";
import { ADMIN_TOKEN, runSluice, startServer } from "../support/server";
import { withEmptyStore } from "../support/store";
import { connectionTo, OPTIONS } from "../support/warehouses";
import { eventually, newSlowTable } from "../support/workers";

withEmptyStore();

const tested = (url, secret?) => ok("POST", "connections/test", { url, secret });

test.each([
  [
    "postgresql",
    /^Reached PostgreSQL \d+\.\d+ at \S+ as sluice, without TLS\. It can read [\d,]+ tables? in postgres\.$/,
  ],
  ["trino", /^Reached Trino \d\S* at \S+ as \w+, .*It sees \d+ (catalog|schema)s?/],
  ["databricks", /^Reached Databricks warehouse \S+ at .* Its catalog is spark_catalog\.$/],
])("a test of %s says what it reached", async (engine, sentence) => {
  expect(await tested(connectionTo(engine).url)).toMatchObject({ sentence: expect.stringMatching(sentence), ok: true });
});

test("a test of Kafka says what it reached, or that the password is wrong", async () => {
  const url = process.env.SLUICE_TEST_KAFKA_SASL_URL;
  expect(await tested(url)).toMatchObject({ ok: true, sentence: "Reached a Kafka cluster of 1 broker." });
  expect(await tested(url, "wrong")).toMatchObject({ ok: false, sentence: expect.stringMatching(/password|sign/) });
});

test("a test names a wrong password, database, catalog or schema, and never quotes the secret", async () => {
  const [postgresql, trino] = [connectionTo("postgresql").url, connectionTo("trino").url];
  const outcomes = [
    await tested(postgresql, "a-wrong-password"),
    await tested(new URL("/absent", postgresql).href),
    await tested(new URL("/absent", trino).href),
    await tested(new URL("/tpch/absent", trino).href),
    await tested(connectionTo("databricks").url, "a-wrong-password"),
  ];
  expect(outcomes).toMatchObject(
    [/password/, /absent/, /absent/, /no schema absent in tpch/, /token|sign/].map((cause) => ({
      ok: false,
      sentence: expect.stringMatching(cause),
    })),
  );
  expect(JSON.stringify(outcomes)).not.toContain("a-wrong-password");
});

test("a scheduled table is checked through its connection, and stopping the task cancels its query", async () => {
  const table = await newSlowTable();
  await allowedSite().push(table.contract);
  expect(await runNow()).toMatchObject({
    outcome: "couldNotTell",
    sentence: expect.stringContaining('no connection named "shop"'),
  });
  await ok("POST", "connections", { name: "shop", url: table.url });
  expect((await scheduleOf()).table).toEqual({ connection: "shop", name: "stock", incremental: null });

  const { dispatcher, children } = newRunner();
  const stops = [
    (task) => ok("DELETE", `datasets/orders/tasks/${task.id}`),
    () => dispatcher.stop(),
    () => children.at(-1).kill("SIGKILL"),
  ];
  for (const stop of stops) {
    const task = await request();
    await dispatcher.tick();
    await eventually(table.readers).toBeGreaterThan(0);
    await stop(task);
    await dispatcher.settled();
    await eventually(table.readers).toBe(0);
  }
  await table.open();
  const [task] = (await scheduleOf()).tasks;
  await call("DELETE", `datasets/orders/tasks/${task.id}`);
  expect(await runNow()).toMatchObject({ outcome: "ok" });
  // The one that lacked its connection, and this one. A query that was stopped is no result.
  expect((await get("datasets/orders/runs")).items).toHaveLength(2);
});

// Unlike PostgreSQL, it does not notice that a client has gone.
test("cancelling a task cancels its query in Trino", async () => {
  const trino = connectionTo("trino");
  await ok("POST", "connections", trino);
  const marker = randomUUID();
  await allowedSite().push({
    source: { connection: "trino", table: "tpch.sf1000.orders" },
    target: undefined,
    columns: {},
    expectations: [{ name: "endless", condition: `comment <> '${marker}'` }],
  });
  const fates = () =>
    withWarehouse(trino, OPTIONS, ({ query }) =>
      query(`SELECT coalesce(error_code, state) FROM system.runtime.queries
        WHERE query LIKE '%${marker}%' AND query NOT LIKE '%system.runtime%'`),
    );
  const [task, { dispatcher }] = [await request(), newRunner()];
  await dispatcher.tick();
  await eventually(fates).toContainEqual(["RUNNING"]);
  await ok("DELETE", `datasets/orders/tasks/${task.id}`);
  await dispatcher.settled();
  await eventually(fates).toContainEqual(["USER_CANCELED"]);
});

test("`sluice check` beside the server uses a stored connection, and elsewhere needs the key", async () => {
  const table = await newSlowTable();
  await table.open();
  const check = ["check", newSite({ "orders.yml": contractOf(table.contract) }).path("orders.yml")];
  const server = await startServer();
  try {
    const missing = await server.sluice(check);
    expect(missing.stdout + missing.stderr).toMatch(/Settings > Connections, or set SLUICE_CONNECTION_SHOP/);
    await server.api.ok("POST", "connections", { name: "shop", url: table.url });
    expect(await server.sluice(check)).toMatchObject({ code: 0 });
    const env = { SLUICE_DATA_DIR: newSite().folder, SLUICE_URL: server.url, SLUICE_TOKEN: ADMIN_TOKEN };
    const elsewhere = await runSluice(check, { env });
    expect(elsewhere.code).toBe(2);
    expect(elsewhere.stdout + elsewhere.stderr).toMatch(/SLUICE_SECRET_KEY.*SLUICE_CONNECTION_SHOP/s);
  } finally {
    await server.stop("SIGKILL");
  }
});
