import { expect, test } from "vitest";
import { HOUR } from "@/lib/model/time";
import { deliverDue } from "@/lib/services/alerts/outbox/deliver";
import { aReceiver } from "../support/alerts";
import { ok } from "../support/api";
import { declare, fail, mend, pass, withStoppedClock } from "../support/incidents";
import { addChannel } from "../support/receivers";
import { withEmptyStore } from "../support/store";

withEmptyStore();
withStoppedClock();

async function channelOf(team, type = "webhook") {
  const receiver = await aReceiver();
  const { id } = await addChannel(ok, team, type, receiver);
  const heard = () => receiver.requests.map(({ body }) => body.event_action ?? `${body.type} ${body.data.team}`);
  return { id, heard };
}

async function deliverAfter(ms?) {
  await pass(ms);
  await deliverDue();
}

test("an open incident that reached nobody is sent once when there is a channel, and one that is over is not", async () => {
  await declare({ orders: "sales", revenue: "finance", stock: "sales" }, ["orders>revenue"]);
  await fail("orders", "revenue", "stock");
  await pass();
  await mend("stock");
  await pass();

  const sales = await channelOf("sales", "pagerduty");
  await deliverAfter();
  expect(sales.heard()).toEqual(["trigger"]);
  const finance = await channelOf("finance");
  await deliverAfter();
  await channelOf("others");
  await ok("PATCH", "alerts/settings", { fallbackTeam: "others" });
  await deliverAfter(5 * HOUR);
  await mend("orders", "revenue");
  await deliverAfter();
  expect(sales.heard()).toEqual(["trigger", "resolve"]);
  expect(finance.heard()).toEqual(["incident.affected finance", "incident.resolved finance"]);
});

test("replacing the only channel sends what waited on it, and repeats nothing that it had sent", async () => {
  await declare({ orders: "sales", stock: "sales" });
  const broken = await channelOf("sales");
  await fail("stock");
  await deliverAfter();
  await fail("orders");
  await pass();
  await ok("DELETE", `channels/${broken.id}`);
  const replacement = await channelOf("sales");
  await deliverAfter();
  expect(replacement.heard()).toEqual(["incident.opened sales"]);
});

test("a new fallback team gets what reached nobody, and hears of the recovery once", async () => {
  await declare({ orders: "sales" });
  const [first, platform] = [await channelOf("first"), await channelOf("platform")];
  await ok("DELETE", `channels/${first.id}`);
  await fail("orders");
  await pass();
  await ok("PATCH", "alerts/settings", { fallbackTeam: "platform" });
  await deliverAfter();
  await mend("orders");
  await deliverAfter();
  expect(platform.heard()).toEqual(["incident.opened sales", "incident.resolved sales"]);
});

test("the fallback team that got a notice for a team with only PagerDuty hears of the recovery", async () => {
  await declare({ orders: "sales", revenue: "finance" }, ["orders>revenue"]);
  const platform = await channelOf("platform");
  const [sales, finance] = [await channelOf("sales", "pagerduty"), await channelOf("finance", "pagerduty")];
  await fail("orders", "revenue");
  await deliverAfter();
  await mend("orders", "revenue");
  await deliverAfter();
  expect(platform.heard()).toEqual(["incident.affected finance", "incident.resolved finance"]);
  expect([sales.heard(), finance.heard()]).toEqual([["trigger", "resolve"], []]);
});

test("the fallback team hears of a recovery once, although the team that was paged has lost its channel", async () => {
  await declare({ orders: "sales" });
  const [platform, sales] = [await channelOf("platform"), await channelOf("sales")];
  await fail("orders");
  await deliverAfter();
  await ok("DELETE", `channels/${sales.id}`);
  await deliverAfter(5 * HOUR);
  await mend("orders");
  await deliverAfter();
  expect(platform.heard()).toEqual(["incident.opened sales", "incident.resolved sales"]);
});
