import { describe, expect, test } from "vitest";
import { formatDate } from "@/lib/model/format";
import { DatasetHistory, DatasetView } from "@/lib/model/views/dataset";
import { RunDetail } from "@/lib/model/views/runs";
import { call, get, hoursAgo, sendRuns } from "../support/api";
import { dayAgo, daysAgo, pagesOf, pathOf } from "../support/datasets";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const dataset = "shop.orders";
const names = (items) => items.map(({ name }) => name);
const audit = (name, status, fields = {}) => ({
  dataset: name,
  id: "a",
  at: hoursAgo(1),
  checks: [{ name: "c", status }],
  ...fields,
});

/** A load of 1,000 rows. `broken` gives each rule's action and failed count. */
function load(age, broken, fields = {}) {
  const checks = Object.entries<[string, number]>(broken).map(([name, [action, failed]]) => ({
    name,
    action,
    failed,
    passed: 1000 - failed,
  }));
  const removedBy = (wanted) => checks.reduce((sum, { action, failed }) => sum + (action === wanted ? failed : 0), 0);
  const rows = { received: 1000, dropped: removedBy("drop"), quarantined: removedBy("quarantine") };
  return { dataset, id: `load-${age}`, at: daysAgo(age), rows, checks, ...fields };
}

describe("a dataset", () => {
  test("says what is wrong and since when, with its checks worst first", async () => {
    const [failedAt, checks] = [
      daysAgo(2),
      [
        { name: "fine", status: "pass" },
        { name: "few", action: "warn", passed: 99, failed: 1 },
        { name: "many", action: "warn", passed: 90, failed: 10 },
        { name: "broken", status: "error" },
        { name: "unique_id", action: "fail", passed: 97, failed: 3 },
      ],
    ];
    await sendRuns(
      { dataset, id: "1", at: daysAgo(9), owner: "sales", checks: [{ name: "silent", status: "pass" }] },
      { dataset, id: "2", at: failedAt, checks },
      { dataset, id: "3", at: daysAgo(1), checks },
    );
    const view = DatasetView.parse(await get(pathOf(dataset)));
    expect(view).toMatchObject({
      name: dataset,
      health: "unhealthy",
      healthSince: failedAt,
      owner: "sales",
      dropRate: null,
    });
    expect(view.because).toContain("unique_id failed on 3 of 100 rows.");
    expect(view.checks.map(({ name, status, overdue }) => [name, status, overdue])).toEqual([
      ["unique_id", "fail", false],
      ["broken", "error", false],
      ["silent", "pass", true],
      ["many", "warn", false],
      ["few", "warn", false],
      ["fine", "pass", false],
    ]);
  });

  test("names who is hit, consumers first, and what is unhealthy upstream, furthest first", async () => {
    await sendRuns(
      audit("raw", "fail"),
      audit("lookup", "pass"),
      audit("clean", "fail", { inputs: ["raw", "lookup"] }),
      audit(dataset, "fail", { inputs: ["clean", "mart"] }),
      audit("mart", "pass", { inputs: [dataset], consumers: [{ name: "Revenue", owner: "finance" }] }),
    );
    const { downstream, upstream } = await get(pathOf(dataset));
    expect(downstream).toMatchObject({
      consumers: 1,
      datasets: 1,
      first: [
        { name: "Revenue", hops: 2, owner: "finance" },
        { name: "mart", hops: 1 },
      ],
    });
    expect(upstream).toMatchObject({
      unhealthy: 2,
      first: [
        { name: "raw", hops: 2 },
        { name: "clean", hops: 1 },
      ],
    });
  });

  test.each(["s3://bucket/a b/100%.csv", "a%2fb", "données.注文?#"])("can be named %s", async (name) => {
    await sendRuns(audit(name, "pass", { id: "a/b%", checks: [{ name: "x/y %", status: "pass" }] }));
    expect((await get(pathOf(name.toUpperCase()))).name).toBe(name);
    expect((await get(pathOf(name, "/runs/a%2Fb%25"))).id).toBe("a/b%");
    expect((await get(pathOf(name, "/checks/x%2Fy%20%25/results"))).items).toHaveLength(1);
  });

  test("is not found in another environment, nor is a run or check that it lacks", async () => {
    await sendRuns(audit(dataset, "pass"));
    for (const rest of ["?environment=staging", "/runs/none", "/checks/none/results"]) {
      expect((await call("GET", pathOf(dataset, rest))).status).toBe(404);
    }
  });
});

