// What a contract on a table does beyond the conformance suite.
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { stringify as toYaml } from "yaml";
import { judgeGivenRows } from "@/lib/engine/warehouse/check/given";
import { withWarehouse } from "@/lib/engine/warehouse/open";
import { parseContract } from "@/lib/model/contract/parse";
import { rulesOf } from "@/lib/model/contract/rules";
import { ledger, newSite } from "../support/engine";
import { acceptedSql, check, tablesIn } from "../support/pushdown";
import { addChannel, startReceiver } from "../support/receivers";
import { runSluice, startServer } from "../support/server";
import {
  connectionTo,
  ENGINES,
  findTestConnection,
  longOnLakehouse,
  OPTIONS,
  withScratchSchema,
} from "../support/warehouses";

const ORDERS = {
  types: { id: "bigint", day: "date", placed: "timestamptz", amount: "decimal(8,2)", note: "text" },
  rows: [
    [1, "2026-03-16", "2026-03-16 08:00:00Z", "5.00", "a"],
    [2, "2026-03-16", "2026-03-16 23:30:00Z", "-1.00", null],
    [3, "2026-03-17", "2026-03-17 08:00:00Z", "7.50", "c"],
    [1, "2026-03-17", "2026-03-17 09:00:00Z", "2.50", "d"],
    [4, "2026-03-15", "2026-03-15 09:00:00Z", "-2.00", "b"],
  ],
};
const POSITIVE = { name: "positive", condition: "amount >= 0", action: "quarantine" };

const postgres = withScratchSchema("postgresql");
const trino = withScratchSchema("trino");
const inPostgres = tablesIn(postgres);

