// Tasks run by real child processes, which are killed at the worst moments.
import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { readJudged } from "@/lib/engine/files/deliveries";
import { MINUTE } from "@/lib/model/time";
import { DOORS } from "@/lib/services/schedule/report";
import { addToken } from "../support/access";
import { call, get, ok } from "../support/api";
import {
  allowedSite,
  contractOf,
  FOREVER,
  newRunner,
  request,
  reread,
  runNow,
  SPINS,
  scheduleOf,
  setClock,
} from "../support/schedule";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const ENDLESS = { "landing/a.csv": `id,spin\n1,${FOREVER}\n` };
const totals = async () => (await get("datasets/orders/history")).totals;
const eventually = (read) => expect.poll(read, { timeout: 60_000 });
const untilBusy = (task) => eventually(async () => (await reread(task)).sentence).not.toMatch(/^(Starting|Waiting)/);
const scratch = () => readdirSync(join(process.env.SLUICE_DATA_DIR, "tasks"));

test("a task publishes, and reports its run, rows and profile under the version that the file holds", async () => {
  const site = allowedSite();
  const pushed = await site.push();
  site.write({ "orders.yml": contractOf({ profile: true, maxDropRate: "50%" }) });
  const task = await runNow();
  const { version } = await get("datasets/orders/contract");
  expect(version).not.toBe(pushed.version);
  expect(task).toMatchObject({
    outcome: "ok",
    sentence: expect.stringMatching(/^Published 2 of 3 rows .* to silver\.$/),
    runs: [{ id: task.run, contract: version, delivery: "a" }],
  });
  expect((await site.read("silver/*.parquet")).map(([id]) => id)).toEqual(["1", "2"]);
  expect(await get("datasets/orders")).toMatchObject({ health: "healthy", pending: 1 });
  expect((await get("datasets/orders/profiles")).items).toHaveLength(1);
});

test("an ingest token runs a dataset and learns only the verdict", async () => {
  const site = allowedSite();
  await site.push({ maxDropRate: "1%" });
  const token = await addToken("ingest");
  const task = await request("orders", {}, token);
  await newRunner().dispatcher.tick();
  await eventually(async () => (await get(`datasets/orders/tasks/${task.id}?wait=5`, token)).outcome).toBe("badData");
  expect(await reread(task, token)).toMatchObject({
    runs: [],
    sentence: "The data is bad. The dataset's page says why.",
  });
  expect((await reread(task)).sentence).toMatch(/^Stopped\..* drop_rate failed\.$/);
  expect((await call("DELETE", `datasets/orders/tasks/${task.id}`, {}, token)).status).toBe(403);
});

test("a backlog that is killed halfway is finished by the next attempt, and its stopped delivery still counts", async () => {
  const site = allowedSite({ "landing/b.csv": "id,spin\n5,0\n", "landing/c.csv": `id,spin\n6,${FOREVER}\n` });
  await site.push({ maxDropRate: "1%", expectations: [SPINS] });
  const { dispatcher, children, drain } = newRunner();
  const task = await request();
  await dispatcher.tick();
  await eventually(() => readJudged(site.path("silver/.sluice-deliveries")).size).toBe(2);
  children[0].kill("SIGKILL");
  await dispatcher.settled();
  expect(await reread(task)).toMatchObject({ state: "queued", sentence: expect.stringContaining("was killed") });
  expect(scratch()).toEqual([]);

  site.write({ "landing/c.csv": "id,spin\n6,0\n" });
  setClock(Date.now() + MINUTE);
  await drain();
  expect(await reread(task)).toMatchObject({
    outcome: "badData",
    attempts: 2,
    sentence: expect.stringMatching(/^3 deliveries\. 1 did not pass \(a\)/),
  });
  expect(await totals()).toMatchObject({ runs: 3, stopped: 1, received: 2 });
  expect((await site.read("silver/*.parquet")).map(([id]) => id)).toEqual(["5", "6"]);
});

test.each(["before", "after"])("a kill just %s the run is stored counts and publishes nothing twice", async (when) => {
  const site = allowedSite();
  await site.push();
  const { children, drain } = newRunner();
  const store = DOORS.runs;
  const door = vi.spyOn(DOORS, "runs").mockImplementationOnce(async (...args) => {
    if (when === "after") await store(...args);
    children[0].kill("SIGKILL");
    await once(children[0], "close");
  });
  onTestFinished(() => door.mockRestore());
  const task = await request();
  await drain();
  setClock(Date.now() + MINUTE);
  await drain();
  expect(await reread(task)).toMatchObject({ outcome: "ok", attempts: 2, runs: [{ replaced: false }] });
  expect(await totals()).toMatchObject({ received: 3, accepted: 2, quarantined: 1 });
  expect([(await get("datasets/orders")).pending, (await site.read("silver/*.parquet")).length]).toEqual([1, 2]);
});

