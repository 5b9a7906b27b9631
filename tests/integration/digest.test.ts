import { expect, test } from "vitest";
import { DAY, HOUR, isoTime } from "@/lib/model/time";
import { db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";
import { queueDigests } from "@/lib/services/alerts/digest/queue";
import { deliverDue } from "@/lib/services/alerts/outbox/deliver";
import { changeDatasets } from "@/lib/services/health/refresh";
import { setDrift } from "@/lib/services/monitors/drift";
import { aMailbox, aReceiver, passTime, setClock } from "../support/alerts";
import { get, ok, sendRuns } from "../support/api";
import { declare, fail, mend, pass } from "../support/incidents";
import { addChannel } from "../support/receivers";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const MORNING = Date.parse("2027-03-01T08:00:00Z");

const heldFor = (dataset, days, rest = {}) => ({
  dataset,
  id: `held-${days}`,
  at: isoTime(Date.now() - days * DAY),
  rows: { received: 1000, quarantined: 1 },
  checks: [{ name: "has_email", action: "quarantine", passed: 999, failed: 1 }],
  quarantine: [{ reasons: ["has_email"], values: { email: "a private value" } }],
  ...rest,
});

const digests = async () =>
  (await get("alerts")).items
    .filter(({ kind }) => kind === "digest")
    .map(({ id }) => id)
    .reverse();

test("a team's digest has its flagged datasets, ageing rows and follow-ups, and the fallback team's has the rest", async () => {
  setClock(MORNING);
  const [receiver, mailbox] = [await aReceiver(), await aMailbox()];
  await addChannel(ok, "platform", "webhook", receiver);
  await addChannel(ok, "sales", "email", mailbox);
  await addChannel(ok, "quiet", "webhook", receiver);
  await declare({ "sales.orders": "sales", "sales.refunds": "Sales", "sales.new": "sales", "hr.people": "hr" });
  await fail("sales.refunds");
  await pass();
  await mend("sales.refunds");
  await pass(HOUR);
  await sendRuns(heldFor("sales.orders", 9), heldFor("sales.new", 6), heldFor("hr.people", 8), heldFor("stray", 30));
  await sendRuns(heldFor("staged", 9, { environment: "staging" }), heldFor("demo.orders", 9));
  await transact(({ prisma, revision }) =>
    prisma.dataset.updateMany({ where: { name: "demo.orders" }, data: { sample: true, revision } }),
  );
  const { id } = await db().prisma.dataset.findFirstOrThrow({ where: { name: "sales.new" } });
  await changeDatasets((changes) => setDrift(changes, id, "amount has 12% nulls; usually none."));

  await queueDigests(Date.now());
  await deliverDue();
  const { subject, text, html } = mailbox.mails.find((mail) => mail.subject.includes("Today"));
  expect(subject).toBe("[Sluice] Today: 1 dataset flagged, 1 quarantine queue ageing and 1 follow-up due");
  expect(text).toContain("- sales.new: amount has 12% nulls; usually none.");
  expect(text).toContain("- sales.orders: 1 row is pending, the oldest for 9 days.");
  expect(text).toMatch(/Follow-ups due\n- sales.refunds: /);
  expect(text + html).not.toContain("a private value");
  const [rest, ...others] = receiver.requests.filter(({ body }) => body.type === "sluice.digest");
  expect(others).toEqual([]);
  expect(rest.body.data.sections[0].items.map(({ label, text }) => `${label}: ${text}`)).toEqual([
    "stray: 1 row is pending, the oldest for 30 days. It has no owner.",
    "hr.people: 1 row is pending, the oldest for 8 days. Owned by hr.",
  ]);
});

test("a digest goes once a day at the local time, whichever replicas ask, and not when empty or turned off", async () => {
  setClock(MORNING - 2 * HOUR);
  await addChannel(ok, "sales", "webhook", await aReceiver());
  await ok("PATCH", "alerts/settings", { digestTime: "8:00", digestZone: "Europe/Paris" });
  const after = async (ms) => {
    passTime(ms);
    await Promise.all([queueDigests(Date.now()), queueDigests(Date.now())]);
    return digests();
  };
  expect(await after(HOUR)).toEqual([]);
  await sendRuns(heldFor("orders", 9));
  expect(await after(HOUR)).toEqual([]);
  expect(await after(23 * HOUR - 1000)).toEqual([]);
  expect(await after(1000)).toEqual(["digest-2027-03-02-sales"]);
  await ok("PATCH", "alerts/settings", { digestZone: "America/Adak" });
  expect(await after(12 * HOUR)).toHaveLength(1);
  expect(await after(3 * DAY)).toEqual(["digest-2027-03-02-sales", "digest-2027-03-05-sales"]);
  await ok("PATCH", "alerts/settings", { digestTime: null });
  expect(await after(DAY)).toHaveLength(2);
});
