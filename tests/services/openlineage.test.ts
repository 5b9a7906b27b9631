import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { OPENLINEAGE, pythonWith } from "@/scripts/python";
import { cleanEnvironment, ROOT, startServer } from "../support/server";

const execute = promisify(execFile);

let python;
let server;

function emit(token) {
  const transport = { type: "http", url: server.url, compression: "gzip", auth: { type: "api_key", apiKey: token } };
  const env = { ...cleanEnvironment(), OPENLINEAGE__TRANSPORT: JSON.stringify(transport) };
  return execute(python, [join(ROOT, "tests/services/openlineage-emit.py")], { env });
}

beforeAll(async () => {
  python = pythonWith(OPENLINEAGE);
  server = await startServer();
  await emit((await server.api.ok("POST", "tokens", { name: "pipeline", role: "ingest" })).token);
});
afterAll(() => server?.stop());

test("assertions become checks on the table that the path is a symlink of", async () => {
  const dataset = await server.api.get("datasets/silver.orders");
  expect(dataset.health).toBe("unhealthy");
  expect(Object.fromEntries(dataset.checks.map(({ name, status }) => [name, status]))).toEqual({
    build: "pass",
    "not_null (order_id)": "pass",
    "unique (order_id)": "fail",
  });
  expect((await server.api.get(`datasets/${encodeURIComponent("s3://lake/silver/orders")}`)).name).toBe(dataset.name);
});

test("a run's two events are one run, with its row count", async () => {
  const { items } = await server.api.get("datasets/silver.orders/runs");
  expect(items).toMatchObject([{ flow: "test_orders" }, { flow: "clean_orders", written: 41_200 }]);
});

test("impact follows the jobs through the symlink, and so does a column", async () => {
  const downstream = [
    { name: expect.stringMatching(/^silver\.orders/), hops: 1 },
    { name: expect.stringMatching(/^shop\.gold\.revenue/), hops: 2 },
  ];
  const impact = async (query) => (await server.api.get(`datasets/shop.raw.orders/impact${query}`)).items;
  expect(await impact("")).toMatchObject(downstream);
  expect(await impact("?column=gross")).toMatchObject(downstream);
});

test("the client is told when its token is wrong", async () => {
  await expect(emit("sluice_unknown")).rejects.toThrow("401");
});