for (const engine of ENGINES)
  describe(engine, longOnLakehouse(engine), () => {
    const { save, load } = tablesIn(withScratchSchema(engine));

    test("a partition is a delivery, whose rules see no other row and whose keys must be new", async () => {
      const expectations = [{ ...POSITIVE, where: "note IS NULL OR note = 'b'" }];
      const monday = await load(
        ORDERS,
        { source: { partition: "day" }, key: "id", expectations },
        { partition: "2026-03-16" },
      );
      expect(monday).toMatchObject({ delivery: "2026-03-16", rows: ledger(2, 1, 0, 1) });
      expect(monday.quarantine).toMatchObject([
        { reasons: ["positive"], values: { id: "2", amount: "-1.00", note: null } },
      ]);

      const newest = await load(ORDERS, { source: { partition: "placed" }, timezone: "Europe/Paris", key: "id" });
      expect(newest).toMatchObject({ delivery: "2026-03-17", rows: ledger(3, 2, 0, 1) });
      expect(newest.quarantine).toMatchObject([{ reasons: ["unique_key"], values: { note: "d" } }]);
      expect(newest.accepted.map(([id]) => id).sort()).toEqual(["2", "3"]);
    });

    test("rows since the last run start after its last time, to the microsecond", async () => {
      const rows = ["08:00:00.000001", "08:00:00.000002"].map((time) => [`2026-03-16 ${time}`, `2026-03-16 ${time}Z`]);
      const source = await save({ types: { plain: "timestamp", zoned: "timestamptz" }, rows });
      for (const incremental of ["plain", "zoned"]) {
        const contract = { source: { ...source, incremental }, mode: "load", timezone: "Asia/Tokyo" };
        const { mark, rows } = await check(contract);
        const earlier = mark.value.replace(".000002", ".000001");
        const later = await check(contract, { findMark: async () => earlier });
        expect([rows.received, later.rows.received]).toEqual([2, 1]);
      }
    });

    test("NaN is the greatest value of a measure", async () => {
      const source = await save({ types: { x: "double" }, rows: [["1.5"], ["NaN"], [null], ["Infinity"], ["NaN"]] });
      const measures = {
        plain: "max(x)",
        computed: "MAX (abs(x) * 2)",
        sound: "max(x) FILTER (WHERE x BETWEEN 1 AND 2)",
      };
      const expectations = Object.entries(measures).map(([name, measure]) => ({
        ...{ name, measure, min: 1.5 },
        ...(name === "sound" && { max: 1.5 }),
      }));
      expect((await check({ source, expectations })).broken).toEqual({ plain: "warn", computed: "warn" });
    });

    test("a table whose rows up to the mark are others is audited from its first row", async () => {
      const source = { ...(await save(ORDERS)), incremental: "id" };
      const { mark } = await check({ source });
      const refilled = await save({ ...ORDERS, rows: ORDERS.rows.map((row) => row.with(4, "new")) });
      const again = (table) => check({ source: { ...source, ...table } }, { findMark: async () => mark.value });
      expect(await again(source)).toMatchObject({ total: undefined, notes: [] });
      expect(await again(refilled)).toMatchObject({ total: 5, notes: ["all rows, as id has started again"] });
    });

    test("days are the contract's zone's, in any session", async () => {
      const table = {
        types: { at: "timestamptz", day: "date" },
        rows: [
          ["2026-03-16 23:00:00Z", "2026-03-17"],
          ["2026-03-16 23:30:00Z", "2026-03-17"],
        ],
      };
      const timezone = "Europe/Paris";
      const { accepted } = await load(table, { timezone, columns: { at: "date", day: "timestamp" } });
      expect(accepted.map(([at, day]) => [at, Date.parse(day)])).toEqual([
        ["2026-03-17", Date.parse("2026-03-16T23:00Z")],
      ]);
      expect((await load(table, { timezone, source: { partition: "at" } })).rows.received).toBe(2);
    });

    test("a reconciliation and a reference reach a table in another system, and a file", async () => {
      const copy = await inPostgres.save({ ...ORDERS, rows: ORDERS.rows.slice(1, 4) });
      const findConnection = (name) => findTestConnection(name === "copy" ? "postgresql" : name);
      const measures = { orders: "count(*)", total: "sum(amount)", mean: "avg(amount)" };
      const { broken, checks, quarantine } = await check(
        {
          source: await save(ORDERS),
          mode: "load",
          columns: {
            id: { references: { ...copy, connection: "copy" }, action: "quarantine" },
            note: { references: { path: "notes.csv" } },
          },
          schema: { extra: "ignore" },
          reconcile: [
            { name: "copy", measures, by: { day: "day" }, against: { ...copy, connection: "copy" }, action: "warn" },
            { name: "control", measures: { total: "sum(amount)" }, against: { path: "totals.csv" } },
          ],
        },
        { findConnection },
        newSite({ "notes.csv": "note\na\nc\n", "totals.csv": "total\n12.00\n" }),
      );
      expect(broken).toEqual({ id_reference: "warn 1", note_reference: "warn 2", copy: "warn 2" });
      expect(checks.copy.comparison.differences[0]).toMatchObject({
        key: "2026-03-15",
        measure: "orders",
        missing: "expected",
      });
      expect(quarantine).toMatchObject([{ reasons: ["id_reference", "note_reference"], values: { id: "4" } }]);
    });

    test("repaired rows are judged in the engine's own SQL, with the table's types", async () => {
      const source = await save(ORDERS);
      const { contract } = parseContract(toYaml({ dataset: "a", source, mode: "load", expectations: [POSITIVE] }), {
        name: "a.yml",
      });
      const setting = {
        contract,
        base: ".",
        limits: { seconds: 50, memoryMib: 256 },
        findConnection: findTestConnection,
      };
      const row = (id, values) => ({
        id,
        values: { placed: "2026-03-16T08:00:00+09:00", amount: "10.00", note: "it's", ...values },
      });
      const broken = await withWarehouse(connectionTo(engine), OPTIONS, (warehouse) =>
        judgeGivenRows(setting, warehouse, source, rulesOf(contract), [
          row(1, {}),
          row(2, { amount: "-1" }),
          row(3, { day: "soon" }),
        ]),
      );
      expect(Object.fromEntries(broken)).toEqual({ 2: ["positive"], 3: ["day_type"] });
    });
  });

