import fc from "fast-check";
import { expect, test } from "vitest";
import { groupBy } from "@/lib/model/collections";
import { TIMING } from "@/lib/model/incidents/vocabulary";
import { DAY, HOUR } from "@/lib/model/time";
import { deliverDue } from "@/lib/services/alerts/outbox/deliver";
import { notifyOfIncidents } from "@/lib/services/incidents/notify";
import { aMailbox, aReceiver } from "../support/alerts";
import { get, hoursAgo, ok, sendRuns } from "../support/api";
import {
  audit,
  declare,
  fail,
  incidents,
  mend,
  pass,
  queuedMessages,
  timelineOf,
  told,
  unresolved,
  withStoppedClock,
} from "../support/incidents";
import { addChannel } from "../support/receivers";
import { resetStore, withEmptyStore } from "../support/store";

withEmptyStore();
withStoppedClock();

const declareChain = () =>
  declare({ raw: "platform", orders: "sales", revenue: "finance", margin: "finance" }, [
    "raw>orders",
    "orders>revenue",
    "orders>margin",
  ]);

async function membersByCause() {
  const views = await Promise.all((await incidents("state=unresolved")).map(({ id }) => get(`incidents/${id}`)));
  return Object.fromEntries(views.map(({ dataset, members }) => [dataset, members.map(({ name }) => name).sort()]));
}

test("500 datasets that fail before their cause is reported are one incident, and one message a team", async () => {
  const below = Array.from({ length: 500 }, (_, index) => `mart_${index}`);
  const owners = Object.fromEntries(below.map((name, index) => [name, `team_${index % 5}`]));
  await declare(
    { ...owners, raw: "team_0" },
    below.map((name, index) => `${index < 50 ? "raw" : below[index % 50]}>${name}`),
  );
  await fail(...below.slice(100));
  await pass(5000);
  await fail(...below.slice(0, 100));
  await pass(5000);
  await fail("raw");
  await pass();
  expect(await incidents()).toMatchObject([{ dataset: "raw", datasets: 501, failing: 501 }]);
  expect((await told()).sort()).toEqual(["team_0 opened", ...[1, 2, 3, 4].map((team) => `team_${team} affected`)]);
});

test("a cause reported late takes over the incidents below it, and pages only those who had not heard", async () => {
  await declareChain();
  await fail("revenue", "margin");
  await pass();
  const [second, first] = await incidents();
  await ok("POST", `incidents/${first.id}/acknowledge`);
  await ok("POST", `incidents/${second.id}/comments`, { text: "Looking" });
  await pass(HOUR);
  await fail("raw");
  await pass();
  expect(await incidents()).toMatchObject([{ id: first.id, dataset: "raw", state: "open", datasets: 3 }]);
  expect(await get(`incidents/${second.id}`)).toMatchObject({ id: first.id });
  expect(await timelineOf(first.id)).toMatch(/Looking[\s\S]*The likely cause is now raw/);
  await fail("orders");
  await pass();
  expect(await told()).toEqual(["finance opened", "finance opened", "platform opened", "sales affected"]);
  await mend("raw", "orders", "revenue", "margin");
  await pass();
  expect((await told()).slice(4).sort()).toEqual(["finance resolved", "platform resolved", "sales resolved"]);
});

test("pages that went out before a merge are acknowledged and resolved with the survivor, and mailed of once", async () => {
  const [pager, mailbox] = [await aReceiver(), await aMailbox()];
  await declareChain();
  await addChannel(ok, "finance", "pagerduty", pager);
  await addChannel(ok, "finance", "email", mailbox);
  await fail("revenue", "margin");
  await pass();
  // It has no channel, so its alerts fall back to the team that has been paged already.
  await fail("orders");
  await pass();
  await ok("POST", `incidents/${(await incidents())[0].id}/acknowledge`);
  await mend("orders", "revenue", "margin");
  await pass();
  await deliverDue();
  const actions = groupBy(pager.requests, ({ body }) => body.dedup_key).values();
  expect(Array.from(actions, (requests) => requests.map(({ body }) => body.event_action))).toEqual([
    ["trigger", "acknowledge", "resolve"],
    ["trigger", "acknowledge", "resolve"],
  ]);
  expect(mailbox.mails.map(({ subject }) => subject).sort()).toEqual([
    "[Sluice] Resolved: orders has recovered",
    "[Sluice] margin: unique_id failed",
    "[Sluice] revenue: unique_id failed",
  ]);
});

test("a team that owns both the effect and the late cause is paged once", async () => {
  await declare({ raw: "sales", orders: "Sales" }, ["raw>orders"]);
  for (const name of ["orders", "raw"]) {
    await fail(name);
    await pass();
  }
  expect(await told()).toEqual(["Sales opened"]);
  expect(await timelineOf((await incidents())[0].id)).toContain("paged for this incident already");
});

test("lineage that arrives after the failures still ties them together, cycles and all", async () => {
  await fail("a", "b", "c");
  expect(await incidents()).toHaveLength(3);
  await declare({}, ["a>b", "b>a", "b>c"]);
  expect(await membersByCause()).toEqual({ a: ["a", "b", "c"] });
});

test("what fails days later, or below a check that merely broke, is its owner's own incident", async () => {
  await declareChain();
  await sendRuns(audit("raw", { a: "error" }), audit("orders", { a: "fail" }), audit("margin", { a: "fail" }));
  await pass(3 * DAY);
  await fail("revenue", "margin");
  await pass();
  expect(await unresolved()).toEqual(["margin", "orders", "raw", "revenue"]);
  expect((await told()).filter((line) => line === "finance opened")).toHaveLength(2);
});

