import { beforeEach, expect, test } from "vitest";
import { MOST_MASKS } from "@/lib/model/mask-rules";
import { MASK } from "@/lib/model/masking";
import { db } from "@/lib/platform/store/current";
import { addToken, addUser } from "../support/access";
import { call, get, hoursAgo, ok, sendRuns } from "../support/api";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const dataset = "shop.orders";
const PII = { pii: true };
let ingest, steward, clock;

beforeEach(async () => {
  await ok("POST", "teams", { name: "sales" });
  ingest = await addToken("ingest");
  steward = await addUser("steward", { teams: ["sales"] });
  clock = 50;
});

function send(columns, who = ingest, { at = hoursAgo(clock--), ...rest } = {}) {
  return ok("POST", "contracts", { text: JSON.stringify({ dataset, owner: "sales", columns, ...rest }), at }, who);
}

function hold(columns, name = dataset) {
  const values = Object.fromEntries(columns.map((column) => [column, "marker"]));
  return sendRuns({ dataset: name, id: clock, at: hoursAgo(clock--), quarantine: [{ reasons: ["bad"], values }] });
}

async function readable() {
  const { items } = await get(`quarantine?dataset=${dataset}`, steward);
  const shown = items.flatMap(({ values }) => Object.keys(values).filter((column) => values[column] !== MASK));
  return [...new Set(shown)].sort();
}

const waiting = async () => (await get(`quarantine/queues/${dataset}`)).awaitingSteward;
const setMask = (column, masked) => call("PATCH", "quarantine/columns", { dataset, column, masked }, steward);

test("only the columns that the contract lists without pii, or has in its key, can be read", async () => {
  await send({ amount: {}, email: PII, _line: {} }, ingest, { key: ["id", "email"] });
  await hold(["id", "amount", "email", "unlisted", "_line"]);
  expect(await readable()).toEqual(["amount", "id"]);
  expect(await waiting()).toEqual([]);
});

test("a malformed line's text cannot be cleared", async () => {
  await send({});
  await hold(["_line"]);
  expect((await setMask("_line", false)).body.error.message).toMatch(/always masked/);
  expect(await readable()).toEqual([]);
});

test("a newer contract tightens at once, even over a steward's clearing", async () => {
  await send({ amount: {}, name: {}, note: {} });
  await hold(["amount", "name", "note", "email", "city"]);
  for (const column of ["email", "city"]) await setMask(column, false);
  await send({ amount: {}, name: PII, email: PII });
  expect(await readable()).toEqual(["amount", "city"]);
  expect((await get("audit")).items).toContainEqual(
    expect.objectContaining({ action: "column.mask", detail: expect.stringMatching(/email.*by contract/) }),
  );
});

test("a column that is masked in rows already held waits for a steward, and a new one does not", async () => {
  await hold(["amount", "city"]);
  await send({ amount: {}, city: {}, added: {} });
  await hold(["amount", "city", "added"]);
  expect([await readable(), await waiting()]).toEqual([["added"], ["amount", "city"]]);
  await setMask("amount", false);
  await setMask("city", true);
  expect([await readable(), await waiting()]).toEqual([["added", "amount"], []]);
});

test("a pii mark outlives its contract, under any spelling and with no rows held", async () => {
  await send({ email: PII, phone: PII });
  await send({});
  await send({ email: {}, Phone: {} });
  await hold(["email", "Phone"]);
  expect([await readable(), await waiting()]).toEqual([[], ["email", "Phone"]]);
});

test("an older contract that arrives late adds its pii marks, and clears nothing", async () => {
  await send({ amount: {}, email: {} });
  await send({ amount: {}, email: PII, note: {} }, ingest, { at: hoursAgo(99) });
  await hold(["amount", "email", "note"]);
  expect(await readable()).toEqual(["amount"]);
});

test("a steward's contract loosens a mask, unless a steward set it by hand", async () => {
  await send({ email: PII, amount: {} });
  await hold(["email", "amount"]);
  await setMask("amount", true);
  await send({ email: {}, amount: {} }, steward);
  expect(await readable()).toEqual(["email"]);
});

test("an editor, the admin token and another team's steward loosen nothing, and take no rows", async () => {
  await ok("POST", "teams", { name: "growth" });
  const outsider = await addUser("steward", { email: "growth@example.com", teams: ["growth"] });
  await send({ email: PII });
  await hold(["email"]);
  await send({ email: {} }, await addUser("editor", { teams: ["sales"] }));
  await send({ email: {}, other: {} }, {});
  await send({ email: {} }, outsider, { owner: "growth" });
  expect(await readable()).toEqual([]);
  expect((await call("GET", `quarantine?dataset=${dataset}`, undefined, outsider)).status).toBe(403);
});

test("an ingest token gets back only what it sent", async () => {
  await hold(["email"]);
  await ok("POST", `datasets/${dataset}/aliases`, { alias: "orders" });
  expect(await send({ email: {} }, ingest, { dataset: "orders" })).toEqual({
    dataset: "orders",
    version: expect.any(String),
    notice: null,
  });
  for (const path of [`datasets/${dataset}/contract`, `datasets/${dataset}/contracts`, `quarantine?dataset=${dataset}`])
    expect((await call("GET", path, undefined, ingest)).status).toBe(403);
});

test("a merge unmasks nothing, and keeps the pii marks of both", async () => {
  await send({ amount: {}, email: {}, city: PII });
  await hold(["amount", "email", "city"]);
  await send({ amount: {}, email: PII, city: {} }, ingest, { dataset: "shop.old" });
  await hold(["amount", "email", "city"], "shop.old");
  await ok("POST", `datasets/${dataset}/merge`, { from: "shop.old" });
  expect(await readable()).toEqual(["amount"]);
});

test("rows are held whatever their columns are called", async () => {
  const odd = ["nul\0", Array.from({ length: 900 }, (_, index) => String.fromCharCode(0x4e00 + index * 7)).join("")];
  await send({ [odd[1]]: {} });
  await hold(odd);
  const { items } = await get(`quarantine?dataset=${dataset}`);
  expect(Object.values(items[0].values)).toEqual([MASK, MASK]);
});

test("ever-new columns place a bounded number of masks, and a contract clears none that found no room", async () => {
  await send({ amount: {} });
  for (const start of [0, 3000, 3000, 6000])
    await hold(Array.from({ length: 3000 }, (_, index) => `k${start + index}`));
  await hold(["amount", "email"]);
  await send({ amount: {}, email: {} });
  expect(await db().prisma.columnMask.count()).toBe(MOST_MASKS + 1);
  expect([await readable(), await waiting()]).toEqual([["amount"], ["email"]]);
});
