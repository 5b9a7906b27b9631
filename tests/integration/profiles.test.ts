import { expect, test, vi } from "vitest";
import { stringify } from "yaml";
import { db } from "@/lib/platform/store/current";
import * as transactions from "@/lib/platform/store/transaction";
import { KEPT } from "@/lib/services/profiles/prune";
import { addToken, addUser } from "../support/access";
import { call, get, hoursAgo, ok } from "../support/api";
import { profileOf, randomFrom, times } from "../support/profiles";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const PATH = "datasets/shop.orders";
const MARKERS = /MARK|7654\d\d\d/;

const sendContract = (contract = {}) =>
  ok("POST", "contracts", {
    text: stringify({
      dataset: "shop.orders",
      owner: "sales",
      columns: { amount: "double", region: "text", email: { pii: true } },
      ...contract,
    }),
  });

/** The profile of `age` hours ago, whose amounts are `shift` above the usual. */
function night(age, shift = 0, fields = {}) {
  const random = randomFrom(age * 1000 + shift);
  const columns = {
    amount: times(400, () => 7_654_000 + random() * 100 + shift),
    region: times(400, (row) => `MARK-${row % 2 ? "north" : "south"}`),
    email: times(400, (row) => `MARK${row % 5}@example.com`),
    unlisted: times(400, (row) => `MARK-unlisted-${row % 2}`),
  };
  return { dataset: "shop.orders", id: `p${age}`, at: hoursAgo(age), ...profileOf(columns, "region"), ...fields };
}

async function send(...profiles) {
  for (const profile of profiles) await ok("POST", "profiles", profile);
}

async function driftFault() {
  const { faults } = await db().prisma.dataset.findFirst({ where: { name: "shop.orders" } });
  return JSON.parse(faults ?? "[]").find(({ type }) => type === "drift")?.because;
}

const history = async () => (await get(`${PATH}/profiles`)).items;
const stored = async () =>
  JSON.stringify([await db().prisma.profile.findMany(), await db().prisma.profileColumn.findMany()]);

async function everythingSeenBy(caller) {
  const columns = ["amount", "region", "email"].map((column) => `profile/history?column=${column}`);
  const paths = ["profiles", "profile", "profile?segment=1", "profile/suggestions", ...columns].map(
    (rest) => `${PATH}/${rest}`,
  );
  const answers = await Promise.all([PATH, ...paths].map((path) => call("GET", path, undefined, caller)));
  return answers.map(({ text }) => text).join("\n");
}

test("drift raises a fault, and data that is back to normal clears it without a second one", async () => {
  await sendContract();
  await send(night(5), night(4));
  expect((await get(`${PATH}/profile`)).verdict).toEqual({
    status: "steady",
    because: "Nothing drifted in 4 columns.",
  });
  await send(night(3, 60));
  expect(await driftFault()).toMatch(/^amount drifted: at least \d+% of its values moved up\.$/);
  const view = await get(`${PATH}/profile`);
  expect(view.changes.map(({ column, segment }) => [column, segment])).toEqual([
    ["amount", null],
    ["amount", 1],
    ["amount", 2],
  ]);
  expect(view.changes[0].because).toMatch(/the median went from 76540\d\d/);

  await send(night(2.5, 0, { rows: 0, columns: [], segments: undefined }));
  expect(await driftFault()).toBeDefined();
  await send(night(2));
  expect(await driftFault()).toBeUndefined();
  expect((await get(`${PATH}/profile`)).baseline.why).toBe("beforeDrift");
  expect((await get(`${PATH}/profile?baseline=${view.id}`)).verdict.because).toMatch(/moved down/);
});

