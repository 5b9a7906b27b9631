import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { db } from "@/lib/platform/store/current";
import { deliverDue } from "@/lib/services/alerts/outbox/deliver";
import { settleIncidents } from "@/lib/services/incidents/settle";
import { addToken } from "../support/access";
import { alertOf, aReceiver, passTime, queue } from "../support/alerts";
import { call, get, hoursAgo, ok, sendRuns } from "../support/api";
import { addChannel } from "../support/receivers";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const scrape = async (query = "", who?) => (await get(`metrics${query}`, who)).split("\n");
const run = (dataset, rest) => ({
  dataset,
  id: "1",
  at: hoursAgo(0),
  checks: [{ name: "c", status: "pass" }],
  ...rest,
});

test("health, drop rates and backlog agree with what was reported, and no counts give no rate", async () => {
  await ok("POST", "owners/rules", { schema: "sales", team: "sales" });
  const quarantine = [{ reasons: ["c"], values: { email: "private" } }];
  await sendRuns(
    run("sales.orders", { rows: { received: 1000, dropped: 80, quarantined: 1 }, quarantine }),
    run('a"b\\c'),
  );
  await settleIncidents();
  const orders = 'environment="production",dataset="sales.orders",owner="sales"';
  const lines = await scrape();
  expect(lines).toEqual(
    expect.arrayContaining([
      'sluice_datasets{environment="production",owner="sales",health="unhealthy"} 1',
      'sluice_datasets{environment="production",owner="sales",health="healthy"} 0',
      'sluice_today_dropped_rows{environment="production",owner="sales"} 80',
      'sluice_quarantine_pending_rows{environment="production",owner="sales"} 1',
      'sluice_incidents{environment="production",state="open"} 1',
      `sluice_dataset_drop_ratio{${orders}} 0.081`,
      `sluice_dataset_drop_limit_ratio{${orders}} 0.05`,
      `sluice_dataset_pending_rows{${orders}} 1`,
      'sluice_dataset_health{environment="production",dataset="a\\"b\\\\c",owner="",health="healthy"} 1',
    ]),
  );
  expect(lines.filter((line) => line.startsWith("sluice_dataset_drop_ratio"))).toHaveLength(1);
  expect(lines.filter((line) => /^sluice_(outbox_sent_total|outbox_unrouted_alerts)/.test(line))).toEqual([
    "sluice_outbox_unrouted_alerts 0",
  ]);
  expect((await scrape("?datasets=false")).join()).not.toContain("sales.orders");
});

test("the outbox shows what waits, for how long, and which channel is broken", async () => {
  const receiver = await aReceiver();
  receiver.answer = ({ body }) => ({ status: body.data.incident === 2 ? 500 : 200 });
  const { id } = await addChannel(ok, "sales", "webhook", receiver);
  passTime(0);
  await queue(alertOf("sales", "opened", 1), alertOf("sales", "opened", 2));
  await deliverDue();
  passTime(90_000);
  const expected = {
    waiting_messages: 1,
    oldest_wait_seconds: 90,
    channel_broken: 1,
    sent_total: 1,
    failures_total: 1,
  };
  const labels = `{channel="${id}",team="sales",type="webhook"}`;
  const lines = Object.entries(expected).map(([name, value]) => `sluice_outbox_${name}${labels} ${value}`);
  expect(await scrape()).toEqual(expect.arrayContaining([...lines, "# TYPE sluice_outbox_sent_total counter"]));
});

test("a batch counts as open until it is closed", async () => {
  passTime(0);
  const batch = (stage, seconds) => ({
    id: stage,
    stage,
    at: Date.now() - seconds * 1000,
    datasetId: 1,
    by: "",
    contract: "",
  });
  await db().prisma.quarantineBatch.createMany({
    data: [batch("closed", 900), batch("waiting", 60), batch("judging", 5)],
  });
  const expected = ["sluice_quarantine_open_batches 2", "sluice_quarantine_oldest_batch_wait_seconds 60"];
  expect(await scrape()).toEqual(expect.arrayContaining(expected));
});

test("a token is needed, and one for an environment sees only that", async () => {
  await sendRuns(run("live"), run("staged", { environment: "staging" }));
  expect((await call("GET", "metrics", undefined, { token: "" })).status).toBe(401);
  expect((await scrape("", await addToken("viewer"))).join()).toMatch(/"live".*"staged"/);
  const confined = (await scrape("", await addToken("viewer", { environment: "staging" }))).join();
  expect(confined).toContain('"staged"');
  expect(confined).not.toMatch(/production|outbox/);
});

test("the manual lists exactly the metrics that there are", async () => {
  const served = (await scrape()).flatMap((line) => /^# TYPE (\S+)/.exec(line)?.[1] ?? []);
  const documented = readFileSync("docs/metrics.md", "utf8").match(/(?<=^\| `)sluice_\w+/gm);
  expect(documented.sort()).toEqual(served.sort());
});
