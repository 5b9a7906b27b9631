import { expect, test, vi } from "vitest";
import { judgeDropRate, judgeFreshness, judgeRowCount } from "@/lib/engine/verdicts";
import { INCIDENT_JOBS } from "@/lib/jobs/incidents";
import { describeFailure } from "@/lib/model/incidents/findings";
import { TIMING } from "@/lib/model/incidents/vocabulary";
import { DAY, HOUR, MINUTE } from "@/lib/model/time";
import { readSettings } from "@/lib/platform/settings";
import { db } from "@/lib/platform/store/current";
import { closeStore, openStore } from "@/lib/platform/store/open";
import { notifyOfIncidents } from "@/lib/services/incidents/notify";
import { runMonitors } from "@/lib/services/monitors/run";
import { call, get, hoursAgo, ok, sendRuns } from "../support/api";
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
import { withEmptyStore } from "../support/store";

withEmptyStore();
withStoppedClock();

const contract = (rest) =>
  `dataset: orders\nowner: sales\nsource: { path: orders.csv }\ncolumns: { id: { type: bigint }, ${rest}`;

test("a failure is an incident at once, and its owner is paged after the group wait with what to do", async () => {
  await declare({ orders: "sales" }, ["orders>revenue"], { "Daily revenue": "revenue" });
  const text = contract(
    "}\nexpectations: [{ name: has_id, column: id, required: true }]\nrunbook: { has_id: Call the supplier. }",
  );
  await ok("POST", "contracts", { text });
  const message = "Rows of secret@example.com have no id";
  await sendRuns(
    audit("orders", {}, { checks: [{ name: "has_id", status: "fail", passed: 990, failed: 10, message }] }),
  );
  expect(await incidents()).toMatchObject([{ dataset: "orders", state: "open", owner: "sales" }]);
  await pass(TIMING.groupWait - 1);
  expect(await told()).toEqual([]);
  await pass(1);
  const [{ id }] = await incidents();
  const messages = await queuedMessages();
  expect(messages).toMatchObject([
    {
      team: "sales",
      kind: "opened",
      title: "orders: has_id failed",
      firstStep: "Call the supplier.",
      dashboards: ["Daily revenue"],
      path: `/incidents/${id}`,
    },
  ]);
  expect(messages[0].sentences[0]).toBe("has_id failed on 10 of 1,000 rows (1%).");
  expect(JSON.stringify(messages)).not.toContain("secret");
  expect(await timelineOf(id)).toContain("Alert for sales. It owns the likely cause.");
});

test("a drop rate over its limit takes the step of the rule behind it, in the alert and on both pages", async () => {
  await declare({ orders: "sales", revenue: "finance" }, ["orders>revenue"], {});
  const load = (cause) => {
    const checks = ["has_id", "has_email"].map((name) => {
      const failed = name === cause ? 79 : 1;
      return { name, action: "drop", failed, passed: 1000 - failed };
    });
    return sendRuns(audit("orders", {}, { rows: { received: 1000, dropped: 80 }, checks }));
  };
  await load("has_email");
  await ok("PATCH", "datasets/orders/runbook", { check: "has_email", step: "Call the shop." });
  await ok("PATCH", "datasets/orders/runbook", { step: "Look at the export." });
  await pass();
  const [{ id }] = await incidents();
  const step = { check: "has_email", step: "Call the shop." };
  expect(await queuedMessages()).toMatchObject([{ firstStep: step.step }]);
  expect(await get(`incidents/${id}`)).toMatchObject({
    firstStep: step,
    impact: { owners: ["finance"], nearest: [{ name: "revenue", owner: "finance" }] },
  });
  expect((await get("datasets/orders")).runbook).toEqual(step);

  await load("has_id");
  await pass();
  expect((await get(`incidents/${id}`)).firstStep).toEqual({ check: null, step: "Look at the export." });
  expect(await queuedMessages()).toHaveLength(1);
});

test("a reconciliation gives its totals and not its keys, and a stale check gives no foreign text", async () => {
  const off = { measure: "rows", expected: "40", loaded: "39", difference: "-1" };
  const comparison = { totals: [off], differences: [{ key: "secret-key", ...off }], more: 0 };
  const checks = [
    { name: "totals", status: "fail", passed: 2, failed: 1, comparison, message: "secret-key is short" },
    { name: "fresh", kind: "freshness", status: "fail", message: "The newest row is secret" },
  ];
  await sendRuns(audit("orders", {}, { checks }));
  await sendRuns(audit("orders", { another: "pass" }));
  await pass();
  const [message] = await queuedMessages();
  expect(message.sentences).toContain("totals differs for 1 of 3 keys: rows should be 40 and is 39.");
  expect(JSON.stringify(message)).not.toContain("secret");
});

