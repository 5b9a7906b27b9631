import { expect, test } from "vitest";
import { db } from "@/lib/platform/store/current";
import { sampleDiffs } from "@/lib/sample/diffs";
import { eraseDatasets } from "@/lib/services/datasets/erase";
import { KEPT_DIFFS } from "@/lib/services/diffs/prune";
import { changeDatasets } from "@/lib/services/health/refresh";
import { addToken, addUser } from "../support/access";
import { call, get, hoursAgo, ok, sendRuns } from "../support/api";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const DATASET = "sales.orders";
const [, SAMPLE] = sampleDiffs(Date.now());
const VALUES = /100031|59\.99|GBP/;

const send = async (fields = {}, who?) =>
  (await ok("POST", "diffs", { ...SAMPLE, dataset: DATASET, ...fields }, who)).id;
const storedText = async () => JSON.stringify(await db().prisma.diff.findMany());
const sendContract = (columns) =>
  ok("POST", "contracts", {
    text: `dataset: ${DATASET}\nowner: sales\nkey: [order_id]\ncolumns: ${JSON.stringify(columns)}`,
  });

test("a diff is stored once, and listed under the dataset that its table names", async () => {
  await sendRuns({ dataset: DATASET, id: "1", at: hoursAgo(1), checks: [{ name: "c", status: "pass" }] });
  const id = await send({ dataset: undefined }, await addToken("ingest"));
  expect(await send({ dataset: undefined })).toBe(id);
  expect((await get(`diffs?dataset=${DATASET}`)).items).toMatchObject([{ id, dataset: DATASET, equal: false }]);
  expect((await call("POST", "diffs", { ...SAMPLE, b: { ...SAMPLE.b, label: "other" } })).status).toBe(409);
  expect((await call("POST", "diffs", { ...SAMPLE, id: "2", same: 1 })).text).toContain("must be the sum");
});

test("only the owner's stewards and admins see values, on the page and in the report", async () => {
  await sendContract({ order_id: {}, amount: {}, currency: {} });
  const id = await send({ a: { ...SAMPLE.a, where: "currency <> 'GBP'" } });
  await ok("POST", "teams", { name: "sales" });
  const steward = await addUser("steward", { email: "own@example.com", teams: ["sales"] });
  const others = [await addToken("viewer"), await addToken("editor"), await addUser("steward")];
  for (const path of [`diffs/${id}`, `diffs/${id}/report.md`]) {
    expect((await call("GET", path, undefined, steward)).text).toMatch(VALUES);
    for (const who of others) {
      const { text } = await call("GET", path, undefined, who);
      expect(text).toContain("18,903 rows changed");
      expect(text).not.toMatch(VALUES);
    }
  }
});

test("the server keeps no value that the dataset's contract masks, now or later", async () => {
  await sendContract({ order_id: {}, amount: {}, currency: { pii: true } });
  await send();
  expect(await storedText()).toContain("59.99");
  expect(await storedText()).not.toContain("GBP");
  expect(await get(`datasets/${DATASET}/diff-terms`)).toMatchObject({ key: ["order_id"], masked: ["currency"] });
  await sendContract({ order_id: {}, amount: { pii: true } });
  expect(await storedText()).not.toContain("59.99");
  expect(await storedText()).toContain("100031");
});

test("diffs follow a merge under the target's masks, and go with their dataset", async () => {
  await sendContract({ order_id: {}, amount: { pii: true } });
  const id = await send({ dataset: "old.orders" });
  await ok("POST", `datasets/${DATASET}/merge`, { from: "old.orders" });
  expect((await get(`diffs/${id}`)).dataset).toBe(DATASET);
  expect(await storedText()).not.toContain("59.99");
  const { datasetId } = await db().prisma.diff.findFirst();
  await changeDatasets((changes) => eraseDatasets(changes, [datasetId]));
  expect((await call("GET", `diffs/${id}`)).status).toBe(404);
});

test("a dataset keeps its newest diffs, and only its owners delete one", async () => {
  const ids = [];
  for (let count = 0; count <= KEPT_DIFFS.ofDataset; count++) ids.push(await send({ id: `d${count}` }));
  expect((await get("diffs?limit=100")).items.map(({ id }) => id)).toEqual(ids.slice(1).reverse());
  expect((await call("DELETE", `diffs/${ids[1]}`, undefined, await addToken("editor"))).status).toBe(403);
  await ok("DELETE", `diffs/${ids[1]}`);
  expect((await get("audit")).items[0].action).toBe("diff.delete");
});

test("a token of another environment is not told of a diff", async () => {
  const id = await send();
  const who = await addToken("viewer", { environment: "staging" });
  expect((await call("GET", `diffs/${id}`, undefined, who)).status).toBe(404);
});
