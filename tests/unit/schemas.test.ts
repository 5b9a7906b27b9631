import { describe, expect, test } from "vitest";
import { readDeltaLog, readIcebergLog } from "@/lib/engine/warehouse/catalog/commit-logs";
import { DATABRICKS_CATALOG } from "@/lib/engine/warehouse/catalog/databricks";
import { measureTables } from "@/lib/engine/warehouse/catalog/measure";
import { carryCount } from "@/lib/engine/warehouse/catalog/postgresql-counters";
import { TRINO_CATALOG } from "@/lib/engine/warehouse/catalog/trino";
import { DATABRICKS } from "@/lib/engine/warehouse/dialects/databricks";
import { WarehouseError } from "@/lib/engine/warehouse/warehouse";
import { cadenceOf } from "@/lib/model/schemas/cadence";
import { tableFilter } from "@/lib/model/schemas/patterns";
import { DAY, HOUR, MINUTE } from "@/lib/model/time";
import { Polling } from "@/lib/monitors/dataset/polling";

test.each([
  [[], ["tmp_*"], "orders order_lines Orders_2026"],
  [["ORDERS*"], [], "orders Orders_2026"],
  [['"sales"."orders"', "shop.sales.tmp_*"], [], "orders tmp_orders"],
  [["*or*s"], ["*_*"], "orders"],
  [["order.", "orders*orders"], [], ""],
])("including %j and excluding %j leaves: %s", (include, exclude, left) => {
  const names = ["orders", "order_lines", "tmp_orders", "Orders_2026"];
  expect(names.filter(tableFilter("shop.sales", include, exclude)).join(" ")).toBe(left);
});

test.each([
  [{}, 60],
  [{ reach: { datasets: 1, consumers: 1 } }, 15],
  [{ reach: { datasets: 1, consumers: 1 }, tier: "minor" }, 360],
  [{ tier: "critical", scanMs: 30_000 }, 25],
  [{ tier: "minor", intervalHours: 1 }, 15],
])("a table with %j is looked at every %i minutes", (use, minutes) => {
  const plain = { tier: null, reach: { datasets: 0, consumers: 0 }, intervalHours: null, scanMs: 0 };
  expect(cadenceOf({ ...plain, ...use }).everyMs).toBe(minutes * MINUTE);
});

describe("the estimate of a table too large to scan", () => {
  const counters = { epoch: "1", oid: "1", files: "a", inserted: 1000, updated: 0, deleted: 0, live: 1000, upkeeps: 1 };
  test.each([
    ["follows a load", { inserted: 1010, live: 1010 }, 1010],
    ["ignores a load that was rolled back", { inserted: 1010 }, 1000],
    ["ignores the noise of ANALYZE", { inserted: 1010, live: 985, upkeeps: 2 }, 1010],
    ["ignores a large rollback that VACUUM cleared", { inserted: 1500, live: 1002, upkeeps: 2 }, 1002],
    ["outlives a reset", { epoch: "2", inserted: 0, live: 0, upkeeps: 0 }, 1000],
    ["follows TRUNCATE and half a load", { files: "b", inserted: 1500, live: 500 }, 500],
  ])("%s", (_what, change, rows) => {
    const now = { ...counters, ...change };
    expect(carryCount({ rows: 1000, counters }, now, now.live)).toBe(rows);
  });

  test("does not double at the first ANALYZE after a reset", () => {
    const reset = { ...counters, inserted: 0, live: 0, upkeeps: 0 };
    expect(carryCount({ rows: 1000, counters: reset }, { ...reset, inserted: 5, live: 990, upkeeps: 1 }, 990)).toBe(
      1005,
    );
  });
});

