// The real server and the real command, with the server killed while it releases.
import { expect, onTestFinished, test, vi } from "vitest";
import { stringify as toYaml } from "yaml";
import { newSite, sql } from "../support/engine";
import { dataset, ORDERS } from "../support/quarantine";
import { startServer } from "../support/server";

const ROWS = 40_000;

test("a server that is killed during a release delivers each row once when it is back, and a pipeline pulls the rest", async () => {
  const lines = Array.from({ length: ROWS }, (_, id) => `${id},1.50,${id % 4 ? "eur" : "usd"},a@x\n`);
  const site = newSite({
    "feed/orders.yml": toYaml(ORDERS),
    "feed/in/mon.csv": `id,amount,currency,email\n${lines.join("")}`,
  });
  const [dataDir, contract] = [site.path("data"), site.path("feed/orders.yml")];
  let server = await startServer({ dataDir, args: ["--allow-folder", site.path("feed")] });
  onTestFinished(() => server.stop());
  const act = (verb, body) => server.api.ok("POST", `quarantine/${verb}`, { dataset, ...body });
  const totals = async () => (await server.api.get(`quarantine/ledger?dataset=${dataset}`)).totals;
  const published = () =>
    sql(`SELECT count(*)::INT, count(DISTINCT id)::INT FROM '${site.path("feed/out")}/*.parquet'`);
  expect((await server.sluice(["check", contract])).code).toBe(0);
  await act("repair", { filter: {}, expression: { currency: "upper(currency)" } });

  const { id } = await act("release", { filter: { values: { currency: "EUR" } }, wait: 0 });
  await vi.waitUntil(async () => (await published())[0][0] > 0, { timeout: 120_000, interval: 5 });
  await server.stop("SIGKILL");
  server = await startServer({ dataDir, args: ["--allow-folder", site.path("feed")] });
  expect(await server.api.get(`quarantine/actions/${id}?wait=120`)).toMatchObject({ state: "done" });
  expect(await totals()).toMatchObject({ released: 0.75 * ROWS, pending: 0.25 * ROWS, superseded: 0 });

  await server.stop();
  server = await startServer({ dataDir });
  const { batch } = await act("release", {});
  const pulled = await server.sluice(["quarantine", "pull", contract, "--json"]);
  expect(JSON.parse(pulled.stdout).batches, pulled.stderr).toMatchObject([{ id: batch.id, released: 0.25 * ROWS }]);
  expect((await server.sluice(["quarantine", "pull", contract])).stdout).toContain("No batch");
  expect((await server.sluice(["check", contract])).code).toBe(0);
  expect(await totals()).toMatchObject({ quarantined: ROWS, released: ROWS, pending: 0 });
  expect(await published()).toEqual([[ROWS, ROWS]]);
});
