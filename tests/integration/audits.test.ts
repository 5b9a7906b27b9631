// Great Expectations and Soda, from the file to the dataset's health.
import { expect, test } from "vitest";
import { LIMITS } from "@/lib/model/limits";
import { call, get, hoursAgo, importText, ok } from "../support/api";
import { readFixture } from "../support/samples";
import { resetStore, withEmptyStore } from "../support/store";

withEmptyStore();

const healthOf = async (name) => (await get(`datasets/${name}`)).health;

function validation(hours, suite, outcomes) {
  const results = Object.entries(outcomes).map(([column, success]) => ({
    success,
    expectation_config: { type: "expect_column_values_to_be_unique", kwargs: { column, batch_id: "shop-orders" } },
  }));
  return JSON.stringify({ success: true, results, suite_name: suite, meta: { validation_time: hoursAgo(hours) } });
}

function scan(hours, outcomes, { name = "nightly", source = "shop" } = {}) {
  const checks = Object.entries(outcomes).map(([name, outcome]) => ({
    name,
    outcome,
    table: "orders",
    dataSource: source,
  }));
  return JSON.stringify({
    definitionName: name,
    defaultDataSource: source,
    scanStartTimestamp: hoursAgo(hours),
    hasErrors: checks.length === 0,
    checks,
  });
}

test("an expectation that leaves its suite retires, in either order of arrival", async () => {
  const files = [validation(3, "a", { id: true, email: false }), validation(2, "a", { id: true })];
  for (const order of [files, files.toReversed()]) {
    await resetStore();
    for (const file of order) await importText("gx.json", file);
    expect(await healthOf("orders")).toBe("healthy");
  }
});

test("one suite's pass, or one data source's, does not hide another's failure", async () => {
  await importText("a.json", validation(3, "a", { id: false }));
  await importText("b.json", validation(2, "b", { id: true }));
  expect(await healthOf("orders")).toBe("unhealthy");
  await importText("a.json", scan(3, { "row_count > 0": "fail" }, { source: "bronze" }));
  await importText("b.json", scan(2, { "row_count > 0": "pass" }, { source: "silver" }));
  expect([await healthOf("orders@bronze"), await healthOf("orders@silver")]).toEqual(["unhealthy", "healthy"]);
});

test("a scan that could not run leaves its tables unknown until that same scan runs again", async () => {
  const steps = [
    [scan(5, { "row_count > 0": "pass" }), "healthy"],
    [scan(4, {}), "unknown"],
    [scan(3, { other: "pass" }, { name: "hourly" }), "unknown"],
    [scan(2, { "row_count > 0": "pass" }), "healthy"],
  ];
  for (const [file, health] of steps) {
    await importText("scan.json", file);
    expect(await healthOf("orders")).toBe(health);
  }
});

test.each([0, LIMITS.inlineParseBytes])(
  "a file says which hints it needs, and takes them (%i bytes more)",
  async (padding) => {
    const file =
      readFixture("great-expectations/1.25-describe.json").replaceAll("shop-orders", "a-b-c") + " ".repeat(padding);
    const refused = await call("POST", "imports?name=gx.json", file);
    expect(refused.body.error).toEqual({
      code: "invalid",
      needs: ["dataset", "at"],
      message: "gx.json: it names no dataset, and it has no time. Give --dataset and --at.",
    });
    expect((await call("POST", "imports?dataset=x&at=2025-03-02T10:00", file)).text).toContain("with Z or an offset");
    const path = "imports?dataset=sales.orders&at=2025-03-02T10:00:00Z&id=row";
    expect((await ok("POST", path, file)).notes).toContain("This format has no use for --id.");
    expect((await ok("POST", path, file)).lines[0]).toEqual({ what: "validations", added: 0, known: 1 });
    expect((await get("datasets/sales.orders/runs")).items).toMatchObject([{ at: "2025-03-02T10:00:00Z", total: 100 }]);
  },
);
