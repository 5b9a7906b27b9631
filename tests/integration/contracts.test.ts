import { describe, expect, test } from "vitest";
import { isoTime } from "@/lib/model/time";
import { ContractEntry, ContractView } from "@/lib/model/views/contract";
import { RunView } from "@/lib/model/views/runs";
import { contractVersion } from "@/lib/platform/contract-version";
import { db } from "@/lib/platform/store/current";
import { addToken } from "../support/access";
import { call, get, hoursAgo, ok, sendRuns } from "../support/api";
import { storedState } from "../support/state";
import { resetStore, withEmptyStore } from "../support/store";

withEmptyStore();

const dataset = "shop.orders";
const PATH = `datasets/${dataset}`;
const A = `dataset: ${dataset}
owner: sales
description: Orders of the shop.
columns:
  amount: { type: bigint }
  note: { type: text }
expectations:
  - { name: positive, condition: amount > 0, action: quarantine }
maxDropRate: 10%
freshness: { column: created_at, within: 26h }
`;
const B = `dataset: ${dataset}\ncolumns:\n  amount: { type: bigint }\n`;
const C = `${B}rowCount: { min: 1 }\n`;
const NAMES = new Map(Object.entries({ A, B, C }).map(([name, text]) => [contractVersion(text), name]));
const NOW = Date.now();
const ago = (hours) => isoTime(NOW - hours * 3_600_000);

const send = (text, hours, who?) => ok("POST", "contracts", { text, at: ago(hours) }, who);
const runOf = (text, hours, rest = {}) => ({
  dataset,
  id: `run-${hours}`,
  at: ago(hours),
  contract: contractVersion(text),
  checks: [{ name: "amount_type", status: "pass" }],
  ...rest,
});
const history = async () =>
  (await get(`${PATH}/contracts`)).items.map(({ number, version }) => `${number}${NAMES.get(version)}`).join(" ");
const liveChecks = async () => (await get(PATH)).checks.map(({ name }) => name).sort();
const revision = () => db().prisma.revision.findMany();

describe("the run record", () => {
  const big = {
    measure: "total",
    expected: "18446744073709551614",
    loaded: "0.10",
    difference: "-18446744073709551613.90",
  };
  const comparison = {
    totals: [big],
    differences: [{ key: "2026-04-01", ...big, loaded: null, missing: "loaded" }],
    more: 3,
  };
  const checks = [
    { name: "totals", status: "fail", comparison },
    { name: "other", status: "pass" },
  ];
  const quarantine = [{ reasons: ["other"], values: { amount: "x" } }];

  async function expectKept() {
    const [run] = (await get(`${PATH}/runs`)).items;
    expect(RunView.parse(run).contract).toBe(contractVersion(A));
    expect(run.checks.map((check) => check.comparison)).toEqual([comparison, null]);
    expect((await get(`quarantine?dataset=${dataset}`)).items).toMatchObject([{ contract: contractVersion(A) }]);
  }

  test("keeps its contract's version, and a comparison with every digit", async () => {
    await sendRuns(runOf(A, 1, { checks, quarantine }));
    await expectKept();
  });

  test.each([[[1, 2]], [[2, 1]]])("keeps both when its parts arrive as %j", async (order) => {
    const parts = { 1: { checks }, 2: { checks: [], contract: null, quarantine } };
    for (const part of order) await sendRuns(runOf(A, 1, { part, ...parts[part] }));
    await expectKept();
  });

  test("gives its check the newest comparison, beside the contract's runbook step", async () => {
    await send(
      `${B}reconcile: [{ name: totals, measures: { total: sum(amount) }, against: { path: c.csv } }]
runbook: { totals: Ask for a resend. }`,
      9,
    );
    await sendRuns(runOf(A, 1, { checks, delivery: "d" }));
    await sendRuns(runOf(A, 2, { checks: [{ ...checks[0], comparison: { ...comparison, more: 0 } }] }));
    expect((await get(PATH)).checks[0]).toMatchObject({
      runbook: "Ask for a resend.",
      comparison: { ...comparison, run: "run-1", delivery: "d" },
    });
  });

  test("is refused with a total that is not text, which would already have lost digits", async () => {
    const rounded = { ...comparison, totals: [{ ...big, expected: 1 }] };
    const run = runOf(A, 1, { checks: [{ ...checks[0], comparison: rounded }] });
    const { status, body } = await call("POST", "runs", { runs: [run] });
    expect([status, body.error.message]).toEqual([400, expect.stringContaining("comparison.totals[0].expected")]);
  });
});

