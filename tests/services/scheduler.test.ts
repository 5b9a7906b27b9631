// Two built servers share one PostgreSQL store, and one of them fails in the middle of a task.
import { randomUUID } from "node:crypto";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { newSite } from "../support/engine";
import { contractOf, FOREVER, SPINS } from "../support/schedule";
import { startServer } from "../support/server";

const POSTGRES = process.env.SLUICE_TEST_POSTGRES_URL;
const ROWS = "id,spin\n1,0\n2,0\n";
const eventually = (read) => expect.poll(read, { timeout: 120_000 });

async function query(url, statement) {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

async function newCluster(files) {
  const site = newSite(files);
  const database = `tasks_${randomUUID().replaceAll("-", "")}`;
  await query(POSTGRES, `CREATE DATABASE ${database}`);
  const url = new URL(`/${database}`, POSTGRES).href;
  async function start() {
    const server = await startServer({ args: ["--allow-folder", site.folder], env: { SLUICE_DATABASE_URL: url } });
    onTestFinished(() => server.stop("SIGKILL"));
    return server;
  }
  return { site, url, start };
}

test("each slot runs once", async () => {
  const names = ["a", "b", "c", "d", "e", "f"];
  const contracts = names.map((dataset) => [
    `${dataset}.yml`,
    contractOf({ dataset, target: { path: dataset }, schedule: "0 0 29 2 *" }),
  ]);
  const { site, url, start } = await newCluster({ "landing/a.csv": ROWS, ...Object.fromEntries(contracts) });
  const servers = [await start(), await start()];
  for (const name of names) await servers[0].api.ok("POST", "schedules", { file: site.path(`${name}.yml`) });
  await query(url, `UPDATE "Schedule" SET "nextAt" = ${Date.now()}`);
  const { api } = servers[1];
  for (const name of names) {
    await eventually(async () => (await api.get(`datasets/${name}/schedule`)).tasks).toMatchObject([
      { outcome: "ok", attempts: 1 },
    ]);
    expect((await api.get(`datasets/${name}/runs`)).items).toHaveLength(1);
  }
});

test.each([
  ["SIGTERM", 1],
  ["SIGKILL", 2],
  ["SIGSTOP", 2],
])("after %s the other server finishes the task, once", async (signal, attempts) => {
  const { site, url, start } = await newCluster({
    "landing/a.csv": `id,spin\n1,${FOREVER}\n`,
    "orders.yml": contractOf({ expectations: [SPINS] }),
  });
  const first = await start();
  await first.api.ok("POST", "schedules", { file: site.path("orders.yml") });
  const path = `datasets/orders/tasks/${(await first.api.ok("POST", "datasets/orders/tasks")).id}`;
  await eventually(async () => (await first.api.get(path)).sentence).toMatch(/^(Checking|Measuring)/);
  const second = await start();
  site.write({ "landing/a.csv": ROWS });
  process.kill(first.pid, signal);
  // A frozen server's child must be seen to end by itself, which takes the real lease.
  if (signal === "SIGKILL") await query(url, `UPDATE "Task" SET "leaseUntil" = 0`);

  await eventually(() => second.api.get(path)).toMatchObject({ outcome: "ok", attempts });
  if (signal === "SIGSTOP") {
    process.kill(first.pid, "SIGCONT");
    expect((await first.stop()).code).toBe(0);
  }
  expect(await second.api.get(path)).toMatchObject({ state: "done", outcome: "ok", attempts });
  expect((await second.api.get("datasets/orders/runs")).items).toMatchObject([{ rows: { received: 2 } }]);
  expect(await site.read("silver/*.parquet")).toHaveLength(2);
});
