import { describe, expect, test } from "vitest";
import { fractionToPercent, percentToFraction } from "@/lib/model/percent";
import { addToken } from "../support/access";
import { call, get, hoursAgo, ok, sendRuns } from "../support/api";
import { daysAgo, pathOf } from "../support/datasets";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const dataset = "shop.orders";
const read = (name = dataset) => get(pathOf(name));
const edit = (change, name = dataset) => ok("PATCH", pathOf(name), change);
const retireCheck = (name, retired) => call("PATCH", pathOf(dataset, `/checks/${name}`), { retired });
const names = (items) => items.map(({ name }) => name);
const actions = async () => (await get("audit")).items.map(({ action }) => action).reverse();
const soon = () => new Date(Date.now() + 1).toISOString();

function run(id, at, statuses = { c: "pass" } as object, fields = {}) {
  return { dataset, id, at, checks: Object.entries(statuses).map(([name, status]) => ({ name, status })), ...fields };
}

describe("details", () => {
  test("an owner set by hand outlasts imports, until it is cleared", async () => {
    await sendRuns(run("1", hoursAgo(3), undefined, { owner: "imported" }));
    await edit({ owner: "sales", description: " One row an order. " });
    await sendRuns(run("2", soon(), undefined, { owner: "imported" }));
    expect(await read()).toMatchObject({ owner: "sales", description: "One row an order." });

    await edit({ owner: null });
    expect(await read()).toMatchObject({ owner: null, description: "One row an order." });
    await sendRuns(run("3", soon(), undefined, { owner: "imported" }));
    expect((await read()).owner).toBe("imported");
    expect(await actions()).toEqual(["dataset.owner", "dataset.description", "dataset.owner"]);
  });

  test("a new drop limit judges the past again, and a rate exactly at it is not over it", async () => {
    const load = (age, dropped) => run(`${age}`, daysAgo(age), undefined, { rows: { received: 1000, dropped } });
    await sendRuns(load(3, 1), load(2, 7), load(1, 7));
    const healths = async () => (await get(pathOf(dataset, "/history"))).days.map(({ health }) => health);

    await edit({ dropLimit: 0.005 });
    expect(await read()).toMatchObject({ health: "unhealthy", healthSince: daysAgo(2) });
    expect(await healths()).toEqual(["healthy", "unhealthy", "unhealthy"]);

    // 0.7 / 100 is just under 7 / 1000.
    await edit({ dropLimit: percentToFraction(0.7) });
    expect(await read()).toMatchObject({ health: "healthy", dropLimit: 0.007 });
    expect(fractionToPercent(0.007)).toBe(0.7);
    expect(await healths()).toEqual(["healthy", "healthy", "healthy"]);
  });

  test("the expected interval decides when silence is overdue", async () => {
    await sendRuns(run("1", daysAgo(3)));
    await edit({ intervalHours: 24 });
    expect(await read()).toMatchObject({ health: "unknown", healthSince: daysAgo(2), checks: [{ overdue: true }] });
    await edit({ intervalHours: null });
    expect((await read()).health).toBe("healthy");
  });

  test("a consumer can be renamed and given an owner, which imports leave alone", async () => {
    const consumers = [{ name: "rev_dash_v2", owner: "nobody" }];
    await sendRuns(run("1", hoursAgo(1), undefined, { consumers }));
    await edit({ displayName: "Revenue", owner: "finance" }, "consumer:rev_dash_v2");
    await sendRuns(run("2", soon(), undefined, { consumers }));
    expect((await read()).downstream.first).toMatchObject([{ name: "Revenue", owner: "finance" }]);
    expect((await call("PATCH", pathOf("consumer:rev_dash_v2"), { dropLimit: 0.1 })).status).toBe(400);
  });

  test.each([
    [{ dropLimit: 5 }, "dropLimit: is a fraction from 0 to 1"],
    [{ intervalHours: 0 }, "intervalHours: is a number of hours"],
    [{ droplimit: 0.1 }, "droplimit"],
    [{ displayName: "Orders" }, "Only a consumer can be renamed"],
  ])("%j is refused, and nothing is changed", async (change, message) => {
    await sendRuns(run("1", hoursAgo(1)));
    const { status, body } = await call("PATCH", pathOf(dataset), { owner: "sales", ...change });
    expect([status, body.error.message]).toEqual([400, expect.stringContaining(message)]);
    expect((await read()).owner).toBeNull();
    expect(await actions()).toEqual([]);
  });

  test("every edit needs an editor, in their own environment", async () => {
    await sendRuns(run("1", hoursAgo(1)), run("1", hoursAgo(1), undefined, { dataset: "other" }));
    const refused = [
      await addToken("viewer"),
      await addToken("ingest"),
      await addToken("editor", { environment: "staging" }),
    ];
    const editor = await addToken("editor");
    for (const [method, rest, fields] of [
      ["PATCH", "", { owner: "x" }],
      ["PATCH", "/checks/c", { retired: true }],
      ["POST", "/aliases", { alias: "x" }],
      ["DELETE", "/aliases", { alias: "x" }],
      ["POST", "/merge", { from: "other" }],
    ] as const) {
      const attempt = async (who) =>
        (await call(method, pathOf(dataset, rest), { ...fields, environment: "production" }, who)).status;
      for (const who of refused) expect(await attempt(who)).toBe(403);
      expect(await attempt(editor)).toBe(200);
    }
  });
});

