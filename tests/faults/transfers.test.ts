// The server is killed while a command's file is on its way in or out.
// @module-tag long
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { newSite } from "../support/engine";
import { startServer } from "../support/server";
import { newStoreOnPostgres } from "../support/workers";
import { historyOf } from "./support/loads";

const DATASETS = ["a", "b", "c", "d"].map((name) => `history.${name}`);

test.for(["SQLite", "PostgreSQL"])(
  "on %s, a kill leaves a large import to be completed, and the last backup whole",
  async (store, context) => {
    const histories = DATASETS.map((dataset) => historyOf(dataset, true));
    const runs = histories.flatMap((history) => history.runs).length;
    const site = newSite({ "runs.jsonl": histories.map(({ text }) => text).join("\n"), "backups/.keep": "" });
    const options = { dataDir: site.path("data"), env: store === "PostgreSQL" ? await newStoreOnPostgres() : {} };
    let server = await startServer(options);
    context.onTestFinished(() => server.stop("SIGKILL"));
    const scratch = join(options.dataDir, "scratch");
    const scratchFolders = () => (existsSync(scratch) ? readdirSync(scratch) : []);
    async function killDuring(command, hasBegun) {
      let ended;
      const running = server.sluice(command).then((result) => (ended = result));
      while (!ended && !(await hasBegun())) await sleep(2);
      await server.stop("SIGKILL");
      const { code, stdout, stderr } = await running;
      expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(`No answer from Sluice at ${server.url}`)]);
      server = await startServer(options);
    }

    const importing = ["import", site.path("runs.jsonl"), "--json"];
    await killDuring(importing, async () => (await server.api.get("datasets")).items.length > 0);
    if (store === "SQLite") expect(scratchFolders()).toEqual([]);
    const [{ added, known }] = JSON.parse((await server.sluice(importing)).stdout).files[0].account.lines;
    expect([added + known, known > 0]).toEqual([runs, true]);
    for (const dataset of DATASETS) {
      const { totals } = await server.api.get(`datasets/${dataset}/history`);
      expect(totals).toMatchObject({ runs: runs / DATASETS.length, dropped: runs / DATASETS.length });
    }

    const file = site.path("backups/nightly");
    const backUp = () => server.sluice(["backup", file]);
    expect(await backUp()).toMatchObject({ code: 0, stderr: expect.not.stringContaining("sluice:") });
    const [before, earlier] = [readFileSync(file), scratchFolders()];
    await killDuring(["backup", file], () =>
      scratchFolders().some((name) => !earlier.includes(name) && readdirSync(join(scratch, name)).length > 0),
    );
    expect([site.list("backups"), readFileSync(file).equals(before)]).toEqual([["nightly"], true]);
    expect(await backUp()).toMatchObject({ code: 0, stderr: expect.not.stringContaining("sluice:") });
  },
);
