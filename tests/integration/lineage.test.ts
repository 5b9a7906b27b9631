import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { impactMessage } from "@/lib/model/impact-words";
import { call, get, hoursAgo, ok, sendRuns } from "../support/api";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const FAILING = { checks: [{ name: "ok", status: "fail" }] };
const run = (dataset, inputs = [], fields = {}) => ({
  dataset,
  id: "1",
  at: hoursAgo(1),
  inputs,
  checks: [{ name: "ok", status: "pass" }],
  ...fields,
});
const hopsOf = ({ items }) => items.map(({ name, hops }) => `${name} ${hops}`);
const namesOf = (nodes) => nodes.map(({ name }) => name).sort();
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe("impact", () => {
  test("a cycle lists each node once, and never the start", async () => {
    for (const id of ["1", "2"]) {
      await sendRuns(
        run("b", ["a", "b"], { id }),
        run("c", ["b"], { id, consumers: [{ name: "report", type: "report" }] }),
        run("a", ["c"], { id }),
      );
    }
    const impact = await get("datasets/A/impact");
    expect(hopsOf(impact)).toEqual(["report 3", "b 1", "c 2"]);
    expect(impact).toMatchObject({ totals: { consumers: 1, datasets: 2 }, next: null });
    const graph = await get("datasets/a/graph");
    expect(namesOf(graph.nodes)).toEqual(["a", "b", "c", "report"]);
    expect(graph.edges).toHaveLength(4);
  });

  test("owners and unhealthy sources are complete, whatever the page holds", async () => {
    const board = { name: "Board", owner: "Finance", contact: "fin@example.com" };
    await sendRuns(
      run("raw", [], FAILING),
      run("orders", ["raw", "rates"]),
      run("facts", ["orders"], { owner: "analytics" }),
      run("revenue", ["facts", "orders"], { owner: "finance", consumers: [board] }),
      run("extract", ["revenue"]),
    );
    const impact = await get("datasets/orders/impact?limit=2");
    expect(hopsOf(impact)).toEqual(["Board 2", "facts 1"]);
    expect(hopsOf(await get(`datasets/orders/impact?cursor=${impact.next}`))).toEqual(["revenue 1", "extract 2"]);
    expect(impact.upstream).toMatchObject({ datasets: 2, unhealthy: 1, nearestUnhealthy: [{ name: "raw", hops: 1 }] });
    expect(impactMessage(impact).split("\n").slice(1)).toEqual([
      "Downstream: 1 consumer and 3 datasets.",
      "- Finance (fin@example.com): Board and revenue",
      "- analytics: facts",
      "- No owner: extract",
    ]);
  });

  test("a consumer is found by its key, which a new name leaves alone", async () => {
    await sendRuns(run("orders", ["raw"], { consumers: [{ name: "Board" }] }));
    const [{ key }] = (await get("datasets/raw/impact")).items;
    await ok("PATCH", `datasets/${encodeURIComponent(key)}`, { displayName: "Board pack", owner: "finance" });
    expect(await get(`datasets/${encodeURIComponent(key)}/impact`)).toMatchObject({
      items: [],
      subject: { name: "Board pack", key, owner: "finance", health: null },
      upstream: { datasets: 2 },
    });
  });

  test("environments never mix, and bad input names its cause", async () => {
    await sendRuns(run("b", ["a"]), run("c", ["a"], { environment: "staging" }));
    expect(hopsOf(await get("datasets/a/impact"))).toEqual(["b 1"]);
    expect(hopsOf(await get("datasets/a/impact?environment=staging"))).toEqual(["c 1"]);
    expect((await call("GET", "datasets/c/impact")).status).toBe(404);
    expect((await call("GET", "datasets/a/impact?cursor=x")).body.error.message).toMatch(/^cursor: /);
    expect((await call("GET", `datasets/a/graph?expand=${times(21, () => "d1")}`)).text).toContain("up to 20 stubs");
  });
});

test("an observed edge lapses after 90 days, can still be shown, and comes back when seen again", async () => {
  const lastSeen = hoursAgo(91 * 24);
  await sendRuns(run("old", ["a"], { at: lastSeen }));
  expect(await get("lineage")).toMatchObject({ items: [], lapsedAt: lastSeen });
  await sendRuns(run("recent", ["a"], { at: hoursAgo(89 * 24) }));
  const impact = await get("datasets/a/impact");
  expect([hopsOf(impact), impact.lapsedAt]).toEqual([["recent 1"], lastSeen]);
  expect(hopsOf(await get("datasets/a/impact?lapsed=true"))).toEqual(["old 1", "recent 1"]);
  const { nodes, edges } = await get("datasets/a/graph?lapsed=true");
  expect(edges.filter(({ lapsed }) => lapsed).map(({ to }) => nodes.find(({ id }) => id === to).name)).toEqual(["old"]);

  await sendRuns(run("old", ["a"], { id: "2" }));
  expect(await get("datasets/a/impact")).toMatchObject({ totals: { datasets: 2 }, lapsedAt: null });
});

test("starting points are the unhealthy first, then by consumers and datasets reached", async () => {
  await sendRuns(
    run("b", ["a"]),
    run("c", ["b"], FAILING),
    run("y", ["x"], { owner: "Growth", consumers: [{ name: "Board" }] }),
    run("alone"),
  );
  const starts = await get("lineage");
  expect(starts.items.map(({ name }) => name)).toEqual(["c", "x", "y", "a", "b", "Board"]);
  expect(starts.linked).toEqual({ datasets: 5, consumers: 1, unhealthy: 1 });
  expect(await get("lineage?q=growth")).toMatchObject({ total: 1, items: [{ name: "y", inputs: 1 }] });
});

