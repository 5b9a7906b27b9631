// The server's side of a worker's life, with the worker's own file reading. No child runs here.
import { expect, test, vi } from "vitest";
import { answerRequest, followFiles } from "@/cli/worker/files";
import { Dispatcher } from "@/lib/jobs/tasks/dispatch";
import { MINUTE } from "@/lib/model/time";
import { addToken, addUser } from "../support/access";
import { call, get, ok } from "../support/api";
import { newSite } from "../support/engine";
import { allowedSite, contractOf, request, reread, scheduleOf, setClock } from "../support/schedule";
import { withEmptyStore } from "../support/store";

withEmptyStore();

async function newWorker(folder, { id = "w1", ...fields } = {}) {
  const token = await addToken("worker", fields);
  const card = { name: id, version: "1", folders: [folder], concurrency: 1 };
  /** Only the worker's side may read the folder. */
  async function asWorker(work) {
    const allowing = (folders) => vi.stubEnv("SLUICE_ALLOWED_FOLDERS", folders);
    allowing(folder);
    await work(async (method, rest, body) => {
      allowing("");
      return ok(method, `workers/${id}${rest}`, body, token).finally(() => allowing(folder));
    });
    vi.unstubAllEnvs();
  }
  const poll = (holding = [], wait = 0) => ok("POST", `workers/${id}/poll`, { ...card, holding, wait }, token);
  await poll();
  return {
    token,
    poll,
    follow: () => asWorker((callOwn) => followFiles(callOwn, { scratchFolder: () => `${folder}/none` })),
    async push(body) {
      const [pushing, { requests }] = [call("POST", "schedules", body), await poll([], 5)];
      await asWorker((callOwn) => answerRequest(callOwn, requests[0]));
      return (await pushing).body;
    },
  };
}

test("a worker's calls need a worker token, which only an admin makes", async () => {
  const token = await addToken("worker");
  expect((await call("POST", "runs", { runs: [] }, token)).text).toContain("can only run tasks");
  const card = { name: "w", version: "1", folders: [], concurrency: 1, holding: [] };
  expect((await call("POST", "workers/w/poll", card, await addToken("ingest"))).text).toContain("needs a worker token");
  expect((await call("POST", "tokens", { name: "w", role: "worker" }, await addUser("steward"))).status).toBe(403);
});

