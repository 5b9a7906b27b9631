import { expect, test } from "vitest";
import { groupBy } from "@/lib/model/collections";
import { TIMING } from "@/lib/model/incidents/vocabulary";
import { DAY, HOUR } from "@/lib/model/time";
import { deliverDue } from "@/lib/services/alerts/outbox/deliver";
import { aMailbox, aReceiver } from "../support/alerts";
import { get, hoursAgo, importText, ok, sendRuns } from "../support/api";
import {
  audit,
  declare,
  fail,
  incidents,
  membersByCause,
  mend,
  pass,
  queuedMessages,
  timelineOf,
  told,
  unresolved,
  withStoppedClock,
} from "../support/incidents";
import { addChannel } from "../support/receivers";
import { withEmptyStore } from "../support/store";

withEmptyStore();
withStoppedClock();

const declareChain = () =>
  declare({ raw: "platform", orders: "sales", revenue: "finance", margin: "finance" }, [
    "raw>orders",
    "orders>revenue",
    "orders>margin",
  ]);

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
  expect(await told()).toEqual([
    "finance opened",
    "finance opened",
    "platform opened",
    "finance affected",
    "sales affected",
  ]);
  await mend("raw", "orders", "revenue", "margin");
  await pass();
  expect((await told()).slice(5).sort()).toEqual(["finance resolved", "platform resolved", "sales resolved"]);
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

test("an effect that is close in time only to the dataset between stays in the incident", async () => {
  await declareChain();
  for (const [name, hours] of [
    ["revenue", 7],
    ["orders", 2],
    ["raw", 0],
  ]) {
    await sendRuns(audit(name, { a: "fail" }, { at: hoursAgo(hours) }));
    await pass();
  }
  expect(await membersByCause()).toEqual({ raw: ["orders", "raw", "revenue"] });
  expect(await told()).toEqual([
    "finance opened",
    "sales opened",
    "finance affected",
    "platform opened",
    "sales affected",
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

test("an update that crashes before any flow is one incident for all of its tables", async () => {
  const event = (update, hours, type, details, flow?) =>
    JSON.stringify({
      ...{ id: `${update} ${flow}`, timestamp: hoursAgo(hours), event_type: type, details: { [type]: details } },
      origin: { pipeline_id: "p", pipeline_name: "sales", update_id: update, flow_name: flow },
    });
  const built = ["orders", "returns"].map((flow) => event("u1", 9, "flow_progress", { status: "COMPLETED" }, flow));
  await importText("log", [...built, event("u2", 1, "update_progress", { state: "FAILED" })].join("\n"));
  await pass();
  expect(await incidents()).toMatchObject([{ datasets: 2 }]);
  const [{ sentences }, ...others] = await queuedMessages();
  expect([sentences, others]).toEqual([
    expect.arrayContaining(["Update u2 of sales failed before it built any of 2 datasets."]),
    [],
  ]);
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