test("the engine's own sentences about sizes and ages do reach a message", () => {
  const said = ({ message }) => describeFailure({ name: "c", kind: null, passed: null, failed: null, message });
  expect(said(judgeRowCount({ min: 1000, action: "fail" }, 0))).toBe("c failed: 0 rows; it should be at least 1,000.");
  expect(said(judgeFreshness({ within: HOUR, action: "fail" }, 0, 0, 30 * HOUR))).toContain(
    "30 hours old; the limit is 1 hour",
  );
  expect(
    said(judgeDropRate({ max: 0.05, action: "fail" }, { received: 100, accepted: 80, dropped: 20, quarantined: 0 })),
  ).toContain("20 of 100 rows removed");
});

test("broken checks and drop rates alert, while warnings, other environments and the sample never do", async () => {
  await sendRuns(audit("warned", { a: "warn" }), audit("staged", { a: "fail" }, { environment: "staging" }));
  await ok("POST", "sample");
  await pass();
  await pass(TIMING.remindEvery);
  expect(await told()).toEqual([]);
  expect(await incidents("search=warned")).toEqual([]);
  const [staged] = await incidents("environment=staging");
  expect(await timelineOf(staged.id)).toContain("Only production alerts.");

  await sendRuns(
    audit("broken", { a: "error" }),
    audit("lossy", { a: "pass" }, { rows: { received: 1000, dropped: 80 } }),
  );
  await pass();
  expect((await queuedMessages()).map(({ title }) => title).sort()).toEqual([
    "broken: a could not be evaluated",
    "lossy: its drop rate is over its limit",
  ]);
}, 60_000);

test("reminders repeat until someone acknowledges, a new check pages again, and recovery is announced", async () => {
  await declare({ orders: "sales" });
  await fail("orders");
  await pass();
  await fail("orders");
  await pass(TIMING.remindEvery);
  await pass(TIMING.remindEvery);
  expect(await told()).toEqual(["sales opened", "sales reminder", "sales reminder"]);
  const [{ id }] = await incidents();
  await ok("POST", `incidents/${id}/acknowledge`);
  await pass(DAY);
  await sendRuns(audit("orders", { has_email: "fail" }));
  await pass();
  await sendRuns(audit("orders", { has_email: "pass", unique_id: "pass" }));
  expect(await incidents()).toMatchObject([{ id, state: "resolved", needsFollowUp: true }]);
  await pass();
  await pass(DAY);
  expect((await told()).slice(3)).toEqual(["sales worsened", "sales resolved"]);
  expect((await queuedMessages()).at(-2).title).toBe("orders: has_email failed");
});

test("a result that was acknowledged alerts after a restart, and once, however many jobs look at it", async () => {
  await fail("orders");
  await closeStore();
  await openStore(readSettings());
  vi.setSystemTime(Date.now() + HOUR);
  await Promise.all([1, 2, 3].map(() => notifyOfIncidents()));
  expect(await told()).toEqual(["null opened"]);
  expect(await incidents()).toHaveLength(1);
});

test("a failing dataset's new owner is paged, and both owners hear of the recovery", async () => {
  await declare({ orders: "sales" });
  await fail("orders");
  await pass();
  await ok("PATCH", "datasets/orders", { owner: "finance" });
  await pass();
  await mend("orders");
  await pass();
  expect(await told()).toEqual(["sales opened", "finance opened", "finance resolved", "sales resolved"]);
});

test("a failure that is over within the group wait is on record and pages nobody", async () => {
  await fail("orders");
  await mend("orders");
  await pass();
  expect(await incidents()).toMatchObject([{ state: "resolved" }]);
  expect(await told()).toEqual([]);
});

test("a flapping check is one incident, pages twice, and recovers once it has held", async () => {
  await declare({ orders: "sales" });
  for (let round = 0; round < 6; round++) {
    for (const report of [fail, mend]) {
      await report("orders");
      await pass(10 * MINUTE);
    }
  }
  expect(await told()).toEqual(["sales opened", "sales resolved", "sales opened"]);
  await pass(TIMING.relapseWithin);
  expect((await told()).slice(3)).toEqual(["sales resolved"]);
  expect(await incidents()).toHaveLength(1);
  await fail("orders");
  expect(await incidents()).toHaveLength(2);
});

test("failures that never stop arriving delay a page by the longest wait at most", async () => {
  await declare({ orders: "sales" });
  await fail("orders");
  for (let waited = 0; waited < TIMING.longestWait; waited += 8000) {
    expect(await told()).toEqual([]);
    await fail(`other_${waited}`);
    await pass(8000);
  }
  expect(await told()).toContain("sales opened");
});

