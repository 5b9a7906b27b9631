// `sluice check` on a pipeline's machine, cut off by a kill or a full disk.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, watch } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { stringify as toYaml } from "yaml";
import { newSite, sql } from "../support/engine";
import { dataset, ORDERS } from "../support/quarantine";
import { ADMIN_TOKEN, cleanEnvironment, ROOT, runSluice, startServer } from "../support/server";
import { newSmallDisk } from "./support/small-disk";

const ROWS = 1000;

/** Its first `bad` rows are quarantined. */
function delivery(day, bad) {
  const lines = Array.from({ length: ROWS }, (_, row) => `${day * ROWS + row},1.50,${row < bad ? "eur" : "EUR"},a@x`);
  return `id,amount,currency,email\n${lines.join("\n")}\n`;
}

async function newPipeline(files) {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const site = newSite({ "orders.yml": toYaml(ORDERS), "tmp/.keep": "", ...files });
  return {
    site,
    args: ["check", site.path("orders.yml")],
    env: { SLUICE_URL: server.url, SLUICE_TOKEN: ADMIN_TOKEN, TMPDIR: site.path("tmp") },
    /** Each row is either in the target, once, or in the queue, and the ledger says the same. */
    async expectRows(accepted, pending) {
      const { totals } = await server.api.get(`quarantine/ledger?dataset=${dataset}`);
      const [published] = await sql(
        `SELECT count(*)::INT, count(DISTINCT id)::INT FROM '${site.folder}/out/*.parquet'`,
      );
      expect([totals, published]).toMatchObject([
        { received: accepted + pending, accepted, pending },
        [accepted, accepted],
      ]);
    },
  };
}

test("a check that is killed as it publishes is completed by the next", async () => {
  const { site, args, env, expectRows } = await newPipeline({ "in/1.csv": delivery(1, 0), "out/.keep": "" });
  env.SLUICE_DATA_DIR = site.path("data");
  async function killAt(file, more = []) {
    const child = spawn(join(ROOT, "dist/sluice.js"), [...args, ...more], { env: { ...cleanEnvironment(), ...env } });
    const watcher = watch(site.path("out"), (_, name) => name.startsWith(file) && child.kill("SIGKILL"));
    const [, signal] = await once(child, "close").finally(() => watcher.close());
    expect(signal).toBe("SIGKILL");
  }

  site.write({ "in/2.csv": delivery(2, 10), "in/3.csv": delivery(3, 20) });
  // With its drafts begun, with a file published, and with a run kept but not sent.
  for (const file of [".sluice-draft", "delivery-1", ".sluice-deliveries"]) await killAt(file);
  expect((await runSluice(args, { env })).code).toBe(0);
  await expectRows(3 * ROWS - 30, 30);
  expect(readdirSync(site.path("out")).filter((name) => name.includes("draft"))).toEqual([]);
});

test("a full disk under the outbox is named, and loses no run", async (context) => {
  const disk = await newSmallDisk(context, 1);
  const { site, args, env, expectRows } = await newPipeline({
    "in/1.csv": delivery(1, 0),
    "in/2.csv": delivery(2, 10),
  });
  const check = (more = [], others = {}) =>
    runSluice([...args, ...more], { bin: disk.bin, env: { ...env, SLUICE_DATA_DIR: disk.folder, ...others } });
  const kept = () => readdirSync(disk.outside, { recursive: true }).filter((path) => path.includes("/outbox/"));
  async function expectFull(checking) {
    const { code, stdout, stderr } = await checking;
    expect([code, stdout + stderr]).toEqual([
      2,
      expect.stringMatching(`The disk that holds ${disk.folder}\\S* is full`),
    ]);
  }

  // The first has no rows to keep, and so is published before its run finds no room.
  disk.fill();
  await expectFull(check());
  expect(kept()).toEqual([]);

  // Reports that waited for the server take up the room, and only sending them gives it back.
  disk.makeRoom();
  expect((await check([], { SLUICE_TOKEN: "revoked" })).code).toBe(0);
  site.write({ "in/3.csv": delivery(3, 20) });
  disk.fill();
  await expectFull(check());
  expect(kept()).toEqual([]);
  await expectRows(2 * ROWS - 10, 10);

  expect((await check()).code).toBe(0);
  await expectRows(3 * ROWS - 30, 30);
});
