import { expect, test } from "vitest";
import { db } from "@/lib/platform/store/current";
import { applyOwnerRules } from "@/lib/services/owners/apply";
import { addUser } from "../support/access";
import { aReceiver } from "../support/alerts";
import { call, get, hoursAgo, ok, sendRuns } from "../support/api";
import { pathOf } from "../support/datasets";
import { auditOn, loadOn } from "../support/loads";
import { addChannel } from "../support/receivers";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const report = (...names) => sendRuns(...names.map((name) => auditOn(name, 1, "pass")));
const addRule = (schema, team) => ok("POST", "owners/rules", { schema, team });
const setOwner = (name, owner, who?) => call("PATCH", pathOf(name), { owner }, who);
const owners = async () => Object.fromEntries((await get("datasets")).items.map(({ name, owner }) => [name, owner]));

const sendContract = (dataset, owner) =>
  ok("POST", "contracts", {
    text: `dataset: ${dataset}\nowner: ${owner}\nsource: { path: a.csv }\n`,
    at: hoursAgo(48),
  });

test("a rule owns present and future datasets under its schema, and the longest wins", async () => {
  await report("sales.raw.orders", "sales.gold.revenue", "sales_eu.orders", "s3://landing/orders/daily");
  await addRule(' "Sales".* ', "sales");
  const gold = await addRule("sales.gold", "analytics");
  await addRule("s3://landing/", "ingest");
  await report("sales.raw.refunds", "sales.gold.margin");
  expect(await owners()).toEqual({
    "sales.raw.orders": "sales",
    "sales.raw.refunds": "sales",
    "sales.gold.revenue": "analytics",
    "sales.gold.margin": "analytics",
    "sales_eu.orders": null,
    "s3://landing/orders/daily": "ingest",
  });
  await ok("DELETE", `owners/rules/${gold.id}`);
  await addRule("sales", "commerce");
  expect(await owners()).toMatchObject({ "sales.raw.orders": "commerce", "sales.gold.margin": "commerce" });
  expect((await call("POST", "owners/rules", { schema: "sales.*.orders", team: "x" })).text).toContain("takes no *");
});

test("a stated owner beats a rule whichever came first, and outlasts it", async () => {
  await report("sales.by_hand", "sales.later", "sales.ruled");
  await setOwner("sales.by_hand", "hand");
  await sendContract("sales.earlier", "contract");
  const rule = await addRule("sales", "rule");
  await sendContract("sales.later", "contract");
  const stated = { "sales.by_hand": "hand", "sales.earlier": "contract", "sales.later": "contract" };
  expect(await owners()).toEqual({ ...stated, "sales.ruled": "rule" });
  await ok("DELETE", `owners/rules/${rule.id}`);
  expect(await owners()).toEqual({ ...stated, "sales.ruled": null });
});

test("a merge keeps a stated owner over a rule's", async () => {
  await addRule("sales", "rule");
  await report("sales.orders");
  await sendContract("old.orders", "contract");
  await ok("POST", pathOf("sales.orders", "/merge"), { from: "old.orders" });
  expect(await owners()).toEqual({ "sales.orders": "contract" });
});

test("emptying an owner hands it to the rule, unless another team's member does it", async () => {
  await ok("POST", "teams", { name: "sales" });
  const steward = await addUser("steward", { teams: ["sales"] });
  const quarantine = [{ reasons: ["has_id"], values: { email: "private" } }];
  await sendRuns(loadOn("sales.payroll", 1, 10, 0, { rows: { received: 10, quarantined: 1 }, quarantine }));
  expect((await call("POST", "owners/rules", { schema: "sales", team: "sales" }, steward)).status).toBe(403);
  await setOwner("sales.payroll", "people");
  await addRule("sales", "sales");
  expect((await setOwner("sales.payroll", null, steward)).text).toContain("would let your own team take it over");
  expect(await owners()).toEqual({ "sales.payroll": "people" });
  await setOwner("sales.payroll", null);
  expect(await owners()).toEqual({ "sales.payroll": "sales" });
});

test("a rule that was cut short is finished later, and takes each dataset's history to its team", async () => {
  await sendRuns(...Array.from({ length: 30 }, (_, index) => loadOn(`sales.t${index}`, 2, 100, 1)));
  await db().prisma.ownerRule.create({ data: { schema: "sales", team: "sales" } });
  expect((await get("owners")).unapplied).toBe(30);
  await applyOwnerRules(new AbortController().signal);
  expect(await get("owners")).toMatchObject({ unapplied: 0, rules: [{ datasets: 30 }], unowned: { count: 0 } });
  const filed = await db().prisma.ownerDay.findMany({ where: { received: { gt: 0 } } });
  expect(filed).toMatchObject([{ owner: "sales", received: 3000 }]);
});

test("datasets without an owner are listed worst first, and each team with where its alerts go", async () => {
  await report("a.fine", "finance.ledger");
  await sendRuns(auditOn("b.broken", 1, "fail"));
  await setOwner("finance.ledger", "finance");
  await addChannel(ok, "platform", "slack", await aReceiver());
  expect(await get("owners")).toMatchObject({
    unowned: { count: 2, routedTo: "platform", datasets: [{ name: "b.broken" }, { name: "a.fine" }] },
    teams: [
      { name: "finance", datasets: 1, routedTo: "platform", channels: [] },
      { name: "platform", datasets: 0, routedTo: "platform", channels: ["slack"] },
    ],
  });
});