describe("a contract", () => {
  test("declares its dataset, which is unmonitored until it runs", async () => {
    const token = await addToken("ingest", { name: "nightly" });
    expect(await send(A, 5, token)).toEqual({ dataset, version: contractVersion(A), notice: null });
    expect(await get(PATH)).toMatchObject({
      health: "unmonitored",
      owner: "sales",
      description: "Orders of the shop.",
      checks: expect.arrayContaining([
        expect.objectContaining({ name: "positive", action: "quarantine", status: null }),
      ]),
    });
    expect(ContractView.parse(await get(`${PATH}/contract`))).toMatchObject({
      number: 1,
      text: A,
      at: ago(5),
      current: true,
      sentBy: expect.stringContaining("nightly"),
    });
  });

  test("that is broken is refused with its line, and stores nothing", async () => {
    const refusal = async (body) => (await call("POST", "contracts", body)).body.error.message;
    expect(await refusal({ text: `${B}ownr: x\n` })).toBe('contract:4: unknown key "ownr". Did you mean "owner"?');
    expect(await refusal({ text: `${B}# \0` })).toMatch(/NUL/);
    expect(await refusal({ text: B, at: hoursAgo(-2) })).toMatch(/ahead of the server's clock/);
    expect(await refusal({ text: "dataset: consumer:board" })).toMatch(/names a consumer/);
    expect(await db().prisma.dataset.count()).toBe(0);
  });

  test("that is known writes nothing, unless it becomes the current one again", async () => {
    await send(A, 9);
    await send(B, 7);
    const before = await revision();
    await send(B, 6);
    await send(B.replaceAll("\n", "\r\n"), 5);
    await send(A, 8);
    expect(await revision()).toEqual(before);
    await send(A, 4);
    expect(await history()).toBe("3A 2B 1A");
    expect(await get(`${PATH}/contracts/${contractVersion(B)}`)).toMatchObject({ number: 2, text: B, current: false });
    expect((await call("GET", `${PATH}/contracts/unknown`)).status).toBe(404);
  });

  test("has a history of what changed, a page at a time", async () => {
    await send(A, 9);
    await send(B, 7);
    const { items, next } = await get(`${PATH}/contracts?limit=1`);
    expect(ContractEntry.parse(items[0]).changes).toContainEqual({
      breaking: true,
      text: expect.stringContaining("note"),
    });
    expect(await get(`${PATH}/contracts?cursor=${next}`)).toMatchObject({
      items: [{ number: 1, changes: [] }],
      next: null,
    });
  });

  test("retires the checks that it omits, and no other tool's", async () => {
    await send(A, 9);
    const checks = ["positive", "from_dbt"].map((name) => ({ name, status: name === "positive" ? "fail" : "pass" }));
    await sendRuns(runOf(A, 9, { checks }));
    await send(B, 7);
    expect(await get(PATH)).toMatchObject({ health: "healthy" });
    expect(await liveChecks()).toEqual(expect.arrayContaining(["amount_type", "from_dbt"]));
    expect(await liveChecks()).not.toContain("positive");
    await send(A, 5);
    expect(await get(PATH)).toMatchObject({ health: "unhealthy" });
  });

  test("gives the same dataset in any order of arrival", async () => {
    const sent = { A: () => send(A, 9), B: () => send(B, 7), C: () => send(C, 5) };
    const outcomes = [];
    for (const order of ["ABC", "ACB", "BAC", "BCA", "CAB", "CBA"]) {
      await resetStore();
      for (const name of order) await sent[name]();
      outcomes.push({ history: await history(), dataset: await get(PATH) });
    }
    expect(outcomes[0]).toMatchObject({ history: "3C 2B 1A", dataset: { owner: "sales", intervalHours: null } });
    for (const outcome of outcomes) expect(outcome).toEqual(outcomes[0]);
  });

  test("that arrives late does not displace the one that has run since", async () => {
    for (const hours of [9, 3]) {
      await send(A, hours);
      await sendRuns(runOf(A, hours));
    }
    await send(B, 6);
    await send(B, 5);
    expect(await history()).toBe("3A 2B 1A");
    expect(await liveChecks()).toContain("positive");
  });

  test("belongs to one environment", async () => {
    await send(A, 9);
    await ok("POST", "contracts?environment=staging", { text: B });
    await ok("POST", "contracts?environment=staging", { text: A });
    expect(await history()).toBe("1A");
    expect(await get(`${PATH}/contract?environment=staging`)).toMatchObject({ number: 2, text: A });
  });
});

describe("the interval and the drop limit", () => {
  test("are the contract's, so a dataset that stops arriving does not stay green", async () => {
    await send(A, 30);
    await sendRuns(runOf(A, 30, { rows: { received: 1000, dropped: 80 } }));
    expect(await get(PATH)).toMatchObject({
      intervalHours: 26,
      dropLimit: 0.1,
      health: "unhealthy",
      faults: expect.arrayContaining([expect.objectContaining({ type: "stale" })]),
    });
    await send(B, 1);
    expect(await get(PATH)).toMatchObject({ intervalHours: null, dropLimit: null, faults: [{ type: "overLimit" }] });
  });

  test("stay as they were set by hand, until they are emptied", async () => {
    await send(A, 9);
    await ok("PATCH", PATH, { intervalHours: 26, dropLimit: 0.5 });
    await send(A.replace("26h", "2h").replace("10%", "1%"), 7);
    expect(await get(PATH)).toMatchObject({ intervalHours: 26, dropLimit: 0.5 });
    await ok("PATCH", PATH, { intervalHours: null, dropLimit: null });
    expect(await get(PATH)).toMatchObject({ intervalHours: 2, dropLimit: 0.01 });
  });
});

describe("a merge", () => {
  const renamed = (text) => text.replace(dataset, "shop.old");

  test.each([
    ["the dataset that stays", renamed(A), B],
    ["the dataset that goes", A, renamed(B)],
  ])("joins the histories when the newest contract is of %s", async (_which, older, newer) => {
    await send(older, 9);
    await send(newer, 7);
    await ok("POST", `${PATH}/merge`, { from: "shop.old" });
    expect(await get(`${PATH}/contract`)).toMatchObject({ number: 2, text: newer });
    expect(await get(PATH)).toMatchObject({ intervalHours: null, dropLimit: null });
    expect(await liveChecks()).toContain("amount_type");
    expect(await liveChecks()).not.toContain("positive");
    expect(JSON.stringify(await storedState())).not.toContain("dangling");

    const before = await revision();
    await send(newer, 6);
    expect(await revision()).toEqual(before);
    await send("dataset: shop.old", 5);
    expect(await liveChecks()).toEqual(["well_formed"]);
  });
});
