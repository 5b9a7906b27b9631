import { randomUUID } from "node:crypto";
import pg from "pg";
import { afterEach, beforeEach, expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "@/lib/model/time";
import { notifyOfIncidents } from "@/lib/services/incidents/notify";
import { runMonitors } from "@/lib/services/monitors/run";
import { readRevision } from "@/lib/services/revision";
import { call, get, ok, sendRuns } from "../support/api";
import { incidents, queuedMessages } from "../support/incidents";
import { countRuns, downstreamOf, later, monitor, pathOf, runJob, withRunningClock } from "../support/schemas";
import { withEmptyStore } from "../support/store";
import { connectionTo } from "../support/warehouses";

withEmptyStore();
withRunningClock();

let admin, owner, name, connection;

async function connect(database?) {
  const url = new URL(connectionTo("postgresql").url);
  if (database) url.pathname = database;
  const client = new pg.Client(url.href);
  await client.connect();
  return client;
}

/** Each statement's statistics are handed in before the next one runs. */
async function run(...statements) {
  for (const statement of statements) {
    await owner.query(statement);
    await owner.query("SELECT pg_stat_force_next_flush()");
  }
  await owner.query("SELECT 1");
}

const table = (table, rows) =>
  `CREATE TABLE ${table} WITH (autovacuum_enabled = false) AS SELECT id, 'a'::text AS note FROM generate_series(1, ${rows}) id`;

beforeEach(async () => {
  name = `shop_${randomUUID().slice(0, 8)}`;
  admin = await connect();
  await admin.query(`CREATE DATABASE ${name}`);
  await admin.query(`CREATE ROLE ${name} LOGIN PASSWORD 'reader'`);
  owner = await connect(name);
  await run(`ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO ${name}`);
  const { host } = new URL(connectionTo("postgresql").url);
  connection = { name: "shop", url: `postgresql://${name}:reader@${host}/${name}` };
});

afterEach(async () => {
  await owner.end();
  await admin.query(`DROP DATABASE ${name} WITH (FORCE)`);
  await admin.query(`DROP ROLE ${name}`);
  await admin.end();
});

const counts = (tables) =>
  Object.fromEntries(
    Object.values(tables).map(({ name, health, rows, method }) => [name, `${health} ${rows} ${method}`]),
  );

async function settleAlerts() {
  await notifyOfIncidents();
  await later(15_000);
  await notifyOfIncidents();
  return queuedMessages();
}

test("one call gives every table a health, a true count and its lineage", async () => {
  await run(
    ...["orders", "analysed", "outdated", '"Orders"', '"it\'s; ""odd"""', "secret", "fenced"].map((each) =>
      table(each, 100),
    ),
    "CREATE TABLE empty (id int); CREATE TABLE orders__dbt_tmp (id int); COMMENT ON TABLE orders IS 'All orders'",
    "ANALYZE analysed, outdated, fenced",
    "DELETE FROM outdated WHERE id > 60",
    `REVOKE SELECT ON secret FROM ${name}; ALTER TABLE fenced ENABLE ROW LEVEL SECURITY`,
    `CREATE TABLE events (id int) PARTITION BY RANGE (id);
     CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (10);
     CREATE TABLE events_2 PARTITION OF events FOR VALUES FROM (10) TO (99);
     INSERT INTO events SELECT generate_series(1, 30)`,
    "CREATE VIEW costly AS SELECT id FROM orders WHERE 1 / (id - id) = 1",
    "CREATE MATERIALIZED VIEW totals AS SELECT count(*) FROM events_1",
    "CREATE MATERIALIZED VIEW unfilled AS SELECT * FROM costly WITH NO DATA",
  );
  await sendRuns({
    dataset: `"${name}"."public"."orders"`,
    id: "1",
    at: new Date().toISOString(),
    checks: [{ name: "build", status: "pass" }],
  });
  const schema = await monitor(connection, " PUBLIC ");
  const tables = await schema.tables();
  expect(counts(tables)).toEqual({
    orders: "healthy 100 scan",
    Orders: "healthy 100 scan",
    'it\'s; "odd"': "healthy 100 scan",
    analysed: "healthy 100 catalog",
    outdated: "healthy 60 scan",
    empty: "healthy 0 catalog",
    events: "healthy 30 scan",
    fenced: "healthy 100 catalog",
    secret: "unknown null none",
    costly: "healthy null none",
    totals: "healthy 1 scan",
    unfilled: "unknown null none",
  });
  expect(await schema.read()).toMatchObject({ looking: false, lastLook: { queries: 4 }, learning: 9 });
  expect(tables.secret.problem).toContain("needs SELECT");
  expect(tables.orders).toMatchObject({ dataset: `${name}.public.orders`, everyMinutes: 30, changedAt: null });
  expect(tables.Orders.dataset).not.toBe(tables.orders.dataset);
  const orders = await get(pathOf(tables.orders));
  expect(orders.description).toBe("All orders");
  expect(orders.checks.map(({ name }) => name).sort()).toEqual([
    "build",
    "columns_kept",
    "row_count_known",
    "table_exists",
  ]);
  expect(await downstreamOf(tables.orders)).toEqual([tables.costly.dataset, tables.unfilled.dataset]);
  expect(await downstreamOf(tables.events)).toEqual([tables.totals.dataset]);

  await run("DELETE FROM fenced WHERE id > 90");
  expect((await schema.look()).fenced).toMatchObject({ rows: 90, method: "estimate" });
  await ok("PATCH", schema.path, { countViews: true });
  await runJob();
  expect((await schema.tables()).costly).toMatchObject({
    health: "unknown",
    problem: expect.stringContaining("division by zero"),
  });

  expect((await call("POST", "schemas", { connection: "shop", schema: "public" })).status).toBe(409);
  expect((await call("POST", "schemas", { connection: "shop", schema: "pubic" })).text).toContain(
    `It has ${name}.public.`,
  );
  const twin = await monitor({ ...connection, name: "twin" }, "public", { include: "public.ORDERS, " });
  expect((await twin.tables()).orders.dataset).toBe(`${name}.public.orders@twin`);
});

test("only a committed change of the data is an update, and a quiet table is neither scanned nor stored again", async () => {
  await run(table("orders", 100), "CREATE VIEW one AS SELECT 1");
  const schema = await monitor(connection, "public");
  const [runs, revision] = [await countRuns(), await readRevision()];
  await later(HOUR);
  await later(HOUR);
  expect((await schema.read()).lastLook.queries).toBe(3);
  expect((await schema.tables()).orders.provenUnchanged).toBe(true);
  expect([await countRuns(), await readRevision()]).toEqual([runs, revision]);
  await later(DAY);
  expect(await countRuns()).toBe(runs + 2);

  let changedAt = null;
  async function after(...statements) {
    await run(...statements);
    const { orders } = await schema.look();
    const isUpdate = orders.changedAt !== changedAt;
    changedAt = orders.changedAt;
    return `${orders.rows} ${isUpdate ? "updated" : "as it was"}`;
  }
  expect(await after("BEGIN; INSERT INTO orders VALUES (0); ROLLBACK")).toBe("100 as it was");
  expect(await after("VACUUM FULL orders")).toBe("100 as it was");
  expect(await after("SELECT pg_stat_reset()")).toBe("100 as it was");
  expect(await after("UPDATE orders SET note = 'b' WHERE id = 1")).toBe("100 updated");
  expect(await after("ANALYZE orders")).toBe("100 as it was");
  expect(await after("BEGIN; DELETE FROM orders; ROLLBACK", "ANALYZE orders")).toBe("100 as it was");
  expect(await after("DELETE FROM orders WHERE id > 80", "SELECT pg_stat_reset()")).toBe("80 updated");
  expect(await after("TRUNCATE orders; INSERT INTO orders SELECT generate_series(1, 80)", "ANALYZE orders")).toBe(
    "80 updated",
  );
  expect(await after("BEGIN; UPDATE orders SET note = 'c'; ROLLBACK")).toBe("80 as it was");
  expect(await after("DROP TABLE orders", table("orders", 80))).toBe("80 updated");
  expect(await after("TRUNCATE orders")).toBe("0 updated");
  expect((await get(`datasets/${name}.public.orders`)).because).toContain("row_count_known warns");

  await owner.query("BEGIN; TRUNCATE orders; INSERT INTO orders VALUES (1)");
  expect((await schema.look()).orders).toMatchObject({ rows: 0, problem: expect.stringContaining("locked") });
  expect(await after("COMMIT")).toBe("1 updated");
});

test("a reload is no alarm, but a table that stays empty or locked is", async () => {
  await run(...["emptied", "locked", "quick", "slow"].map((each) => table(each, 5)));
  const schema = await monitor(connection, "public");
  const [loader, locker] = [await connect(name), await connect(name)];
  await run("TRUNCATE emptied, quick, slow");
  await loader.query("BEGIN; INSERT INTO slow VALUES (1)");
  await locker.query("BEGIN; LOCK locked");
  await later(HOUR);
  expect(Object.values(counts(await schema.tables()))).toEqual(Array(4).fill("healthy 5 scan"));
  await run("INSERT INTO quick VALUES (1)");
  await later(5 * MINUTE);
  const tables = await schema.tables();
  expect(counts(tables)).toMatchObject({ quick: "healthy 1 scan", slow: "healthy 5 scan", locked: "healthy 5 scan" });
  expect((await get(pathOf(tables.emptied))).because).toContain("row_count_known warns");

  await loader.query("COMMIT");
  await later(3 * HOUR);
  expect(await schema.tables()).toMatchObject({
    slow: { health: "healthy", rows: 1, problem: null },
    locked: { health: "unknown", problem: expect.stringContaining("locked") },
  });
  await locker.query("COMMIT");
  await Promise.all([loader.end(), locker.end()]);
  await later(5 * MINUTE);
  expect((await schema.tables()).locked).toMatchObject({ health: "healthy", problem: null });
});

test("a changed column and a dropped table are findings until they are accepted or retired", async () => {
  await run(...["orders", "old_a", "old_b", "rebuilt"].map((each) => table(each, 5)));
  const schema = await monitor(connection, "public");
  await run("ALTER TABLE orders ADD extra date", table("arrived", 1));
  await later(HOUR);
  expect(counts(await schema.tables())).toMatchObject({ orders: "healthy 5 scan", arrived: "healthy 1 scan" });

  await run("ALTER TABLE orders DROP extra, ALTER id TYPE text", "DROP TABLE old_a, old_b, rebuilt");
  await later(HOUR);
  await run(table("rebuilt", 5));
  await later(2 * MINUTE);
  const { orders, old_a, old_b, rebuilt } = await schema.tables();
  expect([orders, old_a, rebuilt].map(({ health, finding }) => `${health} ${finding}`)).toEqual([
    "unhealthy columns",
    "unhealthy dropped",
    "healthy null",
  ]);
  expect((await incidents()).map(({ because }) => because).sort()).toEqual([
    `It is no longer in ${name}.public.`,
    "Its columns changed: id went from integer to text and extra was dropped.",
  ]);
  for (const each of [orders, old_a]) await ok("POST", pathOf(each, "/table/accept"), {});
  expect((await call("POST", pathOf(orders, "/table/accept"), {})).status).toBe(409);
  const healths = async () => Promise.all([orders, old_a, old_b].map(async (each) => (await get(pathOf(each))).health));
  expect(await healths()).toEqual(["healthy", "retired", "unhealthy"]);
  await later(3 * DAY);
  expect(await healths()).toEqual(["healthy", "retired", "retired"]);
  await run(table("old_a", 1));
  await later(HOUR);
  expect(await healths()).toEqual(["healthy", "healthy", "retired"]);

  await ok("PATCH", schema.path, { paused: true });
  await later(30 * DAY);
  expect(await healths()).toEqual(["unmonitored", "unmonitored", "retired"]);
  await ok("PATCH", schema.path, { paused: false, exclude: "OLD_*" });
  await runJob();
  expect(await healths()).toEqual(["healthy", "retired", "retired"]);
  await ok("DELETE", schema.path, {});
  expect(await healths()).toEqual(["retired", "retired", "retired"]);
  expect(await incidents("state=unresolved")).toEqual([]);
});

test("an engine that is down is one alert, and what changed meanwhile is found afterwards", async () => {
  await run(Array.from({ length: 120 }, (_, index) => table(`t${index}`, 3)).join(";"));
  const schema = await monitor(connection, "public");
  await run(`ALTER ROLE ${name} NOLOGIN`, "INSERT INTO t0 VALUES (4)");
  await later(HOUR);
  expect(await schema.read()).toMatchObject({
    health: { healthy: 120 },
    error: { because: expect.stringContaining("log in") },
  });
  await later(MINUTE);
  expect((await schema.read()).health.unknown).toBe(120);
  const runs = await countRuns();
  await later(2 * HOUR);
  expect(await countRuns()).toBe(runs);
  const checks = ["a", "b"].map((name) => ({
    name,
    status: "error",
    message: "The connection shop could not be read. No.",
  }));
  await sendRuns({
    dataset: "by.contract",
    id: "1",
    at: new Date(Date.now()).toISOString(),
    stopped: true,
    checks,
  });
  const messages = await settleAlerts();
  expect(messages.map(({ kind }) => kind)).toEqual(["opened"]);
  expect(messages[0].title).toContain("the connection shop could not be read");
  expect(messages[0].sentences.join(" ")).toMatch(/The connection shop could not be read.*121 datasets/);

  await run(`ALTER ROLE ${name} LOGIN`);
  const mended = checks.map(({ name }) => ({ name, status: "pass" }));
  await sendRuns({
    dataset: "by.contract",
    id: "2",
    at: new Date(Date.now()).toISOString(),
    mode: "load",
    checks: mended,
  });
  await later(5 * MINUTE);
  expect(await schema.read()).toMatchObject({ health: { healthy: 120 }, error: null });
  expect(await get(`datasets/${name}.public.t0/table`)).toMatchObject({ rows: 4, changedAt: expect.any(String) });
  expect((await settleAlerts()).map(({ kind }) => kind)).toEqual(["opened", "resolved"]);
});

test("the monitors learn from the looks, and take neither an outage nor a still table for a fault", async () => {
  await run(...["late", "short", "still"].map((each) => table(each, 1000)));
  const schema = await monitor(connection, "public");
  const load = (each, rows) => `INSERT INTO ${each} SELECT generate_series(1, ${rows})`;
  async function faults() {
    await runMonitors();
    const tables = Object.values(await schema.tables()).sort((a, b) => a.name.localeCompare(b.name));
    return Promise.all(tables.map(async (each) => (await get(pathOf(each))).faults.map(({ type }) => type).join()));
  }
  for (let day = 0; day < 16; day++) {
    await run(load("late", 500 + day), load("short", 500 - day));
    await later(DAY);
  }
  expect(await faults()).toEqual(["", "", ""]);
  expect((await schema.tables()).late.learning).toEqual([]);
  await run(load("short", 40));
  await later(DAY);
  await later(8 * HOUR);
  expect(await faults()).toEqual(["stale", "incomplete", ""]);

  await run(load("late", 500), load("short", 460));
  await later(HOUR);
  await run(`ALTER ROLE ${name} NOLOGIN`);
  for (const wait of [HOUR, MINUTE, 3 * DAY]) await later(wait);
  expect((await faults())[0]).toBe("broken");
  await run(`ALTER ROLE ${name} LOGIN`);
  await later(HOUR);
  expect((await faults())[0]).toBe("stale");
});

test("an important table is looked at sooner, and a stated interval is held from the first look", async () => {
  await run(table("orders", 1), table("notes", 1));
  const schema = await monitor(connection, "public");
  await ok("PATCH", `datasets/${name}.public.orders`, { tier: "critical" });
  await later(HOUR - (Date.now() % HOUR) + MINUTE);
  await run("INSERT INTO orders VALUES (2)", "INSERT INTO notes VALUES (2)");
  await later(5 * MINUTE);
  expect(counts(await schema.tables())).toEqual({ orders: "healthy 2 scan", notes: "healthy 1 scan" });
  await run(table("frozen", 1));
  await schema.look();
  await ok("PATCH", `datasets/${name}.public.frozen`, { intervalHours: 2 });
  const faults = [];
  for (let step = 0; step < 4; step++) {
    await later(45 * MINUTE);
    await runMonitors();
    faults.push((await get(`datasets/${name}.public.frozen`)).faults.map(({ type }) => type).join());
  }
  expect(faults).toEqual(["", "", "", "stale"]);
});