test("upkeep, and a write that changed no row, are no new data", () => {
  const log = (...entries) =>
    entries.map(([operation, metrics = {}], at) => ({ id: String(at), at, operation, metrics }));
  const none = { numTargetRowsInserted: "0", numTargetRowsUpdated: "0", numTargetRowsDeleted: "0" };
  const delta = log(
    ["WRITE"],
    ["MERGE", { ...none, numTargetRowsUpdated: "2" }],
    ["MERGE", none],
    ["OPTIMIZE"],
    ["VACUUM END"],
  );
  const before = readDeltaLog(delta.slice(0, 2), undefined);
  expect(readDeltaLog(delta, before)).toMatchObject({
    proof: before.proof,
    wasWritten: false,
    commits: [{ at: 0 }, { at: 1 }],
  });
  const summary = { "added-records": "5", "total-records": "5", "total-delete-files": "0" };
  expect(readIcebergLog(log(["append", summary], ["replace", summary]), undefined)).toMatchObject({
    exact: { rows: 5 },
    commits: [{ at: 0, rows: 5 }],
  });
});

test("a table is not stale before the look that could have found its next commit", () => {
  const polling = new Polling();
  polling.noteLook(0, { changedAt: 1, everyMs: 6 * HOUR });
  const late = { type: "stale", since: 2 * HOUR };
  expect(polling.temper([{ ...late, until: 3 * HOUR }])).toEqual([]);
  expect(polling.temper([{ ...late, until: null }])[0].since).toBeGreaterThan(8 * HOUR);
  polling.noteOtherSignOfLife(HOUR);
  polling.noteBlindLook(HOUR + 1);
  expect(polling.temper([{ ...late, until: null }])[0].since).toBe(2 * HOUR);
});

/** For what no engine here can give: each statement gets the answer of the first text that it holds. */
async function lookWith(reader, answers, before = {}) {
  const asked = [];
  async function query(sql) {
    asked.push(sql);
    const [, rows] = Object.entries(answers).find(([text]) => sql.includes(text));
    if (rows instanceof Error) throw rows;
    return rows;
  }
  const warehouse = { name: "lake", dialect: DATABRICKS, query };
  const listing = await reader.listTables(warehouse, ["main", "sales"]);
  const survey = { warehouse, listing, schema: ["main", "sales"], scansPerStatement: 5, beforeOf: () => before };
  const sights = {};
  for await (const each of measureTables(listing.tables, survey)) Object.assign(sights, Object.fromEntries(each));
  return { sights, scans: asked.filter((sql) => sql.includes("count(*)")).length };
}

test("Unity Catalog's tables are listed, and a first look reports only their recent commits", async () => {
  const commit = (version, days, operation) =>
    Object.assign(Array(13).fill(null), {
      0: version,
      1: new Date(Date.now() - days * DAY).toISOString(),
      4: operation,
    });
  const { sights } = await lookWith(DATABRICKS_CATALOG, {
    "`tables`": [["orders", "MANAGED", "DELTA", "All orders", null]],
    "`columns`": [["orders", "id", "bigint"]],
    "DESCRIBE HISTORY": [
      commit("3", 0.5, "OPTIMIZE"),
      commit("2", 1, "WRITE"),
      commit("1", 2, "WRITE"),
      commit("0", 90, "WRITE"),
    ],
    "count(*)": [["0", "42", null, null]],
  });
  expect(sights.orders).toMatchObject({
    table: { description: "All orders", columns: [["id", "bigint"]] },
    commits: [{ rows: null }, { rows: 42 }],
  });
});

test("a table that is too large, or whose scan ran out of time, is not scanned", async () => {
  const listed = { "`tables`": [["table", "events", null]], "`columns`": [] };
  const large = await lookWith(TRINO_CATALOG, { ...listed, "SHOW STATS": [[null, null, null, null, "6.0E9"]] });
  expect(large).toMatchObject({ scans: 0, sights: { events: { measure: { rows: null, method: "none" } } } });
  const slow = { ...listed, "SHOW STATS": [], "count(*)": new WarehouseError("timeout", "Cancelled.") };
  const first = await lookWith(TRINO_CATALOG, slow);
  expect([first.scans, (await lookWith(TRINO_CATALOG, slow, first.sights.events)).scans]).toEqual([1, 0]);
});