test("a pinned baseline finds slow drift, until someone says that it was expected", async () => {
  await sendContract();
  await send(night(9));
  await ok("POST", `${PATH}/profile/baseline`, { profile: (await history())[0].id });
  await send(...[1, 2, 3, 4, 5].map((step) => night(9 - step, step * 7)));
  expect(await driftFault()).toMatch(/^amount drifted/);
  await ok("DELETE", `${PATH}/profile/baseline`);
  expect(await driftFault()).toBeUndefined();
  await ok("POST", `${PATH}/profile/baseline`, { profile: (await history()).at(-1).id });

  const accept = async (caller) => call("POST", `${PATH}/profile/accept`, { profile: (await history())[0].id }, caller);
  expect((await accept(await addToken("viewer"))).status).toBe(403);
  expect(await driftFault()).toBeDefined();
  await accept(await addToken("editor"));
  expect(await driftFault()).toBeUndefined();
  await send(night(1, 35));
  expect(await get(`${PATH}/profile`)).toMatchObject({
    verdict: { status: "steady" },
    baseline: { why: "pinned", accepted: true },
  });
  expect((await get("audit")).items.map(({ action }) => action)).toContain("drift.accept");
});

test("sending again, or profiling unchanged data again, neither adds a profile nor ends its drift", async () => {
  await sendContract();
  const [first, second] = [night(5), night(4, 60)];
  await send(second, first, second);
  const before = await stored();
  await send(first, second);
  expect(await stored()).toBe(before);
  await send({ ...second, id: "again", at: hoursAgo(1) }, second);
  expect((await history()).map(({ drifted }) => drifted)).toEqual([["amount"], []]);
  expect(await driftFault()).toBeDefined();
  expect((await call("POST", "profiles", { ...night(3), id: first.id })).status).toBe(409);
});

test("a delivery that is sent again replaces its profile, in its place", async () => {
  await sendContract();
  const broken = night(4, 60, { delivery: "tuesday" });
  await send(
    night(5, 0, { delivery: "monday" }),
    broken,
    night(2, 0, { delivery: "tuesday" }),
    night(1, 0, { delivery: "monday" }),
    broken,
  );
  expect((await history()).map(({ delivery, drifted }) => [delivery, drifted])).toEqual([
    ["tuesday", []],
    ["monday", []],
  ]);
  expect(await driftFault()).toBeUndefined();
});

test("an ingest token may send a profile and read none, and counts that do not add up are refused", async () => {
  const ingest = await addToken("ingest");
  expect(await ok("POST", "profiles", night(1), ingest)).toEqual({ dataset: "shop.orders", id: "p1" });
  expect((await call("GET", `${PATH}/profile`, undefined, ingest)).status).toBe(403);
  expect((await call("POST", "profiles", night(2), await addToken("viewer"))).status).toBe(403);
  const refused = await call("POST", "profiles", night(2, 0, { rows: 3 }));
  expect([refused.status, refused.body.error.message]).toEqual([400, "the counts of amount do not add up"]);
  // No contract has cleared a column.
  expect(MARKERS.exec(await stored())?.[0]).toBeUndefined();
});

test("values are for the owning team's stewards and admins, and a masked column's for nobody", async () => {
  await sendContract({ tier: "critical" });
  await send(night(2), night(1, 60));
  expect(/MARK\d|MARK-unlisted/.exec(await stored())?.[0]).toBeUndefined();
  await ok("POST", "teams", { name: "sales" });
  const outsiders = [
    await addUser("viewer"),
    await addUser("editor", { teams: ["sales"] }),
    await addUser("steward", { email: "other@example.com" }),
  ];
  for (const caller of outsiders) {
    const seen = await everythingSeenBy(caller);
    expect(seen).toMatch(/values moved up.*Segment 1/);
    expect(MARKERS.exec(seen)?.[0]).toBeUndefined();
  }
  for (const caller of [await addUser("steward", { teams: ["sales"] }), undefined]) {
    const seen = await everythingSeenBy(caller);
    expect(seen).toMatch(/region_allowed.*MARK-north/);
    expect(seen).toMatch(/the median went from 7654/);
    expect(/MARK\d|MARK-unlisted/.exec(seen)?.[0]).toBeUndefined();
  }
});

