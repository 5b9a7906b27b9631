// A worker's own loop and children, against the API in this process.
import { expect, onTestFinished, test, vi } from "vitest";
import { work } from "@/cli/worker/work";
import { SluiceError } from "@/lib/model/errors";
import { addToken } from "../support/access";
import { get, ok } from "../support/api";
import { acceptedSql } from "../support/pushdown";
import { allowedSite, request, reread } from "../support/schedule";
import { withEmptyStore } from "../support/store";
import { withScratchSchema } from "../support/warehouses";
import { eventually } from "../support/workers";

withEmptyStore();
const postgres = withScratchSchema("postgresql");

/** `hear` sees each call first, and may throw in the server's place. */
async function startWorker(folder, hear) {
  const token = await addToken("worker");
  const servers = {
    async call({ method, path, body }, { signal }) {
      signal?.throwIfAborted();
      hear(body);
      return ok(method, path, body, token);
    },
  };
  const stopping = new AbortController();
  const card = { worker: "w1", name: "w1", version: "1", folders: [folder], concurrency: 1 };
  const working = work(servers, card, stopping.signal);
  onTestFinished(() => {
    stopping.abort();
    return working;
  });
}

test("a worker takes new rows and a quarantine table once each, and an attempt that is cut off skips none", async () => {
  vi.stubEnv("SLUICE_RUN_LEASE", "9s");
  await ok("POST", "connections", { name: "postgresql", url: postgres.connection.url });
  const table = await postgres.create("staging", { id: "bigint", amount: "integer" }, [
    [1, 5],
    [2, -5],
  ]);
  const rejects = await postgres.create("rejects", { id: "bigint", why: "text", at: "timestamptz" }, [
    [7, "no_amount", new Date().toISOString()],
  ]);
  const contract = {
    source: { connection: "postgresql", table, incremental: "id" },
    mode: "load",
    target: undefined,
    columns: { id: "bigint", amount: { min: 0, action: "quarantine" } },
  };
  const site = allowedSite();
  await site.push(contract);
  const quarantineFrom = { table: rejects, reasons: "why", time: "at" };
  await site.push(
    {
      ...contract,
      source: { connection: "postgresql", table },
      dataset: "piped",
      mode: "audit",
      columns: {},
      quarantineFrom,
    },
    "piped.yml",
  );

  let [cuts, mark] = [1, undefined];
  await startWorker(site.folder, (note) => {
    if (note?.door === "marks") mark = JSON.parse(note.body).value;
    if (note?.type === "reported" && cuts-- > 0) throw new SluiceError("unavailable", "The network is down.");
  });
  async function run(dataset) {
    const task = await request(dataset);
    await eventually(async () => (await reread(task)).state).toBe("done");
    return reread(task);
  }
  const accepted = async () =>
    (await postgres.run(await acceptedSql(contract, { findMark: async () => mark }))).map(([id]) => id);
  const totals = async (dataset) => (await get(`quarantine/ledger?dataset=${dataset}`)).totals;

  expect(await run("orders")).toMatchObject({ outcome: "ok", attempts: 2, ranBy: "worker w1" });
  expect(await accepted()).toEqual(["1"]);
  await postgres.run(`INSERT INTO ${table} VALUES (3, 1), (4, -1)`);
  await run("orders");
  expect(await accepted()).toEqual(["1", "3"]);
  expect(await totals("orders")).toMatchObject({ received: 4, pending: 2 });

  expect(await run("piped")).toMatchObject({ outcome: "ok" });
  await postgres.run(`INSERT INTO ${rejects} VALUES (8, 'no_amount', now())`);
  await run("piped");
  expect(await totals("piped")).toMatchObject({ pending: 2 });
});