test("history pages nobody, though it is stored in many transactions or overdue on arrival, until a live run fails", async () => {
  const checks = Array.from({ length: 40 }, (_, index) => `check_${index}`);
  const history = (dataset, newest, status) =>
    Array.from({ length: 250 }, (_, age) =>
      audit(dataset, Object.fromEntries(checks.map((name) => [name, status(age)])), {
        at: hoursAgo(newest + age * 24),
      }),
    );
  await sendRuns(
    ...history("mended", 1, (age) => (age > 3 ? "fail" : "pass")),
    ...history("failing", 30, () => "fail"),
    audit("abandoned", { a: "pass" }, { at: hoursAgo(24 * 30) }),
    audit("nearly_overdue", { a: "pass" }, { at: hoursAgo(24 * 7 - 1) }),
    audit("renamed", { old_name: "pass" }, { at: hoursAgo(24 * 30) }),
    audit("renamed", { new_name: "pass" }),
  );
  await pass(2 * HOUR);
  await pass(TIMING.remindEvery);
  expect(await told()).toEqual([]);
  expect(await unresolved()).toEqual(expect.arrayContaining(["failing", "abandoned"]));
  expect((await incidents()).every(({ historic, needsFollowUp }) => historic && !needsFollowUp)).toBe(true);

  await sendRuns(audit("failing", { check_1: "fail" }));
  await pass();
  expect(await queuedMessages()).toMatchObject([{ kind: "opened", dataset: "failing" }]);
});

test("a reporter that goes silent is one incident, even if its datasets fall due one by one", async () => {
  const names = Array.from({ length: 30 }, (_, index) => `table_${index}`);
  await declare(Object.fromEntries(names.map((name, index) => [name, index < 20 ? "sales" : "finance"])));
  for (const part of [names.slice(0, 10), names.slice(10)]) {
    await sendRuns(...part.map((name) => audit(name, { a: "pass" }, { pipeline: "nightly", update: "1" })));
    await pass(2 * HOUR);
  }
  await pass(7 * DAY - 4 * HOUR);
  await pass();
  await pass(2 * HOUR);
  await pass();
  expect(await incidents()).toMatchObject([{ datasets: 30, failing: 30 }]);
  expect(await told()).toEqual(["sales opened", "finance affected"]);
  expect((await queuedMessages())[0].sentences.join(" ")).toContain(
    "The pipeline nightly has gone silent on 10 datasets.",
  );
});

test("a learned verdict pages only for an important dataset, also one that becomes so later", async () => {
  await declare({ watched: "sales", minor: "sales" }, [], { Board: "watched" });
  const loads = (dataset) =>
    Array.from({ length: 40 }, (_, age) =>
      audit(
        dataset,
        { a: "pass" },
        { at: hoursAgo(age * 24), rows: { received: age === 0 ? 100 : 1000 + (age % 5), dropped: 0 } },
      ),
    );
  await sendRuns(...loads("watched"), ...loads("minor"));
  await runMonitors();
  await pass();
  expect((await get("datasets/minor")).health).toBe("unhealthy");
  expect(await queuedMessages()).toMatchObject([{ title: "watched: it is incomplete" }]);
  expect(await unresolved()).toEqual(["watched"]);

  await declare({}, [], { Report: "minor" });
  await runMonitors();
  for (const { run } of INCIDENT_JOBS) await run(new AbortController().signal);
  await pass();
  expect((await queuedMessages()).slice(1)).toMatchObject([{ title: "minor: it is incomplete" }]);
});

test("a dataset that goes stale because its loads are stopped does not page for that too", async () => {
  await declare({ orders: "sales" }, [], { Board: "orders" });
  const load = (status, rest) => audit("orders", { a: status }, { rows: { received: 1000, dropped: 0 }, ...rest });
  await sendRuns(...Array.from({ length: 40 }, (_, age) => load("pass", { at: hoursAgo(24 + age * 24) })));
  await sendRuns(load("fail", { stopped: true }));
  await pass();
  const [{ id }] = await incidents();
  await ok("POST", `incidents/${id}/acknowledge`);
  await pass(2 * DAY);
  await runMonitors();
  await pass();
  expect((await db().prisma.dataset.findFirst({ where: { name: "orders" } })).faults).toContain("stale");
  expect(await told()).toEqual(["sales opened"]);
});