test("a task that dies three times is an error on the dataset, once", async () => {
  const site = allowedSite({ "landing/a.csv": "id,spin\n1,0\n" });
  await site.push({ expectations: [SPINS] });
  await runNow();
  expect(await get("datasets/orders")).toMatchObject({ health: "healthy" });
  site.write(ENDLESS);
  const { dispatcher, children, drain } = newRunner();
  const task = await request();
  for (const attempt of [0, 1, 2]) {
    await dispatcher.tick();
    await eventually(() => children.length).toBe(attempt + 1);
    children[attempt].kill("SIGKILL");
    await dispatcher.settled();
    setClock(Date.now() + 2 * MINUTE);
  }
  await drain();
  expect(children).toHaveLength(3);
  expect(await reread(task)).toMatchObject({ outcome: "couldNotTell", runs: [{ status: "error" }] });
  expect(await get("datasets/orders")).toMatchObject({
    health: "unknown",
    checks: expect.arrayContaining([
      expect.objectContaining({
        status: "error",
        message: expect.stringMatching(/was killed.*memory.*SLUICE_RUN_MEMORY/),
      }),
    ]),
  });
  expect(await totals()).toMatchObject({ runs: 2, received: 1 });
});

test("a source that is missing is an error at once, which the next run clears", async () => {
  const site = allowedSite();
  await site.push();
  rmSync(site.path("landing"), { recursive: true });
  expect(await runNow()).toMatchObject({
    outcome: "couldNotTell",
    attempts: 1,
    sentence: expect.stringContaining("No file matches"),
  });
  expect(await get("datasets/orders")).toMatchObject({ health: "unknown" });
  site.write({ "landing/b.csv": "id,spin\n1,0\n" });
  await runNow();
  expect(await get("datasets/orders")).toMatchObject({ health: "healthy" });
});

test("SQL that cannot be interrupted ends at the time limit, and publishes nothing", async () => {
  const site = allowedSite();
  vi.stubEnv("SLUICE_RUN_TIMEOUT", "2s");
  const condition = "levenshtein(repeat('a', id * 200000), repeat('b', 300000)) > 0";
  await site.push({ expectations: [{ name: "deaf", condition }] });
  expect(await runNow()).toMatchObject({
    outcome: "couldNotTell",
    sentence: expect.stringContaining("SLUICE_RUN_TIMEOUT"),
  });
  expect([site.list("silver"), scratch()]).toEqual([[], []]);
});

test("a server runs no more than its share, hands its work back when it stops, and kills what is cancelled", async () => {
  const site = allowedSite(ENDLESS);
  vi.stubEnv("SLUICE_RUN_CONCURRENCY", "1");
  await site.push({ expectations: [SPINS] });
  await site.push({ dataset: "other", target: undefined }, "other.yml");
  const [task, other] = [await request(), await request("other")];
  const { dispatcher, children } = newRunner();
  await dispatcher.tick();
  await untilBusy(task);
  await dispatcher.tick();
  expect([children.length, (await reread(other)).state]).toEqual([1, "queued"]);
  await dispatcher.stop();
  expect([children[0].signalCode, await reread(task)]).toMatchObject(["SIGKILL", { state: "queued", attempts: 0 }]);

  await dispatcher.tick();
  await untilBusy(task);
  await ok("DELETE", `datasets/orders/tasks/${task.id}`);
  await dispatcher.settled();
  expect(children[1].signalCode).toBe("SIGKILL");
  expect((await scheduleOf()).tasks).toMatchObject([{ state: "cancelled", sentence: "Cancelled by admin token." }]);
  expect([site.list("silver"), (await get("datasets/orders/runs")).items]).toEqual([[], []]);
});

test("a child that is frozen loses its lease, and is killed", async () => {
  await allowedSite(ENDLESS).push({ expectations: [SPINS] });
  const { dispatcher, children, drain } = newRunner();
  const task = await request();
  await dispatcher.tick();
  await untilBusy(task);
  children[0].kill("SIGSTOP");
  await eventually(async () => {
    setClock(Date.now() + MINUTE);
    await dispatcher.tick();
    return (await reread(task)).state;
  }).toBe("queued");
  await drain();
  expect(children.map(({ signalCode }) => signalCode)).toEqual(["SIGKILL"]);
});
