import { expect, test, vi } from "vitest";
import { DAY, HOUR, MINUTE } from "@/lib/model/time";
import { db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";
import { claimNext } from "@/lib/services/alerts/outbox/claim";
import { deliverDue } from "@/lib/services/alerts/outbox/deliver";
import { listIncidentAlerts } from "@/lib/services/alerts/outbox/list";
import { pruneDigests } from "@/lib/services/alerts/outbox/prune";
import { followPages, queueAlerts } from "@/lib/services/alerts/outbox/queue";
import { alertOf, aMailbox, aReceiver, messageOf, passTime, queue } from "../support/alerts";
import { get, ok } from "../support/api";
import { pagesOf } from "../support/datasets";
import { addChannel } from "../support/receivers";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const titlesAt = ({ requests }) => requests.map(({ body }) => body.data.title);
const statesOf = async (incident) => (await listIncidentAlerts(db(), [incident])).map(({ state }) => state);
const digestOf = (team, id) => ({ id, team, message: messageOf("digest", undefined, { title: id }) });

async function webhookFor(team) {
  const receiver = await aReceiver();
  const { id } = await addChannel(ok, team, "webhook", receiver);
  passTime(0);
  return Object.assign(receiver, { id });
}

async function deliverAfter(ms) {
  passTime(ms);
  await deliverDue();
}

test("an alert is queued with its transaction or not at all, and once under its id", async () => {
  const sales = await webhookFor("sales");
  const failing = transact(async (tx) => {
    await queueAlerts(tx, [alertOf("sales", "opened", 1)]);
    throw new Error("the result was refused");
  });
  await expect(failing).rejects.toThrow("refused");
  await queue(alertOf("sales", "opened", 2), alertOf("sales", "opened", 2));
  await deliverDue();
  await queue(alertOf("sales", "opened", 2));
  await deliverDue();
  expect(titlesAt(sales)).toEqual(["opened 2"]);
});

test("a team's alerts go to its channels, others' to the fallback team, and the rest are shown as unrouted", async () => {
  await queue(alertOf("sales", "opened", 1));
  expect(await statesOf(1)).toEqual(["unrouted"]);
  expect(await get("alerts/status")).toEqual({ broken: [], unrouted: 1 });

  const platform = await webhookFor("platform");
  const sales = await webhookFor("Sales");
  await queue(alertOf("SALES", "opened", 2), alertOf("finance", "opened", 3), alertOf(null, "opened", 4));
  await deliverDue();
  expect(titlesAt(sales)).toEqual(["opened 2"]);
  expect(platform.requests.map(({ body }) => [body.data.team, body.data.routedTo])).toEqual([
    ["finance", "platform"],
    [null, "platform"],
  ]);
  expect((await get("alerts/status")).unrouted).toBe(0);
  expect((await get("alerts?state=unrouted")).items.map(({ title }) => title)).toEqual(["opened 1"]);
  const pages = await pagesOf((cursor) => get(`alerts?limit=3&cursor=${cursor}`));
  expect(pages.map((page) => page.map(({ incidentId }) => incidentId))).toEqual([[4, 3, 2], [1]]);
});

test("the fallback follows its only channel to a corrected team name", async () => {
  const { id } = await webhookFor("platfrom");
  await ok("PATCH", `channels/${id}`, { team: "platform" });
  expect((await get("alerts/settings")).fallbackTeam).toBe("platform");
});

test("a failed send is retried ever later under the same id, and the recovery never overtakes it", async () => {
  const sales = await webhookFor("sales");
  sales.answer = () => ({ status: 500 });
  await queue(alertOf("sales", "opened", 1), alertOf("sales", "resolved", 1));
  const attempts = [];
  for (const wait of [0, 1000, 1000, 2000, 2000, DAY]) {
    await deliverAfter(wait);
    attempts.push(sales.requests.length);
  }
  expect(attempts).toEqual([1, 1, 2, 2, 3, 4]);
  expect(await statesOf(1)).toEqual(["retrying", "waiting"]);
  expect((await get("alerts/status")).broken).toMatchObject([
    { team: "sales", waiting: 2, error: "The receiver answered 500 Internal Server Error." },
  ]);

  sales.answer = undefined;
  await deliverAfter(10 * MINUTE);
  expect(titlesAt(sales)).toEqual([...Array(5).fill("opened 1"), "resolved 1"]);
  expect(new Set(sales.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(2);
  expect(await statesOf(1)).toEqual(["sent", "sent"]);
  expect((await get("alerts/status")).broken).toEqual([]);
});

test.each([
  ["seconds", () => "120"],
  ["a date", () => new Date(Date.now() + 120_000).toUTCString()],
])("a 429 with Retry-After in %s pauses the whole channel, which is not yet broken", async (_form, header) => {
  const sales = await webhookFor("sales");
  sales.answer = () => (sales.requests.length === 1 ? { status: 429, headers: { "retry-after": header() } } : {});
  await queue(alertOf("sales", "opened", 1), alertOf("sales", "opened", 2));
  await deliverDue();
  await deliverAfter(118_000);
  expect(sales.requests).toHaveLength(1);
  expect((await get("alerts/status")).broken).toEqual([]);
  await deliverAfter(2000);
  expect(titlesAt(sales).slice(1).sort()).toEqual(["opened 1", "opened 2"]);
});

test("an admin can end a channel's wait", async () => {
  const sales = await webhookFor("sales");
  sales.answer = () => (sales.requests.length === 1 ? { status: 503, headers: { "retry-after": "3600" } } : {});
  await queue(alertOf("sales", "opened", 1));
  await deliverDue();
  await deliverAfter(HOUR / 2);
  expect(await statesOf(1)).toEqual(["retrying"]);
  await ok("POST", `channels/${sales.id}/retry`);
  await deliverDue();
  expect(await statesOf(1)).toEqual(["sent"]);
});

test("a channel that only ever answers 429 is broken after five minutes", async () => {
  const sales = await webhookFor("sales");
  sales.answer = () => ({ status: 429 });
  await queue(alertOf("sales", "opened", 1));
  await deliverDue();
  await deliverAfter(5 * MINUTE);
  expect((await get("alerts/status")).broken).toMatchObject([{ error: expect.stringContaining("429") }]);
});

test("a message that is always refused holds up only its own incident, until an admin discards it", async () => {
  const sales = await webhookFor("sales");
  sales.answer = ({ body }) => ({ status: body.data.title === "opened 1" ? 400 : 200 });
  await queue(alertOf("sales", "opened", 1), alertOf("sales", "resolved", 1));
  for (let round = 0; round < 8; round++) await deliverAfter(HOUR);
  await queue(alertOf("sales", "opened", 2));
  await deliverAfter(MINUTE / 2);
  expect([await statesOf(1), await statesOf(2)]).toEqual([["retrying", "waiting"], ["sent"]]);

  const [refused] = await listIncidentAlerts(db(), [1]);
  await ok("DELETE", `alerts/deliveries/${refused.deliveries[0].id}`);
  await deliverAfter(MINUTE);
  expect(await statesOf(1)).toEqual(["skipped", "sent"]);
});

test("a hanging channel holds up no other, even for alerts queued while it hangs", async () => {
  const [hanging, working] = [await webhookFor("sales"), await webhookFor("finance")];
  hanging.answer = () => new Promise(() => undefined);
  await queue(alertOf("sales", "opened", 1));
  const delivering = deliverDue();
  await expect.poll(() => hanging.requests).toHaveLength(1);
  await queue(alertOf("finance", "opened", 2));
  await expect.poll(() => statesOf(2), { timeout: 15_000 }).toEqual(["sent"]);
  expect(titlesAt(working)).toEqual(["opened 2"]);
  expect(await statesOf(1)).toEqual(["waiting"]);
  hanging.stop();
  await delivering;
  expect((await get("alerts/status")).broken).toMatchObject([{ error: "The receiver closed the connection." }]);
});

test("a receiver or mail server that never answers is given up on", async () => {
  const [sales, mailbox] = [await webhookFor("sales"), await aMailbox()];
  await addChannel(ok, "sales", "email", mailbox);
  sales.answer = mailbox.beforeAnswer = () => new Promise(() => undefined);
  const deadline = new AbortController();
  const timeout = vi.spyOn(AbortSignal, "timeout").mockReturnValue(deadline.signal);
  await queue(alertOf("sales", "opened", 1));
  const delivering = deliverDue();
  await expect.poll(() => sales.requests.length + mailbox.mails.length, { timeout: 15_000 }).toBe(2);
  deadline.abort(new DOMException("The operation timed out", "TimeoutError"));
  await delivering;
  timeout.mockRestore();
  expect((await get("alerts/status")).broken.map(({ error }) => error)).toEqual([
    "The receiver did not answer in time.",
    "The mail server did not answer in time.",
  ]);
});

test("mending a channel sends what waited at once, without the stale reminders and digests", async () => {
  const [dead, mended] = [await webhookFor("sales"), await aReceiver()];
  dead.stop();
  const reminder = (count) => ({ ...alertOf("sales", "reminder", 1, { title: `reminder ${count}` }), id: `r${count}` });
  await queue(alertOf("sales", "opened", 1), reminder(1), digestOf("sales", "monday"));
  await deliverDue();
  await queue(reminder(2), digestOf("sales", "tuesday"));
  expect((await get("channels")).items).toMatchObject([{ waiting: 5, error: "The receiver refused the connection." }]);
  await ok("PATCH", `channels/${dead.id}`, { url: mended.url });
  await deliverDue();
  expect(titlesAt(mended).sort()).toEqual(["opened 1", "reminder 2", "tuesday"]);
  expect((await get("channels")).items).toMatchObject([{ waiting: 0, error: null, brokenSince: null }]);
});

test("removing a channel routes afresh what waited on it alone", async () => {
  const [platform, sales] = [await webhookFor("platform"), await webhookFor("sales")];
  await queue(alertOf("sales", "opened", 1));
  await ok("DELETE", `channels/${sales.id}`);
  await deliverDue();
  expect(titlesAt(platform)).toEqual(["opened 1"]);
  await queue(alertOf("sales", "opened", 2));
  await ok("DELETE", `channels/${platform.id}`);
  expect(await statesOf(2)).toEqual(["unrouted"]);
});

test("two senders send each message once and in order, and a dead sender's lease runs out", async () => {
  const sales = await webhookFor("sales");
  const alerts = Array.from({ length: 10 }, (_, step) => ({
    ...alertOf("sales", "worsened", 1, { title: `step ${step}` }),
    id: `step ${step}`,
  }));
  await queue(...alerts);
  const abandoned = await claimNext(sales.id);
  await deliverDue();
  expect(sales.requests).toEqual([]);
  passTime(MINUTE / 2);
  await Promise.all([deliverDue(), deliverDue()]);
  expect(titlesAt(sales)).toEqual(alerts.map(({ id }) => id));
  expect(sales.requests[0].headers["webhook-id"]).toBe(abandoned.delivery.uid);
});

test("PagerDuty is triggered only by what should page, and follows the incident whoever is told of its end", async () => {
  const [platform, pager] = [await webhookFor("platform"), await aReceiver()];
  await addChannel(ok, "sales", "pagerduty", pager);
  await queue(...["opened", "reminder", "worsened", "acknowledged"].map((kind) => alertOf("sales", kind, 1)));
  await queue(alertOf("sales", "affected", 2), digestOf("sales", "monday"), alertOf("sales", "resolved", 2));
  await queue(alertOf("platform", "resolved", 1), alertOf("finance", "resolved", 1), alertOf("sales", "opened", 3));
  await transact((tx) => followPages(tx, [1, 2, 3], messageOf("resolved", 9)));
  await deliverDue();
  const events = pager.requests.map(({ body }) => `${body.event_action} ${/incident-(\d)/.exec(body.dedup_key)[1]}`);
  expect(events).toEqual(["trigger 1", "trigger 1", "acknowledge 1", "resolve 1", "trigger 3", "resolve 3"]);
  expect(new Set(pager.requests.map(({ body }) => body.dedup_key)).size).toBe(2);
  expect(titlesAt(platform)).toEqual(["affected 2", "monday", "resolved 1", "resolved 1"]);
});

test("old digests are forgotten, unless they still wait, and an incident's alerts are kept", async () => {
  await webhookFor("sales");
  await queue(digestOf("sales", "sent"), alertOf("sales", "opened", 1));
  await deliverDue();
  await queue(digestOf("sales", "waiting"));
  await pruneDigests(Date.now() + 91 * DAY);
  expect((await get("alerts")).items.map(({ title }) => title)).toEqual(["waiting", "opened 1"]);
});