describe("retiring", () => {
  test("a retired check stops counting, until it is restored or reported again", async () => {
    await sendRuns(run("1", hoursAgo(2), { old: "fail", c: "pass" }));
    await retireCheck("old", true);
    expect(await read()).toMatchObject({
      health: "healthy",
      checks: [{ name: "c" }],
      retiredChecks: [{ name: "old", restorable: true }],
    });

    await sendRuns(run("2", new Date().toISOString()));
    await retireCheck("old", false);
    expect(await read()).toMatchObject({ health: "unhealthy", retiredChecks: [] });

    await retireCheck("old", true);
    await sendRuns(run("late", hoursAgo(1), { old: "fail" }));
    expect((await read()).health).toBe("healthy");
    await sendRuns(run("3", soon(), { old: "fail" }));
    expect(await read()).toMatchObject({ health: "unhealthy", retiredChecks: [] });
    expect(await actions()).toEqual(["check.retire", "check.restore", "check.retire"]);
  });

  test("retiring its only check does not make a dataset healthy", async () => {
    await sendRuns(run("1", hoursAgo(2), { c: "fail" }));
    await retireCheck("c", true);
    expect((await read()).health).toBe("unmonitored");
  });

  test("a retired dataset leaves lineage, until it is restored or reported again", async () => {
    const at = daysAgo(1);
    await sendRuns(run("1", at, { c: "fail", d: "pass" }, { inputs: ["raw"] }));
    await edit({ retired: true });
    expect(await read()).toMatchObject({ health: "retired", restorable: true, checks: [] });
    expect((await read("raw")).downstream.datasets).toBe(0);
    expect((await retireCheck("c", false)).status).toBe(409);

    await edit({ retired: false });
    expect(await read()).toMatchObject({ health: "unhealthy", healthSince: at });
    expect((await read("raw")).downstream.datasets).toBe(1);

    await edit({ retired: true });
    await sendRuns(run("2", soon(), { d: "pass" }));
    expect(await read()).toMatchObject({ health: "healthy", checks: [{ name: "d" }], retiredChecks: [{ name: "c" }] });
  });

  test("what has a result ahead of the clock cannot be retired yet, and says so", async () => {
    await sendRuns(run("1", hoursAgo(-0.5)));
    expect((await retireCheck("c", true)).body.error.message).toContain("ahead of the server's clock");
  });
});

describe("names", () => {
  const alias = (method, name) => call(method, pathOf(dataset, "/aliases"), { alias: name });

  test("an alias opens its dataset and takes its runs, until it is removed", async () => {
    await sendRuns(run("1", hoursAgo(3)));
    await alias("POST", "`Main`.Orders");
    await sendRuns(run("2", hoursAgo(2), { c: "fail" }, { dataset: "main.orders" }));
    expect(await read("main.orders")).toMatchObject({ name: dataset, aliases: ["main.orders"], health: "unhealthy" });

    await alias("DELETE", "main.orders");
    await sendRuns(run("3", hoursAgo(1), undefined, { dataset: "main.orders" }));
    expect(await read("main.orders")).toMatchObject({ name: "main.orders", health: "healthy" });
    expect(await read()).toMatchObject({ aliases: [], health: "unhealthy" });
    expect((await alias("DELETE", dataset)).status).toBe(400);
    expect((await alias("DELETE", "main.orders")).status).toBe(404);
  });

  test("another dataset's name is no alias: a merge brings its runs, checks, rows and lineage", async () => {
    await sendRuns(
      run("1", daysAgo(2), { c: "pass" }, { owner: "sales", rows: { received: 100, dropped: 1 } }),
      run(
        "2",
        daysAgo(1),
        { c: "fail", d: "pass" },
        {
          dataset: "twin",
          owner: "others",
          rows: { received: 300, quarantined: 3 },
          quarantine: [{ reasons: ["c"] }],
          consumers: [{ name: "Revenue" }],
        },
      ),
    );
    const refusal = await alias("POST", "twin");
    expect([refusal.status, refusal.body.error.message]).toEqual([409, expect.stringContaining("merge")]);

    await ok("POST", pathOf(dataset, "/merge"), { from: "twin" });
    const merged = await read("twin");
    expect(merged).toMatchObject({
      name: dataset,
      owner: "sales",
      aliases: ["twin"],
      health: "unhealthy",
      pending: 1,
      downstream: { consumers: 1 },
    });
    expect(names(merged.checks)).toEqual(["c", "d"]);
    expect((await get(pathOf(dataset, "/history"))).totals).toMatchObject({ runs: 2, received: 400, dropRate: 0.01 });
    expect((await call("POST", pathOf(dataset, "/merge"), { from: "twin" })).status).toBe(409);
    expect((await call("POST", pathOf(dataset, "/merge"), { from: "consumer:revenue" })).status).toBe(400);
  });
});