test("a contract runs on Trino's tpch catalog", async () => {
  const tpch = (table) => ({ connection: "trino", table: `tpch.tiny.${table}` });
  const { broken, total, checks } = await check({
    source: tpch("orders"),
    key: "orderkey",
    schema: { extra: "ignore" },
    columns: {
      orderkey: "bigint",
      custkey: { type: "bigint", references: tpch("customer") },
      orderstatus: { type: "text", allowed: ["F", "O"] },
      orderdate: { type: "date", min: "1992-01-01" },
      clerk: { pattern: "Clerk#\\d{9}" },
    },
    reconcile: [
      {
        name: "lines",
        measures: { orders: "count(*)" },
        against: { ...tpch("lineitem"), measures: { orders: "count(DISTINCT orderkey)" } },
      },
    ],
  });
  expect({ total, broken }).toEqual({ total: 15_000, broken: { orderstatus_allowed: "warn 363" } });
  expect(checks.lines.message).toBe("The totals agree.");
});

test("on Trino, rows with lists, maps and bytes keep one of each key, and a char(n) has no padding on either side", async () => {
  const table = `${trino.schema}.nested`;
  await trino.run(`CREATE TABLE ${table} AS SELECT 1 AS id, ARRAY[n, NULL] AS list, MAP(ARRAY['k'], ARRAY[n]) AS pairs,
    X'00' AS bytes, CAST('ab' AS char(4)) AS code FROM UNNEST(ARRAY[1, 2]) AS numbers(n)`);
  const codes = await inPostgres.save({ types: { code: "char(3)" }, rows: [["ab"], ["ab"]] });
  const contract = {
    source: { connection: "trino", table },
    mode: "load",
    key: "id",
    schema: { extra: "ignore" },
    columns: { code: { allowed: ["ab"], references: codes } },
    reconcile: [{ name: "copy", measures: { n: "count(*)" }, by: { code: "code" }, against: codes }],
  };
  const { broken, quarantine } = await check(contract);
  expect(broken).toEqual({ unique_key: "warn 1" });
  const accepted = (await trino.run(await acceptedSql(contract))).map(([, list]) => list);
  expect([...accepted, quarantine[0].values.list].sort()).toEqual(["[1,null]", "[2,null]"]);
});

test("a file is compared with a warehouse's totals and keys", async () => {
  const table = await inPostgres.save(ORDERS);
  const control = await inPostgres.save({
    types: { day: "date", orders: "integer" },
    rows: [
      ["2026-03-16", 3],
      ["2026-03-17", 9],
    ],
  });
  const { broken } = await check(
    {
      source: { path: "{delivery}.csv" },
      columns: { id: { type: "integer", references: table } },
      reconcile: [
        { name: "control", measures: { orders: "count(*)" }, against: { ...control, delivery: "day" } },
        { name: "copy", measures: { total: "sum(id)" }, against: { ...table, where: "id::text ~ '[12]'" } },
        { name: "gone", measures: { total: "sum(id)" }, against: { ...table, connection: "gone" }, action: "warn" },
      ],
    },
    { findConnection: async (name) => (name === "gone" ? { name, url: await closedAddress() } : connectionTo(name)) },
    newSite({ "2026-03-16.csv": "id\n1\n2\n9\n" }),
  );
  expect(broken).toEqual({ id_reference: "warn 1", copy: "fail 1", gone: "error" });
});

/** A port on which this test's own server listened a moment ago. */
async function closedAddress() {
  const receiver = await startReceiver();
  await receiver.stop();
  return `postgresql://sluice:hunter2@127.0.0.1:${new URL(receiver.url).port}/shop`;
}

