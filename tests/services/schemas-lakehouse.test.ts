// @module-tag long
import { describe, expect, test } from "vitest";
import { get } from "../support/api";
import { downstreamOf, monitor, pathOf } from "../support/schemas";
import { withEmptyStore } from "../support/store";
import { connectionTo, withScratchSchema } from "../support/warehouses";

withEmptyStore();

const numbers = (count) => `SELECT * FROM UNNEST(sequence(1, ${count})) AS t (id)`;

test("a Trino table without a log is scanned at each look, whatever its statistics say", async () => {
  const schema = await monitor(connectionTo("trino"), "tpch.tiny", { include: ["nation"] });
  expect(await schema.look()).toMatchObject({
    nation: { dataset: "tpch.tiny.nation", health: "healthy", rows: 25, method: "scan", provenUnchanged: false },
  });
});

describe("Iceberg on Trino", () => {
  const { schema: name, run, connection } = withScratchSchema("trino", { catalog: "iceberg" });

  test("snapshots give counts and commit times, except that rows in delete files need a scan", async () => {
    await run(
      `CREATE TABLE ${name}.orders AS ${numbers(10)}`,
      `CREATE VIEW ${name}.recent AS SELECT * FROM ${name}.orders WHERE id > 5`,
      `CREATE MATERIALIZED VIEW ${name}.stored AS SELECT id FROM ${name}.orders`,
    );
    const schema = await monitor(connection, name);
    const { orders, recent, stored } = await schema.tables();
    expect(orders).toMatchObject({ health: "healthy", rows: 10, method: "catalog", isCommitTime: true });
    expect(recent).toMatchObject({ health: "healthy", kind: "view", rows: null });
    expect(stored).toMatchObject({ rows: null, how: expect.stringContaining("not refreshed") });
    expect(await downstreamOf(orders)).toEqual([recent.dataset, stored.dataset]);

    await run(`DELETE FROM ${name}.orders WHERE id = 3`, `REFRESH MATERIALIZED VIEW ${name}.stored`);
    const { orders: deleted, stored: refreshed } = await schema.look();
    expect(refreshed.rows).toBe(9);
    await run(`DROP MATERIALIZED VIEW ${name}.stored`);
    expect(deleted).toMatchObject({ rows: 9, method: "scan" });
    expect(deleted.changedAt > orders.changedAt).toBe(true);
    await run(`ALTER TABLE ${name}.orders EXECUTE optimize`, `ALTER TABLE ${name}.orders RENAME COLUMN id TO key`);
    expect(await schema.look()).toMatchObject({
      orders: { rows: 9, changedAt: deleted.changedAt, provenUnchanged: true, finding: "columns" },
      recent: { health: "unknown" },
    });
  });
});

describe("Delta on Trino", () => {
  const { schema: name, run, connection } = withScratchSchema("trino", { catalog: "delta" });

  test("its history gives commit times, and spares a second scan", async () => {
    await run(`CREATE TABLE ${name}.orders AS ${numbers(10)}`);
    const schema = await monitor(connection, name);
    const { orders } = await schema.tables();
    expect(orders).toMatchObject({ rows: 10, method: "scan", isCommitTime: true });
    expect((await schema.look()).orders).toMatchObject({ changedAt: orders.changedAt, provenUnchanged: true });
  });
});

describe("Databricks, on Spark", () => {
  const { schema: name, run, connection } = withScratchSchema("databricks");

  test("tables, views and Delta's history are read, and a write of no rows is no new data", async () => {
    await run(
      `CREATE TABLE ${name}.orders USING delta AS SELECT id FROM range(0, 10, 1, 1)`,
      `CREATE TABLE ${name}.plain AS SELECT id, named_struct('a', 1) AS nested FROM range(0, 3, 1, 1)`,
      `CREATE VIEW ${name}.recent AS SELECT * FROM ${name}.plain`,
      `CREATE VIEW ${name}.joined AS SELECT id FROM ${name}.recent JOIN ${name}.orders USING (id)`,
    );
    const schema = await monitor(connection, name);
    const { orders, plain, recent, joined } = await schema.tables();
    expect(orders).toMatchObject({ dataset: `spark_catalog.${name}.orders`, rows: 10, isCommitTime: true });
    expect(plain).toMatchObject({ health: "healthy", rows: 3, method: "scan" });
    expect((await get(pathOf(plain, "/table"))).columns).toEqual([
      { name: "id", type: "bigint" },
      { name: "nested", type: "struct<a:int>" },
    ]);
    expect(await downstreamOf(orders)).toEqual([joined.dataset]);
    expect((await get(pathOf(plain, "/impact"))).items).toMatchObject([
      { name: recent.dataset, hops: 1 },
      { name: joined.dataset, hops: 2 },
    ]);
    await run(`INSERT INTO ${name}.orders SELECT id FROM range(0, 1, 1, 1) WHERE id > 5`);
    expect((await schema.look()).orders).toMatchObject({ changedAt: orders.changedAt, provenUnchanged: true });
  });
});
