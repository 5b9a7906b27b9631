// @module-tag long
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify as toYaml } from "yaml";
import { POSTGRES_USER, startPostgres } from "@/scripts/postgres";
import { newSite, sql } from "../support/engine";
import { dataset, ORDERS } from "../support/quarantine";
import { apiOf, runSluice, startServer } from "../support/server";
import { newStoreOnPostgres, query } from "../support/workers";
import { historyOf } from "./support/loads";
import { newSmallDisk } from "./support/small-disk";
import { startWorkload } from "./support/workload";

const isFull = (folder) => `The disk that holds ${folder} is full.`;
const saying = (text) => expect.stringContaining(text);
const unavailable = (text) => ({ status: 503, body: { error: { code: "unavailable", message: saying(text) } } });

/** Fills the store's disk under the workload, and makes room again. `toAnyone` is what /api/health says. */
async function runOutOfRoom({ clients, loads, server, verify }, disk, cause, toAnyone = cause) {
  const { api } = server;
  const { token } = await api.ok("POST", "tokens", { name: "gate", role: "viewer" });
  await clients.until(() => clients.kindsUnderWay().includes("release"), "a release");
  await clients.until(() => {
    // Scratch files that are removed give some room back.
    disk.fill();
    return ["runs", "import"].every((kind) => clients.refusals.some((refusal) => refusal.kind === kind));
  }, "refusals");

  const { runs, text } = historyOf("history.by_command", false);
  const site = newSite({ "runs.jsonl": text });
  const importing = () => server.sluice(["import", site.path("runs.jsonl")]);
  disk.fill();
  expect(await importing()).toMatchObject({ code: 2, stdout: saying(cause) });
  disk.fill();
  expect(await api.call("GET", "/api/health")).toMatchObject(unavailable(toAnyone));
  expect(server.output.stderr).toContain(`"cause":"${cause}`);
  expect(await apiOf(server.url, token).get("datasets/shop.events/gate")).toHaveProperty("state");
  expect((await fetch(`${server.url}/sign-in`)).status).toBe(200);

  disk.makeRoom();
  expect((await api.call("GET", "/api/health")).status).toBe(200);
  expect((await importing()).code).toBe(0);
  loads.note(runs);
  await verify();
  for (const { message } of clients.refusals) expect(message).toContain(cause);
}

test("a full disk under SQLite refuses writes by name, still answers reads, and needs only room", async (context) => {
  const disk = await newSmallDisk(context, 128);
  const dataDir = join(disk.folder, "data");
  const workload = await startWorkload(context, { dataDir, bin: disk.bin });
  await runOutOfRoom(workload, disk, isFull(dataDir), isFull("the data folder"));

  disk.fill();
  expect(await workload.server.stop()).toMatchObject({ code: 0 });
  disk.fill();
  const refused = await runSluice(["serve", "--port", "0"], { bin: disk.bin, env: { SLUICE_DATA_DIR: dataDir } });
  expect(refused).toMatchObject({ code: 2, stderr: saying(isFull(dataDir)) });
  disk.makeRoom();
  await workload.startAgain();
  await workload.verify();
});

test("a full disk under PostgreSQL refuses writes by name, still answers reads, and needs only room", async (context) => {
  const disk = await newSmallDisk(context, 128, POSTGRES_USER);
  const postgres = await startPostgres();
  context.onTestFinished(postgres.stop);
  await query(postgres.url, `CREATE TABLESPACE small LOCATION '${disk.outside}'`);
  await query(postgres.url, "CREATE DATABASE cramped TABLESPACE small");
  const env = await newStoreOnPostgres(new URL("/cramped", postgres.url).href);
  await runOutOfRoom(await startWorkload(context, { env }), disk, "The disk of the PostgreSQL store is full.");
});

test.for(["SQLite", "PostgreSQL"])(
  "on %s, an upload with no room for its scratch files stores nothing and leaves nothing",
  async (store, context) => {
    const disk = await newSmallDisk(context, 32);
    const dataDir = join(disk.folder, "data");
    const env = store === "PostgreSQL" ? await newStoreOnPostgres() : {};
    const server = await startServer({ dataDir, bin: disk.bin, env });
    context.onTestFinished(() => server.stop());
    const { runs, text } = historyOf("history.large", true);
    const site = newSite({ "runs.jsonl": text });
    const importing = () => server.sluice(["import", site.path("runs.jsonl")]);

    // First the upload itself does not fit, and then what the parser makes of it.
    for (const share of [0.5, 1.2]) {
      disk.fill(Math.round(share * text.length));
      expect(await importing()).toMatchObject({ code: 2, stdout: saying(isFull(dataDir)) });
      expect(readdirSync(join(disk.outside, "data/scratch"))).toEqual([]);
      expect((await server.api.get("datasets")).items).toEqual([]);
      disk.makeRoom();
    }
    expect((await server.api.importText("runs.jsonl", text)).lines[0]).toMatchObject({ added: runs.length, known: 0 });
  },
);

test.for(["SQLite", "PostgreSQL"])(
  "on %s, a full disk under a target leaves its files whole and the rows in the queue",
  async (store, context) => {
    const disk = await newSmallDisk(context, 4);
    const env = store === "PostgreSQL" ? await newStoreOnPostgres() : {};
    const server = await startServer({ bin: disk.bin, env, args: ["--allow-folder", disk.folder] });
    context.onTestFinished(() => server.stop());
    const deliver = (day, lines) =>
      writeFileSync(join(disk.outside, `in/${day}.csv`), `id,amount,currency,email\n${lines.join("\n")}\n`);
    const check = () => server.sluice(["check", join(disk.folder, "orders.yml")]);
    const ask = (verb, body = {}) => server.api.call("POST", `quarantine/${verb}`, { dataset, filter: {}, ...body });
    const totals = async () => (await server.api.get(`quarantine/ledger?dataset=${dataset}`)).totals;
    const published = async () => (await sql(`SELECT id::INT FROM '${disk.outside}/out/*.parquet' ORDER BY id`)).flat();
    const files = () => readdirSync(join(disk.outside, "out"));
    mkdirSync(join(disk.outside, "in"));
    writeFileSync(join(disk.outside, "orders.yml"), toYaml(ORDERS));
    deliver("mon", ["1,1.50,EUR,a@x", "2,1.50,eur,a@x"]);
    expect((await check()).code).toBe(0);
    await ask("repair", { set: { currency: "EUR" } });
    deliver("tue", ["3,1.50,EUR,a@x"]);
    const before = files();

    disk.fill();
    const cause = expect.stringMatching(`The disk that holds ${disk.folder}/out\\S* is full`);
    expect(await ask("release")).toMatchObject({ status: 503, body: { error: { message: cause } } });
    expect(await totals()).toMatchObject({ pending: 1, releasing: 0, released: 0 });
    const { code, stdout, stderr } = await check();
    expect([code, stdout + stderr]).toEqual([2, cause]);
    expect([files(), await published()]).toEqual([before, [1]]);

    disk.makeRoom();
    expect((await ask("release")).body).toMatchObject({ state: "done", batch: { released: 1 } });
    expect((await check()).code).toBe(0);
    expect([await published(), await totals()]).toMatchObject([[1, 2, 3], { received: 3, pending: 0, released: 1 }]);
  },
);