test("a staging table that is filled again is a new delivery, and one that is not is the same", async () => {
  const table = await postgres.create("staging", ORDERS.types, ORDERS.rows);
  const deliveryNow = async () => (await check({ source: { connection: "postgresql", table }, mode: "load" })).delivery;
  const first = await deliveryNow();
  await postgres.run(`UPDATE ${table} SET note = note WHERE id = 2`);
  expect(await deliveryNow()).toBe(first);
  await postgres.run(`UPDATE ${table} SET note = 'z' WHERE id = 2`);
  expect(await deliveryNow()).not.toBe(first);
});

test("of rows that share a key, a sound one stays, and a stopped load samples those that stopped it first", async () => {
  const table = {
    types: { id: "integer", amount: "integer" },
    rows: [
      [1, -5],
      [1, 5],
      [2, 500],
    ],
  };
  const { accepted, quarantine } = await inPostgres.load(table, { key: "id", expectations: [POSITIVE] });
  expect(accepted.sort()).toEqual([
    ["1", "5"],
    ["2", "500"],
  ]);
  expect(quarantine).toMatchObject([{ reasons: ["unique_key", "positive"], values: { amount: "-5" } }]);

  const stopped = await inPostgres.load(table, {
    expectations: [POSITIVE, { name: "small", column: "amount", min: 0, max: 100, action: "fail" }],
  });
  expect(stopped).toMatchObject({ stopped: true, quarantine: [{ reasons: ["small"] }, { reasons: ["positive"] }] });
  await expect(
    acceptedSql({
      source: await inPostgres.save(table),
      mode: "load",
      expectations: [{ ...POSITIVE, condition: "amout > 0" }],
    }),
  ).rejects.toThrow(/positive could not be evaluated.*amout/);
});

test("of exact copies that break two unique rules, one stays", async () => {
  const rows = Array.from({ length: 200 }, (_, index) => [index % 100, `${((index % 100) * 7919) % 101}@example.com`]);
  const { rows: counts, accepted } = await inPostgres.load(
    { types: { id: "integer", email: "text" }, rows },
    { key: "id", columns: { email: { unique: true, action: "quarantine" } } },
  );
  expect([counts, new Set(accepted.map(([id]) => id)).size]).toEqual([ledger(200, 100, 0, 100), 100]);
});

test("a partition has one name, replaces nothing once it is empty, and is refused where rows would be missed or counted twice", async () => {
  const load = (partition, keys = {}, table = ORDERS) =>
    inPostgres.load(table, { source: { partition: "day" }, ...keys }, { partition });
  const errorOf = async (...given) => (await load(...given)).checks.well_formed.message;
  expect(await load("placed=2026-3-16", { source: {} })).toMatchObject({
    delivery: "2026-03-16",
    rows: { received: 2 },
  });
  expect(await load("2026-03-20")).toMatchObject({ delivery: undefined, outcome: "ok" });
  expect((await load("2026-03-20", { rowCount: { min: 0 } })).delivery).toBe("2026-03-20");
  expect(await errorOf("03/04/2026")).toContain("as YYYY-MM-DD");
  expect(await errorOf("id=1")).toContain("count its rows twice");
  expect(await errorOf("note=a", { source: {}, columns: { note: { pii: true } } })).toContain("personal data");
  expect(await errorOf(undefined, {}, { types: { day: "date" }, rows: [["2026-03-16"], [null]] })).toContain(
    "1 row has no day",
  );
});