test("old history that the monitors find stale pages nobody, and a live dataset that stops does", async () => {
  await declare({ old: "sales", live: "finance" }, [], { Board: "old", Report: "live" });
  const loads = (dataset, newest) =>
    Array.from({ length: 40 }, (_, age) =>
      audit(dataset, { a: "pass" }, { at: hoursAgo(newest + age * 24), rows: { received: 1000, dropped: 0 } }),
    );
  await sendRuns(...loads("old", 72), ...loads("live", 0));
  for (let day = 0; day < 9; day++) {
    await runMonitors();
    await pass();
    if (day === 0) expect(await incidents()).toMatchObject([{ dataset: "old", historic: true }]);
    await pass(DAY);
  }
  expect((await told()).filter((line) => line !== "finance reminder")).toEqual(["finance opened"]);
});

test("a silence holds alerts back until it ends, and the timeline says so", async () => {
  await declare({ "sales.orders": "sales", "hr.staff": "people" });
  await ok("POST", "silences", { dataset: "Sales.*", hours: 1, reason: "Backfill" });
  const { id } = await ok("POST", "silences", { team: "People", hours: 48, reason: "Migration" });
  await fail("sales.orders", "hr.staff");
  await pass();
  expect(await told()).toEqual([]);
  expect(await timelineOf((await incidents("dataset=sales.orders"))[0].id)).toMatch(
    /admin token silenced it until .*: Backfill/,
  );
  await pass(HOUR);
  expect(await told()).toEqual(["sales opened"]);
  await ok("DELETE", `silences/${id}`);
  await pass(1);
  expect(await told()).toEqual(["sales opened", "people opened"]);
  expect((await get("silences")).items.map(({ active }) => active)).toEqual([false, false]);
});

test("a silence on one check lets the others page, and its own check pages when it ends", async () => {
  await declare({ orders: "sales" });
  await sendRuns(audit("orders", { a: "pass", b: "pass" }));
  await ok("POST", "silences", { dataset: "orders", check: "a", hours: 1, reason: "Known" });
  await sendRuns(audit("orders", { a: "fail" }, { rows: { received: 10, dropped: 0 }, stopped: true }));
  await pass();
  expect(await told()).toEqual([]);
  await sendRuns(audit("orders", { b: "fail" }));
  await pass();
  await pass(HOUR);
  expect(await told()).toEqual(["sales opened", "sales worsened"]);
});

test.each([
  [{}, "Name a dataset or a team"],
  [{ dataset: "ordres" }, "no dataset named ordres"],
  [{ dataset: "slaes.*" }, 'starts with "slaes."'],
  [{ team: "nobody" }, "nobody owns no dataset"],
  [{ dataset: "orders", check: "typo" }, 'no check named "typo"'],
  [{ dataset: "orders", hours: 721 }, "at most 30 days"],
  [{ dataset: "orders", reason: " " }, "reason: is empty"],
])("a silence of %j is refused", async (fields, cause) => {
  await mend("orders");
  expect((await call("POST", "silences", { hours: 1, reason: "Why", ...fields })).body.error.message).toContain(cause);
});

test("a failing dataset that is retired is not said to have recovered", async () => {
  await declare({ orders: "sales" });
  await fail("orders");
  await pass();
  await ok("PATCH", "datasets/orders", { retired: true });
  await pass();
  expect((await queuedMessages()).at(-1)).toMatchObject({ title: "Resolved: orders was retired while it failed" });
});

test("nor is one whose failing check is retired", async () => {
  await declare({ orders: "sales" });
  await sendRuns(audit("orders", { unique_id: "fail", has_email: "pass" }));
  await pass();
  await ok("PATCH", "datasets/orders/checks/unique_id", { retired: true });
  await pass();
  expect((await queuedMessages()).at(-1).title).toBe("Resolved: unique_id of orders was retired without passing");
  expect(await timelineOf((await incidents())[0].id)).not.toContain("recovered");
});

test("a team that was paged before the cause was known hears of it once, and again for each further check", async () => {
  await declare({ orders: "sales", revenue: "finance" }, ["orders>revenue"]);
  for (const dataset of ["revenue", "orders", "revenue"]) await fail(dataset).then(() => pass());
  expect(await told()).toEqual(["finance opened", "sales opened", "finance affected"]);
  for (let run = 0; run < 2; run++) await sendRuns(audit("revenue", { has_rate: "fail" })).then(() => pass());
  expect((await queuedMessages()).slice(3)).toMatchObject([
    { team: "finance", kind: "affected", title: "revenue is affected by orders, and now has_rate failed" },
  ]);
});

test("a dbt test that counts values is not said to count rows", () => {
  const check = { name: "unique_id", kind: null, passed: null, failed: 37 };
  expect([null, "37 values are repeated."].map((message) => describeFailure({ ...check, message }))).toEqual([
    "unique_id failed on 37 rows.",
    "unique_id failed on 37 values.",
  ]);
});
