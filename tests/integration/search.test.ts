import { expect, test } from "vitest";
import { call, get, hoursAgo, ok, sendRuns } from "../support/api";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const run = (dataset, fields = {}) => ({
  dataset,
  id: "1",
  at: hoursAgo(1),
  checks: [{ name: "has_email", status: "pass" }],
  ...fields,
});
const search = async (q, more = "") => (await get(`search?q=${encodeURIComponent(q)}${more}`)).items;
const namesFor = async (q, more = "") => (await search(q, more)).map(({ name }) => name);

test("every kind of thing is found, with the link to its page", async () => {
  const checks = [{ name: "sales > 0", status: "fail" }];
  await sendRuns(
    run("sales.orders", {
      owner: "Sales team",
      pipeline: "sales_nightly",
      consumers: [{ name: "Sales board" }],
      checks,
    }),
  );
  const hits = await search("SALES");
  expect(Object.fromEntries(hits.map(({ kind, link }) => [kind, link]))).toEqual({
    dataset: "/datasets/sales.orders",
    consumer: "/lineage?dataset=consumer%3Asales+board",
    pipeline: "/pipelines?pipeline=sales_nightly",
    owner: "/datasets?owner=Sales+team",
    schema: "/datasets?schema=sales",
    check: "/datasets/sales.orders?check=sales+%3E+0",
  });
  expect(hits.find(({ kind }) => kind === "dataset").health).toBe("unhealthy");
});

test("a table's own name beats its start, which beats a word in it, which beats letters in it", async () => {
  await sendRuns(
    ...["db.reorders", "db.old_orders", "db.orders_2020", "warehouse.sales.orders"].map((name) => run(name)),
  );
  expect(await namesFor("orders")).toEqual([
    "warehouse.sales.orders",
    "db.orders_2020",
    "db.old_orders",
    "db.reorders",
  ]);
  expect(await namesFor("orders", "&limit=1")).toEqual(["warehouse.sales.orders"]);
  expect(await namesFor('`warehouse`."Sales".orders')).toEqual(["warehouse.sales.orders"]);
});

test("every word must match, and a check borrows its dataset's name", async () => {
  await sendRuns(run("sales.orders"), run("raw.orders"), run("sales.refunds"));
  expect(await namesFor("orders sales")).toEqual(["sales.orders"]);
  expect(await search("refunds email")).toMatchObject([{ kind: "check", name: "has_email", detail: "sales.refunds" }]);
  for (const nothing of ["", "  ", "%", "orders nothing", ".*"]) expect(await search(nothing)).toEqual([]);
  expect((await call("GET", `search?q=${"x".repeat(201)}`)).status).toBe(400);
});

test("an alias finds its dataset, once", async () => {
  await sendRuns(run("sales.orders", { checks: [] }));
  await ok("POST", "datasets/sales.orders/aliases", { alias: "legacy.orders" });
  expect(await search("legacy")).toMatchObject([{ name: "sales.orders", detail: "legacy.orders" }]);
  expect(await search("orders")).toMatchObject([{ name: "sales.orders", detail: null }]);
});

test("it follows new names, owners and health, and keeps to its environment", async () => {
  await sendRuns(run("sales.orders", { at: hoursAgo(2) }), run("sales.secret", { environment: "staging" }));
  expect(await search("secret")).toEqual([]);
  expect(await namesFor("secret", "&environment=staging")).toEqual(["sales.secret"]);
  await sendRuns(run("sales.orders", { id: "2", owner: "growth", checks: [{ name: "has_email", status: "fail" }] }));
  expect(await search("growth")).toMatchObject([{ kind: "owner" }]);
  expect(await search("orders")).toMatchObject([{ health: "unhealthy" }]);
  await sendRuns(run("sales.refunds"));
  expect(await namesFor("refunds")).toEqual(["sales.refunds"]);
});

test("a short list of matches is the start of a longer one, also among checks of one name", async () => {
  await sendRuns(...["z.mail", "b.mailing", "y.orders", "a.orders", "c.email", "a.mail"].map((name) => run(name)));
  for (const q of ["mail", "has", "orders email"]) {
    const all = await search(q, "&limit=20");
    expect(all.length, q).toBeGreaterThan(1);
    for (const limit of [1, 2, 5]) expect(await search(q, `&limit=${limit}`), q).toEqual(all.slice(0, limit));
  }
});
