import { expect, test } from "vitest";
import { HOUR, MINUTE } from "@/lib/model/time";
import { Incidents, IncidentView } from "@/lib/model/views/incidents";
import { db } from "@/lib/platform/store/current";
import { addToken, addUser } from "../support/access";
import { call, get, ok } from "../support/api";
import { declare, fail, incidents, mend, pass, timelineOf, withStoppedClock } from "../support/incidents";
import { withEmptyStore } from "../support/store";

withEmptyStore();
withStoppedClock();

const errorOf = async (...args) => (await call(...args)).body.error.message;

test("an incident is acknowledged, assigned, discussed, resolved and followed up, all on the record", async () => {
  const [editor, steward, viewer] = [await addUser("editor"), await addUser("steward"), await addUser("viewer")];
  await declare({ orders: "sales" }, ["raw>orders"]);
  await mend("raw");
  await fail("orders");
  const [{ id }] = await incidents();
  const path = `incidents/${id}`;
  await pass(5 * MINUTE);
  await ok("POST", `${path}/acknowledge`, {}, editor);
  await ok("POST", `${path}/acknowledge`, {}, steward);
  expect(await get(path)).toMatchObject({
    state: "acknowledged",
    acknowledgedBy: editor.email,
    assignee: { id: editor.id },
  });
  expect(await errorOf("PATCH", path, { assignee: viewer.id })).toContain("editor role or above");
  await ok("PATCH", path, { assignee: "me" }, steward);
  expect((await get("incidents?assignee=me", steward)).items).toHaveLength(1);
  expect((await get("incidents?assignee=me", editor)).items).toEqual([]);
  await ok("POST", `${path}/comments`, { text: "It was <b>secret</b>" }, editor);
  await pass(HOUR);
  await mend("orders");

  expect(Incidents.parse(await get("incidents?state=followUp"))).toMatchObject({
    items: [{ id, secondsToAcknowledge: 300, secondsToResolve: 3900 }],
    totals: { followUp: 1, medianSecondsToAcknowledge: 300, medianSecondsToResolve: 3900 },
  });
  expect((await get(`${path}/choices`, editor)).checks.map(({ dataset }) => dataset)).toEqual(["orders", "raw"]);
  expect(await get(`${path}/choices`, viewer)).toEqual({ assignees: [], checks: [] });
  expect(await errorOf("POST", `${path}/follow-up`, {})).toContain("Name the check");
  expect(await errorOf("POST", `${path}/follow-up`, { check: "typo" })).toContain('orders has no check named "typo"');
  await ok("POST", `${path}/follow-up`, { dataset: "raw", check: "unique_id" }, editor);
  expect(await incidents("state=followUp")).toEqual([]);
  expect(IncidentView.parse(await get(path, viewer)).followUp).toMatchObject({
    dataset: "raw",
    check: "unique_id",
    by: editor.email,
  });
  expect(await timelineOf(id)).toMatch(
    /Acknowledged[\s\S]*Assigned[\s\S]*<b>secret<\/b>[\s\S]*Resolved[\s\S]*unique_id on raw/,
  );

  const audited = (await get("audit")).items.filter(({ action }) => action.startsWith("incident."));
  expect(audited.map(({ action }) => action).reverse()).toEqual(
    ["acknowledge", "assign", "comment", "followUp"].map((verb) => `incident.${verb}`),
  );
  expect(JSON.stringify(audited)).not.toContain("secret");
});

test("the list is filtered by dataset, owner and text, and comes in pages", async () => {
  await declare({ orders: "Sales", revenue: "finance", staff: "people" }, ["orders>revenue"]);
  await fail("orders", "revenue", "staff", "stray");
  const causes = async (query) => (await incidents(query)).map(({ dataset }) => dataset);
  expect(await causes("dataset=revenue")).toEqual(["orders"]);
  expect(await causes("owner=FINANCE")).toEqual(["orders"]);
  expect(await causes("owner=(none)")).toEqual(["stray"]);
  expect(await causes("search=STAF")).toEqual(["staff"]);
  expect(await causes("search=%25")).toEqual([]);
  const first = await get("incidents?limit=2");
  expect([...first.items.map(({ dataset }) => dataset), ...(await causes(`cursor=${first.next}`))].sort()).toEqual([
    "orders",
    "staff",
    "stray",
  ]);
});

test("a token for another environment reaches neither an incident nor a silence by its id", async () => {
  await fail("orders");
  const [{ id }] = await incidents();
  const silence = await ok("POST", "silences", { dataset: "orders", hours: 1, reason: "Work" });
  const token = await addToken("admin", { environment: "staging" });
  for (const [method, path] of [
    ["GET", `incidents/${id}`],
    ["POST", `incidents/${id}/acknowledge`],
    ["DELETE", `silences/${silence.id}`],
  ])
    expect((await call(method, path, undefined, token)).status).toBe(403);
  expect((await call("GET", "incidents/999")).status).toBe(404);
});

test("the sample tells a whole story, its open incidents agree with its datasets, and they go when it does", async () => {
  await ok("POST", "sample");
  const story = await get(`incidents/${(await incidents("dataset=demo.billing.invoices&state=resolved"))[0].id}`);
  expect(story).toMatchObject({ datasets: 2, followUp: { check: "ledger_totals" }, alerts: [] });
  expect(story.evidence.map(({ text }) => text).join(" ")).toContain("It began with the delivery");
  expect(story.timeline.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(["opened", "gate", "alert", "acknowledged", "resolved", "followUp"]),
  );

  const views = await Promise.all((await incidents("state=unresolved")).map(({ id }) => get(`incidents/${id}`)));
  const inIncidents = views.flatMap(({ members }) =>
    members.filter(({ recoveredAt }) => !recoveredAt).map(({ name }) => name),
  );
  const troubled = await db().prisma.dataset.findMany({ where: { health: { in: ["unhealthy", "unknown"] } } });
  expect(inIncidents.sort()).toEqual(troubled.map(({ name }) => name).sort());

  await ok("DELETE", "sample");
  const { incident, trouble, incidentEvent, faultNote } = db().prisma;
  expect(await Promise.all([incident, trouble, incidentEvent, faultNote].map((table) => table.count()))).toEqual([
    0, 0, 0, 0,
  ]);
}, 60_000);