test("a file that only a worker has is registered through it, and its edits and faults follow", async () => {
  const site = newSite({ "orders.yml": contractOf({ schedule: "0 2 * * *" }), "pay.yml": "classified: 1" });
  const file = site.path("orders.yml");
  expect((await call("POST", "schedules", { file })).text).toContain("sluice worker");
  const worker = await newWorker(site.folder);
  expect((await worker.push({ file, text: contractOf() })).error.message).toMatch(/worker w1: .*not the same as yours/);
  expect((await worker.push({ file: site.path("pay.yml") })).error.message).toMatch(
    /pay.yml is not a valid contract\. `/,
  );
  expect(await worker.push({ file })).toMatchObject({ obstacle: null, runners: ["worker w1"] });

  site.write({ "orders.yml": "dataset: orders\nschedule: 0 61 * * *" });
  await worker.follow();
  expect(await scheduleOf()).toMatchObject({
    timetable: { cron: "0 2 * * *" },
    obstacle: { because: expect.stringMatching(/yml:2: .*"61"/) },
  });
  site.write({ "orders.yml": contractOf({ schedule: "0 6 * * *" }) });
  await worker.follow();
  expect(await scheduleOf()).toMatchObject({ timetable: { cron: "0 6 * * *" }, obstacle: null });

  await ok("POST", "workers/w1/files", { datasetId: 1, file, text: contractOf({ dataset: "theirs" }) }, worker.token);
  expect((await call("GET", "datasets/theirs")).status).toBe(404);
});

test("a server that is told to run nothing leaves a task waiting, which says so until a worker takes it", async () => {
  const site = allowedSite();
  vi.stubEnv("SLUICE_RUN_CONCURRENCY", "0");
  await site.push();
  const task = await request();
  await new Dispatcher().tick();
  expect(await reread(task)).toMatchObject({ stranded: true, sentence: expect.stringContaining("No running server") });
  expect((await reread(task, await addToken("ingest"))).sentence).toContain("Waiting for a worker");
  expect((await get("workers")).stranded).toMatchObject([{ dataset: "orders" }]);

  // One has other folders, and one serves another environment.
  await newWorker(`${site.folder}-other`, { id: "far" });
  await newWorker(site.folder, { id: "staging", environment: "staging" });
  expect(await get("metrics")).toContain("sluice_scheduler_stranded_checks 1");

  const worker = await newWorker(site.folder);
  expect(await reread(task)).toMatchObject({ state: "running", stranded: false, ranBy: "worker w1" });
  expect(await get("metrics")).toContain('sluice_worker_running_checks{worker="w1",kind="worker"} 1');
  await ok("DELETE", "workers/w1", undefined, worker.token);
  expect((await worker.poll()).tasks).toEqual([]);
  setClock(Date.now() + 5 * MINUTE);
  expect(await reread(task)).toMatchObject({
    attempts: 0,
    sentence: expect.stringContaining("worker w1 was last seen 5 minutes ago"),
  });
  expect((await get("workers")).items.map(({ state }) => state)).toEqual(["silent", "silent", "stopped"]);
});

test("a worker holds no more than its share, and a task whose answer was lost costs no attempt", async () => {
  const site = allowedSite();
  const worker = await newWorker(site.folder);
  for (const dataset of ["orders", "other"]) await site.push({ dataset }, `${dataset}.yml`);
  const [task, other] = [await request(), await request("other")];
  const [lost] = (await worker.poll()).tasks;
  const [held] = (await worker.poll()).tasks;
  expect([held.id, (await reread(task)).attempts, (await worker.poll([held.lease])).tasks]).toEqual([lost.id, 1, []]);

  const note = ({ id, lease }, body) => call("POST", `tasks/${id}/notes?lease=${lease}`, body, worker.token);
  expect((await note(lost, { type: "begin" })).status).toBe(409);
  await note(held, { type: "heartbeat", doing: "Checking", share: 0.5 });
  expect(await reread(task)).toMatchObject({ sentence: "Checking", share: 0.5 });
  expect((await note(held, { type: "post", door: "tokens", body: "{}" })).status).toBe(400);
  expect((await note(held, { type: "post", door: "runs", body: "{" })).body.refusal.code).toBe("invalid");

  const mark = { dataset: "orders", key: "id", value: "7", turn: 1 };
  await note(held, { type: "post", door: "marks", body: JSON.stringify(mark) });
  expect((await note(held, { type: "mark", key: "id" })).body.answer.mark.value).toBe("7");
  expect((await worker.poll([lost.lease, held.lease])).held).toEqual([held.lease]);

  const waiting = worker.poll([held.lease], 5);
  await ok("POST", `tasks/${held.id}/end`, { lease: held.lease, type: "failed", because: "No disk." }, worker.token);
  expect((await waiting).tasks).toMatchObject([{ id: other.id }]);
  expect((await get("workers")).items).toMatchObject([{ finished: 1, running: [{ dataset: "other" }] }]);
});

test("a topic is not scheduled, and its page says what checks it", async () => {
  const text = contractOf({ source: { connection: "events", topic: "orders" }, target: undefined });
  const file = allowedSite({ "orders.yml": text }).path("orders.yml");
  expect((await call("POST", "schedules", { file })).text).toContain("never ends");
  await ok("POST", "contracts", { text, file });
  expect((await scheduleOf()).obstacle).toMatchObject({ type: "topic", command: `sluice watch ${file}` });
});
