import { expect, test } from "vitest";
import { addToken } from "../support/access";
import { call, get, hoursAgo, importText, ok, sendRuns } from "../support/api";
import { readRecentFixture } from "../support/samples";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const TABLE = "shop.silver.orders";
const run = (dataset, more = {}) => ({
  dataset,
  id: "1",
  at: hoursAgo(30),
  checks: [{ name: `of ${dataset}`, status: "pass" }],
  ...more,
});
const SCAN = readRecentFixture("soda/3-mixed.json");
const listed = async (query = "") =>
  (await get(`suggested-merges${query}`)).items.map(({ from, into }) => `${from} > ${into}`);

test("an import suggests a merge, and once merged the tool's later results follow", async () => {
  await sendRuns(run(TABLE), run("shop.silver.items"));
  const { merges } = await importText("scan.json", SCAN);
  expect(merges).toEqual([
    { environment: "production", from: "orders", into: TABLE, reason: expect.stringContaining("names no schema") },
  ]);
  for (const name of ["orders", TABLE]) expect(await listed(`?dataset=${name}`)).toEqual([`orders > ${TABLE}`]);
  expect(await listed("?dataset=shop.silver.items")).toEqual([]);
  expect(await listed("?environment=staging")).toEqual([]);

  await ok("POST", `datasets/${TABLE}/merge`, { from: "orders" });
  expect(await listed()).toEqual([]);
  expect((await importText("scan.json", SCAN)).lines[0]).toEqual({ what: "runs", added: 0, known: 3 });
  await importText("crash.json", readRecentFixture("soda/3-crash.json"));
  expect((await get(`datasets/${TABLE}/runs`)).items).toHaveLength(3);
});

test("a dismissal lasts, also when one of the two is merged into a third", async () => {
  await sendRuns(run("orders"), run("silver.orders"));
  for (const _twice of [1, 2]) await ok("POST", "suggested-merges/dismiss", { from: "orders", into: "silver.orders" });
  expect(await listed()).toEqual([]);
  await sendRuns(run(TABLE));
  await ok("POST", `datasets/${TABLE}/merge`, { from: "silver.orders" });
  expect(await listed()).toEqual([]);
  expect((await get("audit")).items.filter(({ action }) => action === "merge.dismiss")).toHaveLength(1);
});

test("one that feeds the other, or has the same check, is another table", async () => {
  const built = { checks: [{ name: "build", status: "pass" }] };
  await sendRuns(run("orders"), run(TABLE), run("items", built), run("silver.items", built));
  expect(await listed()).toEqual([`orders > ${TABLE}`]);
  await sendRuns(run(TABLE, { id: "2", inputs: ["orders"] }));
  expect(await listed()).toEqual([]);
});

test("a suggestion is withdrawn when a second table fits", async () => {
  await sendRuns(run("orders"), run(TABLE));
  expect(await listed()).toHaveLength(1);
  await sendRuns(run("shop.bronze.orders"));
  expect(await listed()).toEqual([]);
});

test("an ingest token learns no other dataset's name", async () => {
  await sendRuns(run(TABLE));
  const { text } = await call("POST", "imports", SCAN, { token: (await addToken("ingest")).token });
  expect(text).toContain("See 1 suggested merge");
  expect(text).not.toContain(TABLE);
});