test("an important dataset gets stricter suggestions, but none from a column that has drifted", async () => {
  const suggested = async () =>
    (await get(`${PATH}/profile/suggestions`)).items
      .filter(({ column }) => column === "amount")
      .map(({ name }) => name);
  await sendContract();
  await send(night(2));
  expect(await suggested()).toEqual(["amount_required", "amount_not_negative"]);
  await sendContract({ tier: "critical" });
  expect(await suggested()).toContain("amount_not_too_large");
  await send(night(1, 60));
  expect(await suggested()).toEqual([]);
});

test("a steward cannot take a dataset over to see its profile's values", async () => {
  await sendContract();
  await send(night(1));
  await ok("POST", "teams", { name: "risk" });
  const steward = await addUser("steward", { teams: ["risk"] });
  expect((await call("PATCH", PATH, { owner: "risk" }, steward)).status).toBe(403);
});

test("masking a column later, by hand or by contract, deletes its values and its segments", async () => {
  await sendContract();
  await send(night(2), night(1, 60));
  await ok("PATCH", "quarantine/columns", { dataset: "shop.orders", column: "region", masked: true });
  expect(/MARK/.exec((await stored()) + (await everythingSeenBy(undefined)))?.[0]).toBeUndefined();
  expect(await get(`${PATH}/profile`)).toMatchObject({
    segments: null,
    columns: [{ masked: false }, { masked: true, distinct: 2 }, {}, {}],
  });
  await sendContract({ columns: { amount: { pii: true } } });
  expect(MARKERS.exec((await stored()) + (await everythingSeenBy(undefined)))?.[0]).toBeUndefined();
});

test("old profiles go, but not the pinned one", async () => {
  const tiny = (age) => ({ dataset: "shop.orders", id: `p${age}`, at: hoursAgo(age), rows: age, columns: [] });
  await send(tiny(500));
  await ok("POST", `${PATH}/profile/baseline`, { profile: (await history())[0].id });
  await send(...times(KEPT.most + 2, (index) => tiny(KEPT.most + 2 - index)));
  expect((await history()).map(({ rows }) => rows)).toEqual([...times(KEPT.most, (index) => index + 1), 500]);
});

/** Sends a profile, and calls `interrupt` in place of the transaction that would add its segments. */
async function sendInterrupted(profile, interrupt) {
  const { transact } = transactions;
  const spy = vi.spyOn(transactions, "transact").mockImplementation(async (work) => {
    if ((await db().prisma.profile.count({ where: { key: profile.id } })) > 0) {
      spy.mockRestore();
      await interrupt();
    }
    return transact(work);
  });
  return call("POST", "profiles", profile);
}

test("a profile that was cut off before its segments is completed and judged when it is sent again", async () => {
  await sendContract();
  await send(night(5));
  const shifted = night(3, 60);
  expect((await sendInterrupted(shifted, () => Promise.reject(new Error("cut off")))).status).toBe(500);
  expect((await get(`${PATH}/profile`)).segments).toBeNull();
  await Promise.all([send(shifted), send(shifted)]);
  expect((await get(`${PATH}/profile`)).segments.items.map(({ drifted }) => drifted)).toEqual([["amount"], ["amount"]]);
  expect(await driftFault()).toMatch(/^amount drifted/);
});

test.each([
  ["region", /MARK/],
  ["amount", /7654\d\d\d/],
])("masking %s while a profile is being stored keeps its values out", async (column, values) => {
  await sendContract();
  const mask = () => ok("PATCH", "quarantine/columns", { dataset: "shop.orders", column, masked: true });
  expect((await sendInterrupted(night(3), mask)).status).toBe(200);
  expect(await stored()).not.toMatch(values);
});

test("profiles follow a merge without unmasking anything", async () => {
  await sendContract();
  await send(night(2), { ...night(1), dataset: "shop.sales" });
  await ok("PATCH", "quarantine/columns", { dataset: "shop.sales", column: "region", masked: true });
  await ok("POST", "datasets/shop.sales/merge", { from: "shop.orders" });
  expect((await get("datasets/shop.sales/profiles")).items).toHaveLength(2);
  expect(/MARK/.exec(await stored())?.[0]).toBeUndefined();
});