test("new rows go by their stored order and their own name, and are reconciled as a whole table", async () => {
  const table = await postgres.create("growing", { id: "integer", day: "date" }, [[9, "2026-03-16"]]);
  const source = { connection: "postgresql", table };
  const reconcile = [{ name: "copy", measures: { n: "count(*)" }, against: source }];
  const contract = { source: { ...source, incremental: "id" }, mode: "load", columns: { id: "text" }, reconcile };
  const { mark } = await check(contract, { delivery: "nightly" });
  await postgres.run(`INSERT INTO ${table} VALUES (10, '2026-03-16')`);
  expect(await check(contract, { delivery: "nightly", findMark: async () => mark.value })).toMatchObject({
    delivery: "after 9",
    rows: { received: 1 },
    outcome: "ok",
  });
  const byDay = await check({ source: { ...source, incremental: "day" } });
  expect(byDay.checks.well_formed.message).toContain("day is a date");
});

test("a load that is not reported still asks the server which rows were taken", async () => {
  const source = { ...(await inPostgres.save(ORDERS)), incremental: "id" };
  const site = newSite({ "load.yml": toYaml({ dataset: "a", source, mode: "load" }) });
  const { code, stdout } = await runSluice(["check", site.path("load.yml"), "--no-report"], {
    env: {
      SLUICE_DATA_DIR: site.path("data"),
      SLUICE_URL: `http://${new URL(await closedAddress()).host}`,
      SLUICE_TOKEN: "a-token",
      SLUICE_CONNECTION_POSTGRESQL: connectionTo("postgresql").url,
    },
  });
  expect([code, stdout]).toEqual([2, expect.stringContaining("could not say which rows")]);
});

test("UUIDs and enums are text, and lists and JSON travel with their row", async () => {
  const mood = `${postgres.schema}.mood`;
  await postgres.run(`CREATE TYPE ${mood} AS ENUM ('sad', 'glad')`);
  const id = "00000000-0000-4000-8000-000000000001";
  const { broken, quarantine } = await inPostgres.load(
    {
      types: { id: "uuid", mood, tags: "text[]", doc: "json" },
      rows: [
        [id, "sad", "{a}", '{"a": 1}'],
        [id, "glad", "{b}", "[]"],
      ],
    },
    {
      key: "id",
      columns: {
        id: { type: "text", pattern: "[0-9-]+" },
        mood: { type: "text", allowed: ["glad", "calm"], action: "drop" },
        tags: {},
        doc: {},
      },
    },
  );
  expect(broken).toEqual({ mood_allowed: "warn 1", unique_key: "warn 1" });
  expect(quarantine).toMatchObject([{ values: { id, mood: "sad", tags: "{a}", doc: '{"a": 1}' } }]);
});

test("repeats are counted exactly in runs of neighbouring keys, full or not, on both sides of zero", async () => {
  const table = `${postgres.schema}.serial`;
  await postgres.run(
    `CREATE TABLE ${table} AS SELECT generate_series(-130, 130) AS id UNION ALL VALUES (-64), (0), (63), (63), (129)`,
  );
  expect((await check({ source: { connection: "postgresql", table }, key: "id" })).broken).toEqual({
    unique_key: "fail 5",
  });
});

test("only a unique index on all of the table is taken on trust", async () => {
  const table = await postgres.create("indexed", { a: "integer", b: "integer", c: "integer" }, [
    [1, 1, 1],
    [1, 2, 1],
  ]);
  await postgres.run(`CREATE UNIQUE INDEX ON ${table} (a, b)`, `CREATE UNIQUE INDEX ON ${table} (c) WHERE b = 1`);
  const expectations = [["a"], ["a", "b"], ["c"]].map((unique) => ({ name: unique.join(""), unique }));
  expect((await check({ source: { connection: "postgresql", table }, expectations })).broken).toEqual({
    a: "warn 1",
    c: "warn 1",
  });
});