describe("its runs", () => {
  test("come back as run records, without their quarantined rows", async () => {
    const record = {
      dataset,
      id: "load-1",
      at: daysAgo(1),
      pipeline: "sales",
      update: "u-77",
      flow: "orders_silver",
      rows: { received: 1000, accepted: 969, dropped: 30, quarantined: 1 },
      stopped: false,
      checks: [{ name: "has_email", kind: "validity", action: "quarantine", status: "warn", passed: 999, failed: 1 }],
    };
    await sendRuns({ ...record, quarantine: [{ reasons: ["has_email"], values: { email: "none" } }] });
    const page = await get(pathOf(dataset, "/runs"));
    expect(page).toMatchObject({ items: [record], next: null });
    expect(page.items[0]).not.toHaveProperty("quarantine");
  });

  test("are paged newest first, once each, even at the same instant", async () => {
    const ages = { a: 3, b: 1, c: 2, d: 2, e: 2 };
    for (const [id, age] of Object.entries(ages)) await sendRuns(load(age, { r: ["drop", 0] }, { id }));
    const ids = async (filter) =>
      (await pagesOf((cursor) => get(pathOf(dataset, `/runs?limit=2&cursor=${cursor}${filter}`)))).map((page) =>
        page.map(({ id }) => id).join(""),
      );
    expect(await ids("")).toEqual(["be", "dc", "a"]);
    expect(await ids(`&day=${dayAgo(2)}`)).toEqual(["ed", "c"]);
    expect((await call("GET", pathOf(dataset, "/runs?cursor=x"))).body.error.message).toContain("cursor");
  });

  test("account for every quarantined row", async () => {
    const quarantine = [{ reasons: ["r"] }, { reasons: ["r"] }];
    await sendRuns(
      load(3, { r: ["quarantine", 7] }, { delivery: "d", quarantine }),
      load(2, { r: ["quarantine", 5] }, { delivery: "d", quarantine }),
      load(1, { r: ["quarantine", 900] }, { delivery: "d", quarantine, stopped: true }),
    );
    const run = async (age) => RunDetail.parse(await get(pathOf(dataset, `/runs/load-${age}`)));
    expect(await run(3)).toMatchObject({ replacedBy: "load-2", queue: { pending: 0, superseded: 7, external: 0 } });
    expect(await run(2)).toMatchObject({ replacedBy: null, queue: { pending: 2, superseded: 0, external: 3 } });
    expect(await run(1)).toMatchObject({
      hasSample: true,
      rows: { quarantined: 900 },
      queue: { pending: 0, superseded: 0, external: 0 },
    });
  });

  test("give a check its history within the range", async () => {
    await sendRuns(
      load(40, { r: ["drop", 9] }),
      load(3, { r: ["drop", 0] }),
      load(2, { other: ["drop", 1] }),
      load(1, { r: ["drop", 4] }),
    );
    const results = (range) =>
      pagesOf((cursor) => get(pathOf(dataset, `/checks/r/results?limit=1&range=${range}&cursor=${cursor}`)));
    expect((await results("30d")).flat()).toMatchObject([
      { run: "load-1", status: "warn", failed: 4, passed: 996 },
      { run: "load-3", status: "pass", failed: 0 },
    ]);
    expect(await results("90d")).toHaveLength(3);
  });
});

describe("its history", () => {
  const history = async (query = "") => DatasetHistory.parse(await get(pathOf(dataset, `/history${query}`)));
  const sendDays = (brokenOn) => sendRuns(...Array.from({ length: 12 }, (_, age) => load(age, brokenOn(age))));

  test("sums counts before dividing, and leaves stopped loads out", async () => {
    await sendRuns(
      load(2, { a: ["drop", 10], b: ["quarantine", 20] }),
      load(2, { a: ["drop", 70] }, { id: "large", rows: { received: 9000, dropped: 70 } }),
      load(1, { a: ["drop", 500] }, { stopped: true }),
    );
    const { totals, days, expectations } = await history();
    expect(totals).toEqual({
      runs: 3,
      stopped: 1,
      received: 10_000,
      accepted: 9900,
      dropped: 80,
      quarantined: 20,
      dropRate: 0.01,
    });
    expect(days.map(({ day, dropRate, stopped }) => [day, dropRate, stopped])).toEqual([
      [dayAgo(2), 0.01, 0],
      [dayAgo(1), null, 1],
    ]);
    expect(expectations).toEqual([
      { name: "a", action: "drop", failed: 80, days: [{ day: dayAgo(2), failed: 80 }] },
      { name: "b", action: "quarantine", failed: 20, days: [{ day: dayAgo(2), failed: 20 }] },
    ]);
  });

  test("blames a rise on the rule that rose most: not the largest, and never one that warns", async () => {
    await sendDays((age) => ({
      always_large: ["drop", 100],
      currency: ["quarantine", age <= 2 ? 80 : 1],
      rose_less: ["drop", age <= 2 ? 20 : 0],
      only_warns: ["warn", age <= 2 ? 150 : 0],
    }));
    const { rise, expectations } = await history();
    expect(names(expectations)[0]).toBe("always_large");
    expect(rise).toEqual({
      expectation: "currency",
      day: dayAgo(0),
      since: dayAgo(2),
      share: 0.08,
      usualShare: 0.001,
      because: `currency broke 80 of 1,000 rows (8%) on ${formatDate(daysAgo(0))}; usually 0.1%. The rise began on ${formatDate(daysAgo(2))}.`,
    });
    expect((await history(`?from=${dayAgo(0)}`)).rise).toEqual(rise);
  });

  test("finds a rise that is over, while the range holds it", async () => {
    await sendDays((age) => ({ r: ["drop", age === 8 ? 50 : 0] }));
    expect((await history()).rise).toMatchObject({ day: dayAgo(8), since: dayAgo(8), share: 0.05, usualShare: 0 });
    expect((await history("?range=7d")).rise).toBeNull();
  });

  test("does not call noise a rise", async () => {
    await sendDays((age) => ({ r: ["drop", age === 0 ? 3 : 1] }));
    expect((await history()).rise).toBeNull();
  });
});