describe("large graphs", () => {
  test("a chain of 5,000 is listed whole across pages, and drawn in part", async () => {
    await sendRuns(
      ...times(4999, (index) =>
        run(`t${index + 1}`, [`t${index}`], index === 4998 ? { consumers: [{ name: "End" }] } : {}),
      ),
    );
    const hops = [];
    for (let cursor = "0"; cursor !== null; ) {
      const page = await get(`datasets/t0/impact?cursor=${cursor}`);
      expect([page.items.length, page.totals]).toEqual([500, { consumers: 1, datasets: 4999 }]);
      hops.push(...page.items.map((item) => item.hops));
      cursor = page.next;
    }
    expect(hops).toEqual([5000, ...times(4999, (index) => index + 1)]);

    const { nodes } = await get("datasets/t100/graph?depth=2");
    expect(namesOf(nodes)).toEqual(["t100", "t101", "t102", "t98", "t99"]);
    expect(namesOf(nodes.filter(({ hidden }) => hidden.length > 0))).toEqual(["t102", "t98"]);
    expect(namesOf((await get("datasets/t100/graph?depth=1&direction=upstream")).nodes)).toEqual(["t100", "t99"]);
  });

  test("a wide graph keeps its unhealthy nodes and paths to consumers, and stubs open 8 at a time", async () => {
    await sendRuns(
      ...times(300, (index) => run(`t${index}`, ["hub"], index === 250 ? FAILING : {})),
      run("mart", ["t299"], { consumers: [{ name: "Board" }] }),
    );
    const { nodes } = await get("datasets/hub/graph");
    expect(namesOf(nodes)).toEqual(expect.arrayContaining(["t250", "t299", "mart", "Board"]));
    expect(nodes).toHaveLength(1 + 8 + 2);
    const [{ count, stub }] = nodes[0].hidden;
    expect(count).toBe(292);
    const opened = await get(`datasets/hub/graph?expand=${stub},${stub}`);
    expect([opened.nodes.length, opened.nodes[0].hidden[0].count]).toEqual([27, 276]);
  });

  test("a crowd of unhealthy tables does not hide the way to a consumer", async () => {
    await sendRuns(
      ...times(40, (index) => run(`t${index}`, ["hub"], FAILING)),
      run("mart", ["hub"], { consumers: [{ name: "Board" }] }),
    );
    expect(namesOf((await get("datasets/hub/graph")).nodes)).toContain("Board");
  });
});

describe("tracing a column", () => {
  const namespace = "hive://lake";
  function input(path, type = "DIRECT") {
    const [name, field] = path.split(".");
    return { namespace, name: `db.${name}`, field, transformations: [{ type }] };
  }
  function write(table, fields, { dataset = [], at = hoursAgo(1) } = {}) {
    const columnLineage = {
      fields: Object.fromEntries(Object.entries(fields).map(([name, inputFields]) => [name, { inputFields }])),
      dataset,
    };
    return ok("POST", "lineage", {
      eventType: "COMPLETE",
      eventTime: at,
      run: { runId: randomUUID() },
      job: { namespace: "jobs", name: table },
      outputs: [{ namespace, name: `db.${table}`, facets: { columnLineage } }],
    });
  }
  async function trace(path, more = "") {
    const [table, column] = path.split(".");
    const { items } = await get(`datasets/db.${table}/trace?column=${column}${more}`);
    return items.map(
      (item) => `${item.side} ${item.hops} ${item.name.slice(3)}.${item.column}${item.indirect ? " indirect" : ""}`,
    );
  }

  test("it follows that column only, both ways, and marks what is reached only indirectly", async () => {
    await write("orders", { amount: [input("raw.total")], id: [input("raw.id")] });
    await write("facts", { gross: [input("orders.amount")], band: [input("orders.amount", "INDIRECT")] });
    await write("mart", { revenue: [input("facts.gross"), input("facts.band")], label: [input("facts.band")] });
    expect(await trace("orders.AMOUNT")).toEqual([
      "upstream 1 raw.total",
      "downstream 1 facts.band indirect",
      "downstream 1 facts.gross",
      "downstream 2 mart.label indirect",
      "downstream 2 mart.revenue",
    ]);
    const graph = await get("datasets/db.orders/graph?column=amount");
    expect(graph.columns).toEqual(["amount", "id"]);
    expect([graph.nodes.length, graph.edges.length, graph.edges.filter(({ indirect }) => indirect).length]).toEqual([
      6, 6, 1,
    ]);
  });

  test("a filter's column reaches every column of its output", async () => {
    await write("paid", { amount: [input("orders.amount")] }, { dataset: [input("orders.state", "INDIRECT")] });
    await write("mart", { revenue: [input("paid.amount")] });
    expect(await trace("orders.state")).toEqual(["downstream 1 paid.* indirect", "downstream 2 mart.revenue indirect"]);
    expect(await trace("mart.revenue")).toEqual([
      "upstream 1 paid.amount",
      "upstream 2 orders.amount",
      "upstream 2 orders.state indirect",
    ]);
  });

  test("a cycle ends, and a column that is no longer read lapses", async () => {
    await write("b", { x: [input("a.legacy")] }, { at: hoursAgo(100 * 24) });
    await write("b", { x: [input("a.x")] });
    await write("a", { x: [input("b.x")] });
    expect(await trace("b.x")).toEqual(["upstream 1 a.x", "downstream 1 a.x"]);
    expect(await trace("b.x", "&lapsed=true")).toContain("upstream 1 a.legacy");
  });
});