test("datasets that outlast their cause have time to catch up, and then page their owner once", async () => {
  await declareChain();
  await fail("orders", "revenue", "margin");
  await pass();
  await mend("orders");
  await pass();
  expect(await incidents()).toMatchObject([{ dataset: "orders", state: "open", failing: 2 }]);
  expect(await told()).toEqual(["sales opened", "finance affected", "sales resolved"]);
  await pass(TIMING.catchUp);
  await pass();
  expect(await incidents()).toMatchObject([
    { owner: "finance", state: "open", failing: 2 },
    { dataset: "orders", state: "resolved" },
  ]);
  expect((await told()).slice(3)).toEqual(["finance opened"]);
  expect((await queuedMessages()).at(-1).sentences.join(" ")).toMatch(/2 datasets still fail, although the cause/);
  await mend("revenue", "margin");
  await pass();
  expect((await told()).slice(4)).toEqual(["finance resolved"]);
});

test("a dataset that is built again after its cause recovered, and fails, pages at once", async () => {
  await declareChain();
  await fail("orders", "revenue");
  await pass();
  await mend("orders");
  await pass();
  await fail("revenue");
  await pass();
  expect(await unresolved()).toEqual(["revenue"]);
  expect((await told()).at(-1)).toBe("finance opened");
});

test("the evidence names the delivery, the expectation that moved, and the schema and contract changes before it", async () => {
  await declareChain();
  const text = (columns) => `dataset: raw\nsource: { path: raw.csv }\ncolumns: { ${columns} }`;
  await ok("POST", "contracts", { text: text("id: {}, fax: {}"), at: hoursAgo(200) });
  await ok("POST", "contracts", { text: text("id: {}"), at: hoursAgo(3) });
  const load = (delivery, hours, failed, columns) => ({
    ...{ dataset: "orders", id: delivery, delivery, at: hoursAgo(hours), rows: { received: 1000, dropped: failed } },
    checks: [
      { name: "has_id", action: "drop", failed, passed: 1000 - failed },
      { name: "no_extra_columns", status: columns },
    ],
  });
  await sendRuns(load("monday", 25, 1, "pass"), load("tuesday", 1, 90, "warn"));
  await fail("revenue");
  const { evidence } = await get(`incidents/${(await incidents())[0].id}`);
  expect(evidence.map(({ text }) => text)).toEqual([
    "It is the furthest upstream of 2 datasets that failed close together.",
    expect.stringContaining("It began with the delivery tuesday"),
    expect.stringContaining("Its schema changed in that run"),
    "The share of rows that break has_id went from 0.1% to 9%.",
    "The contract of raw, upstream, changed 2 hours before. Column fax was removed or renamed.",
  ]);
});

test("merging two failing datasets merges their incidents, and a merge that mends one resolves it", async () => {
  await fail("orders", "orders_v2");
  await pass();
  await ok("POST", "datasets/orders/merge", { from: "orders_v2" });
  expect(await incidents()).toMatchObject([{ dataset: "orders", datasets: 1, state: "open" }]);
  await mend("orders_v3");
  await ok("POST", "datasets/orders_v3/merge", { from: "orders" });
  expect(await incidents()).toMatchObject([{ dataset: "orders_v3", state: "resolved" }]);
});

const NODES = ["a", "b", "c", "d", "e", "f"];
const EDGES = NODES.flatMap((from) => NODES.filter((to) => to !== from).map((to) => `${from}>${to}`));

test("any order of reports gives the same incidents, and no team hears twice of one dataset", async () => {
  const estates = fc.record({
    edges: fc.subarray(EDGES, { minLength: 2, maxLength: 7 }),
    teams: fc.array(fc.constantFrom("red", "green", "blue"), { minLength: 6, maxLength: 6 }),
    ages: fc.array(fc.integer({ min: 0, max: 12 }), { minLength: 6, maxLength: 6 }),
    order: fc.shuffledSubarray(NODES, { minLength: 3 }),
    isSlow: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(estates, async ({ edges, teams, ages, order, isSlow }) => {
      const owners = Object.fromEntries(NODES.map((name, index) => [name, teams[index]]));
      const start = Date.now();
      const runs = order.map((name) =>
        audit(name, { a: "fail" }, { at: new Date(start - ages[NODES.indexOf(name)] * HOUR).toISOString() }),
      );
      async function outcome(report) {
        await resetStore();
        await declare(owners, edges);
        await report();
        await pass();
        return { groups: await membersByCause(), told: await told() };
      }
      const atOnce = await outcome(() => sendRuns(...runs));
      const oneByOne = await outcome(async () => {
        for (const run of runs) {
          await sendRuns(run);
          await (isSlow ? pass() : notifyOfIncidents());
        }
      });
      expect(oneByOne.groups).toEqual(atOnce.groups);
      expect(Object.values(atOnce.groups).flat().sort()).toEqual(order.toSorted());
      const teamsPerIncident = Object.values(atOnce.groups).map(
        (names) => new Set(names.map((name) => owners[name])).size,
      );
      expect(atOnce.told).toHaveLength(teamsPerIncident.reduce((a, b) => a + b));
      if (!isSlow) expect(oneByOne.told.toSorted()).toEqual(atOnce.told.toSorted());
      for (const cause of Object.keys(atOnce.groups)) expect(oneByOne.told).toContain(`${owners[cause]} opened`);
      for (const team of new Set(teams)) {
        const pages = oneByOne.told.filter((line) => line === `${team} opened`);
        expect(pages.length).toBeLessThanOrEqual(order.filter((name) => owners[name] === team).length);
      }
    }),
    { numRuns: Number(process.env.PROPERTY_RUNS ?? 12) },
  );
}, 600_000);
