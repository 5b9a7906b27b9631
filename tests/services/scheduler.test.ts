// Built servers and workers share one PostgreSQL store, and fail in the middle of tasks.
// @module-tag long
import { readdirSync, symlinkSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { newSite } from "../support/engine";
import { contractOf, FOREVER, SPINS } from "../support/schedule";
import { startServer } from "../support/server";
import { eventually, newDatabase, newSlowTable, query, startWorker } from "../support/workers";

const ROWS = "id,spin\n1,0\n2,0\n";
const ENDLESS = `id,spin\n1,${FOREVER}\n`;
const KEY = { SLUICE_SECRET_KEY: "a-secret-key-for-the-tests-and-nothing-else" };
const BUSY = /^(Checking|Measuring)/;

async function newCluster() {
  const { url, drop } = await newDatabase();
  onTestFinished(drop);
  async function start(...args) {
    const server = await startServer({ args, env: { SLUICE_DATABASE_URL: url, SLUICE_RUN_LEASE: "6s", ...KEY } });
    onTestFinished(() => server.stop("SIGKILL"));
    return server;
  }
  return { url, start };
}

async function workerFor(servers, folder, name) {
  const { token } = await servers[0].api.ok("POST", "tokens", { name, role: "worker" });
  const args = ["--allow-folder", folder, "--name", name, "--concurrency", "1"];
  return startWorker(args, { SLUICE_URL: servers.map(({ url }) => url).join(), SLUICE_TOKEN: token, ...KEY });
}

async function run({ api }, file, dataset) {
  await api.ok("POST", "schedules", { file });
  return `datasets/${dataset}/tasks/${(await api.ok("POST", `datasets/${dataset}/tasks`)).id}`;
}

async function expectEachSlotRunsOnce(url, site, [first, second], ranBy) {
  const names = ["a", "b", "c", "d", "e", "f"];
  for (const dataset of names) {
    site.write({ [`${dataset}.yml`]: contractOf({ dataset, target: { path: dataset }, schedule: "0 0 29 2 *" }) });
    await first.api.ok("POST", "schedules", { file: site.path(`${dataset}.yml`) });
  }
  await query(url, `UPDATE "Schedule" SET "nextAt" = ${Date.now()} WHERE cron IS NOT NULL`);
  for (const name of names) {
    await eventually(async () => (await second.api.get(`datasets/${name}/schedule`)).tasks).toMatchObject([
      { outcome: "ok", attempts: 1, ranBy: expect.stringMatching(ranBy) },
    ]);
    expect((await second.api.get(`datasets/${name}/runs`)).items).toHaveLength(1);
  }
}

async function expectPublishedOnce({ api }, site, dataset) {
  expect((await api.get(`datasets/${dataset}/runs`)).items).toMatchObject([{ rows: { received: 2 } }]);
  expect(await site.read("silver/*.parquet")).toHaveLength(2);
}

test("two servers and two workers run each job once, and survive one of each being killed", async () => {
  const [{ url, start }, table] = [await newCluster(), await newSlowTable()];
  const site = newSite({
    "landing/a.csv": ROWS,
    "orders.yml": contractOf({ expectations: [SPINS] }),
    "stock.yml": contractOf({ dataset: "stock", ...table.contract }),
  });
  // Neither server may read the files.
  const servers = [await start(), await start()];
  const [doomed, survivor] = servers;
  const [one, two] = await Promise.all(["one", "two"].map((name) => workerFor(servers, site.folder, name)));
  const workers = { "worker one": one, "worker two": two };
  await expectEachSlotRunsOnce(url, site, [survivor, doomed], /^worker /);

  await survivor.api.ok("POST", "connections", { name: "shop", url: table.url });
  site.write({ "landing/a.csv": ENDLESS });
  const orders = await run(survivor, site.path("orders.yml"), "orders");
  const stock = await run(survivor, site.path("stock.yml"), "stock");
  await eventually(async () => (await survivor.api.get(orders)).sentence).toMatch(BUSY);
  await eventually(table.readers).toBeGreaterThan(0);
  const [killed, living] = [(await survivor.api.get(orders)).ranBy, (await survivor.api.get(stock)).ranBy];
  site.write({ "landing/a.csv": ROWS });
  await doomed.stop("SIGKILL");
  process.kill(workers[killed].pid, "SIGKILL");

  // A whole lease passes, which the other task outlives only by heartbeats to the second server.
  await eventually(async () => (await survivor.api.get(orders)).sentence).toContain(`The ${killed} went silent`);
  await table.open();
  await eventually(() => survivor.api.get(stock)).toMatchObject({ outcome: "ok", attempts: 1, ranBy: living });
  await eventually(() => survivor.api.get(orders)).toMatchObject({ outcome: "ok", attempts: 2, ranBy: living });
  await expectPublishedOnce(survivor, site, "orders");
  expect((await survivor.api.get("datasets/stock/runs")).items).toHaveLength(1);
  const { items } = await survivor.api.get("workers");
  expect(items.map(({ name, state }) => [`worker ${name}`, state])).toEqual([
    [living, "up"],
    [killed, "silent"],
  ]);

  // With every server gone, it waits, and then takes in an edit made meanwhile.
  await survivor.stop("SIGKILL");
  site.write({ "a.yml": contractOf({ dataset: "a", target: { path: "a" }, schedule: "0 6 29 2 *" }) });
  const again = await start("--port", new URL(doomed.url).port);
  await eventually(async () => (await again.api.get("datasets/a/schedule")).timetable.cron).toBe("0 6 29 2 *");
  expect((await again.sluice(["run", "a", "--wait"])).code).toBe(0);
  expect(readdirSync(workers[living].dataDir).sort()).toEqual(["checks", "worker-tasks"]);
  for (const { id } of (await again.api.get("tokens")).items) await again.api.ok("DELETE", `tokens/${id}`);
  expect([await workers[living].ended, workers[living].log]).toEqual([2, expect.stringContaining("revoked")]);
  expect(workers[living].log).not.toContain(new URL(table.url).password);
});

test("servers that run tasks themselves run each slot once, and finish what another was stopped in", async () => {
  const { url, start } = await newCluster();
  const [shared, links] = [newSite({ "landing/a.csv": ROWS }), newSite()];
  const cases = [
    { kind: "server", signal: "SIGTERM", attempts: 1 },
    { kind: "server", signal: "SIGKILL", attempts: 2 },
    { kind: "server", signal: "SIGSTOP", attempts: 2 },
    { kind: "worker", signal: "SIGTERM", attempts: 1 },
  ].map((each) => ({ ...each, dataset: `${each.kind}_${each.signal}`.toLowerCase(), site: newSite() }));
  const allowing = (...folders) => folders.flatMap((folder) => ["--allow-folder", folder]);
  // It may use a case's folder only once the link to it is made, so the task always goes to the victim first.
  const second = await start(...allowing(shared.folder, ...cases.map(({ dataset }) => links.path(dataset))));

  for (const [index, { kind, signal, attempts, dataset, site }] of cases.entries()) {
    site.write({ "landing/a.csv": ENDLESS, "orders.yml": contractOf({ dataset, expectations: [SPINS] }) });
    const victim = await (kind === "worker"
      ? workerFor([second], site.folder, "victim")
      : start(...allowing(shared.folder, site.folder)));
    if (index === 0) await expectEachSlotRunsOnce(url, shared, [victim, second], /^server /);
    const path = await run(kind === "worker" ? second : victim, site.path("orders.yml"), dataset);
    await eventually(async () => (await second.api.get(path)).sentence).toMatch(BUSY);
    site.write({ "landing/a.csv": ROWS });
    symlinkSync(site.folder, links.path(dataset));
    process.kill(victim.pid, signal);
    // A frozen server's child must be seen to end by itself, which takes the real lease.
    if (signal === "SIGKILL") await query(url, `UPDATE "Task" SET "leaseUntil" = 0`);

    await eventually(() => second.api.get(path)).toMatchObject({ outcome: "ok", attempts });
    if (kind === "worker") expect(await victim.ended).toBe(0);
    if (signal === "SIGSTOP") {
      process.kill(victim.pid, "SIGCONT");
      expect((await victim.stop()).code).toBe(0);
    }
    expect(await second.api.get(path)).toMatchObject({ state: "done", outcome: "ok", attempts });
    await expectPublishedOnce(second, site, dataset);
  }
});
