// A pipeline with a contract on disk, that reports to the store in this process.
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, vi } from "vitest";
import { stringify as toYaml } from "yaml";
import { deliverBatch } from "@/lib/engine/release/deliver";
import { checkFile, outboxOf } from "@/lib/jobs/check/check-file";
import { SluiceError } from "@/lib/model/errors";
import { LEDGER_STATES } from "@/lib/model/vocabulary";
import { readContractFile } from "@/lib/platform/contract-file";
import { db, store } from "@/lib/platform/store/current";
import { Lease } from "@/lib/services/quarantine/actions/lease";
import { runActions } from "@/lib/services/quarantine/actions/run";
import { call, get, ok } from "./api";
import { newSite, sql } from "./engine";

export const dataset = "shop.orders";
const limits = { seconds: 50, memoryMib: 256 };

export const ORDERS = {
  dataset,
  owner: "sales",
  source: { path: "in/{delivery}.csv" },
  target: { path: "out" },
  key: ["id"],
  columns: { id: "bigint", amount: "decimal(12,2)", currency: "text", email: { type: "text", pii: true } },
  expectations: [
    { name: "known_currency", condition: "currency IN ('EUR', 'USD')", action: "quarantine" },
    { name: "has_email", condition: "email LIKE '%@%'", action: "quarantine" },
    { name: "not_negative", condition: "amount >= 0", action: "fail" },
  ],
};

export const ask = (verb, body = {}, who = undefined) => call("POST", `quarantine/${verb}`, { dataset, ...body }, who);
export const act = (verb, body = {}, who = undefined) => ok("POST", `quarantine/${verb}`, { dataset, ...body }, who);
export const rowsOf = async (filter = {}, who = undefined) => (await act("search", { filter, limit: 500 }, who)).items;

/** `allowed` lets the server reach the target. */
export function newPipeline(changes = {}, { allowed = true } = {}) {
  const site = newSite();
  const path = site.path("orders.yml");
  vi.stubEnv("SLUICE_ALLOWED_FOLDERS", allowed ? site.folder : "");
  onTestFinished(() => void vi.unstubAllEnvs());
  const pipeline = {
    site,
    setContract: (more) => site.write({ "orders.yml": toYaml({ ...ORDERS, ...changes, ...more }) }),
    /** Checks whatever is due, and reports it. */
    async check(options = {}, who = undefined) {
      const outbox = outboxOf(path, dataset, undefined);
      await checkFile({ path, file: readContractFile(path, undefined), outbox, limits, ...options });
      expect(
        await outbox.send(
          (door, body) => ok("POST", door, body, who),
          () => {},
        ),
      ).toEqual([]);
    },
    load(delivery, lines, who = undefined) {
      site.write({ [`in/${delivery}.csv`]: `id,amount,currency,email\n${lines.join("\n")}\n` });
      return pipeline.check({ delivery }, who);
    },
    /** Does what `sluice quarantine pull` does, or all but its last step. */
    async pull({ acknowledges = true, who = undefined } = {}) {
      const batches = [];
      for (const { id } of (await get(`quarantine/waiting?dataset=${dataset}`, who)).items) {
        writeFileSync(site.path("pulled.jsonl"), await ok("POST", `quarantine/batches/${id}/pull`, {}, who));
        const { contract } = readContractFile(path, undefined);
        const receipt = await deliverBatch({
          contract,
          limits,
          batch: id,
          rowsFile: site.path("pulled.jsonl"),
          base: site.folder,
          target: site.path("out"),
        });
        if (acknowledges) batches.push(await ok("POST", `quarantine/batches/${id}/acknowledge`, receipt, who));
      }
      return batches;
    },
    batchFiles: () =>
      existsSync(site.path("out")) ? readdirSync(site.path("out")).filter((name) => name.startsWith("batch-")) : [],
    /** Without `union_by_name`, so that a file of another shape is an error. */
    target: (columns = "id") =>
      sql(`SELECT ${columns} FROM read_parquet('${site.path("out")}/*.parquet') ORDER BY ALL`),
    ids: async () => (await pipeline.target()).map(([id]) => Number(id)),
  };
  pipeline.setContract({});
  return pipeline;
}

/** Every ledger adds up, and agrees with the rows and with every other count of them. Gives the totals. */
export async function balancedLedger() {
  const { items, totals } = await get(`quarantine/ledger?dataset=${dataset}&limit=500`);
  const counting = items.filter(({ settlement }) => !["stopped", "replaced"].includes(settlement));
  for (const ledger of [totals, ...items.filter(({ settlement }) => settlement !== "stopped")]) {
    expect(ledger.accepted + ledger.dropped + ledger.quarantined).toBe(ledger.received);
    expect([...LEDGER_STATES, "external"].reduce((sum, state) => sum + ledger[state], 0)).toBe(ledger.quarantined);
  }
  for (const [count, total] of Object.entries(totals))
    expect(
      counting.reduce((sum, load) => sum + load[count], 0),
      count,
    ).toBe(total);
  const [queue] = (await get("quarantine/queues")).items;
  expect([(await act("count")).rows, queue?.pending ?? 0, (await get("overview")).quarantine.pending]).toEqual(
    Array(3).fill(totals.pending),
  );
  expect((await get(`quarantine/backlog?dataset=${dataset}`)).days.at(-1).backlog).toBe(
    totals.pending + totals.releasing,
  );
  return totals;
}

/**
 * Lets `work` commit so many transactions, and fails every later one, as if the server had been killed there. Then
 * does what a restarted server does. Says whether the kill came before the end.
 */
export async function killedAfter(transactions, work) {
  const { prisma } = store();
  let left = transactions;
  const $transaction = (...given) =>
    left-- > 0 ? prisma.$transaction(...given) : Promise.reject(new SluiceError("unavailable", "Killed."));
  store().prisma = new Proxy(prisma, { get: (real, name) => (name === "$transaction" ? $transaction : real[name]) });
  const [take, release] = [vi.spyOn(Lease, "take"), vi.spyOn(Lease.prototype, "release")];
  const holdsNoLease = () =>
    take.mock.settledResults.every(
      ({ type, value }) =>
        type === "rejected" || (type === "fulfilled" && (!value || release.mock.contexts.includes(value))),
    );
  let isOver = false;
  const working = work().finally(() => (isOver = true));
  // The dead server's code runs into its last failure before it lets go, and must not outlive the kill.
  await vi.waitUntil(() => (isOver || left < 0) && holdsNoLease(), { timeout: 60_000, interval: 5 });
  for (const spy of [take, release]) spy.mockRestore();
  store().prisma = prisma;
  await db().prisma.quarantineAction.updateMany({ data: { leaseUntil: 0 } });
  for (const { datasetId } of await db().prisma.quarantineAction.findMany({ where: { endedAt: null } }))
    await runActions(datasetId);
  await working;
  await vi.waitUntil(async () => (await db().prisma.quarantineAction.count({ where: { endedAt: null } })) === 0, {
    timeout: 60_000,
    interval: 20,
  });
  return left < 0;
}