test("a connection that runs out of time is cancelled, and its fallback answers", async () => {
  const table = await postgres.create("quick", { id: "integer" }, [[1]]);
  await postgres.run(`CREATE VIEW ${table}_slow AS SELECT id FROM ${table}, pg_sleep(100)`);
  const source = { connection: "fast", table: `${table}_slow` };
  const options = { findConnection: async (name) => ({ ...connectionTo("postgresql"), name }) };
  const result = await check({ source: { ...source, fallback: { connection: "big", table, after: "0.5s" } } }, options);
  expect(result).toMatchObject({
    total: 1,
    outcome: "ok",
    files: [`${table} on big`],
    notes: ["the fallback, as fast ran out of time"],
  });

  const alone = await check({ source }, { ...options, limits: { seconds: 0.5, memoryMib: 256 } });
  expect(alone.checks.well_formed).toMatchObject({
    status: "error",
    message: expect.stringContaining("time limit of 0.5 s"),
  });
  const running = `SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND query LIKE '%${postgres.schema}%'`;
  await vi.waitFor(async () => expect(await postgres.run(running)).toEqual([["0"]]), 20_000);
});

test("with a server: new rows are taken once on any machine, an outage alerts and loses none, and a difference closes the gate", async () => {
  const table = await postgres.create("events", ORDERS.types, ORDERS.rows.slice(0, 2));
  const copy = `postgresql.${await postgres.create("events_copy", { id: "bigint" }, [[1], [2]])}`;
  const source = { connection: "shop", table };
  const site = newSite({
    "load.yml": toYaml({
      dataset: "shop.events",
      owner: "sales",
      mode: "load",
      source: { ...source, incremental: "id" },
      columns: { id: "bigint" },
      expectations: [POSITIVE],
    }),
    "copy.yml": toYaml({
      dataset: "lake.events",
      source: { connection: "lake", table: copy },
      reconcile: [{ name: "same", measures: { n: "count(*)" }, against: source }],
    }),
  });
  const [server, receiver] = [await startServer(), await startReceiver()];
  onTestFinished(async () => void (await Promise.all([server.stop(), receiver.stop()])));
  await addChannel(server.api.ok, "sales", "webhook", receiver);
  const { token } = await server.api.ok("POST", "tokens", { name: "ci", role: "ingest" });
  let machines = 0;
  const sluice = (command, contract, shop = connectionTo("postgresql").url) =>
    runSluice([...command.split(" "), site.path(contract)], {
      env: {
        SLUICE_DATA_DIR: site.path(`machine-${machines++}`),
        SLUICE_URL: server.url,
        SLUICE_TOKEN: token,
        SLUICE_CONNECTION_SHOP: shop,
        SLUICE_CONNECTION_LAKE: connectionTo("trino").url,
      },
    });
  const accepted = async () => (await postgres.run((await sluice("sql", "load.yml")).stdout)).map(([id]) => id);
  const gate = async () => (await server.api.get("datasets/lake.events/gate")).state;

  expect((await sluice("sql", "load.yml")).stderr).toContain("have not passed a check");
  expect((await sluice("check", "load.yml")).stdout).toContain("Accepted 1 of 2 rows");
  expect(await accepted()).toEqual(["1"]);
  await sluice("sql --published", "load.yml");
  expect([(await sluice("check", "copy.yml")).code, await gate()]).toEqual([0, "open"]);

  await postgres.run(`INSERT INTO ${table} (id, amount) VALUES (3, 1), (4, -1)`);
  expect([(await sluice("check", "copy.yml")).code, await gate()]).toEqual([1, "closed"]);
  const outage = await sluice("check", "load.yml", await closedAddress());
  expect(outage.code).toBe(2);
  expect(outage.stdout + outage.stderr).not.toContain("hunter2");
  expect((await server.api.get("datasets/shop.events")).health).toBe("unhealthy");
  await vi.waitFor(() => expect(JSON.stringify(receiver.requests)).toContain("shop.events"), 60_000);

  expect((await sluice("check", "load.yml")).stdout).toContain("2 rows with id after 2");
  expect(await accepted()).toEqual(["3"]);
  expect((await server.api.get("quarantine/ledger?dataset=shop.events")).totals).toMatchObject({
    received: 4,
    pending: 2,
  });
});
