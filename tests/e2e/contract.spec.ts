// Follows examples/orders/README.md on a copy, with the real command and server.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pagesOf } from "../support/datasets";
import { runSluice, startServer } from "../support/server";
import { expectAccessible } from "./browsing";
import { DATASET, EXAMPLE, runStep, test } from "./example";
import { expect, hoursAgo } from "./fixtures";

const CHECK = ["check", `${EXAMPLE}/orders.yml`];

const published = (clone) =>
  readdirSync(join(clone, EXAMPLE, "silver/orders")).filter((name) => name.endsWith(".parquet"));
const figure = (page, label) => page.locator("dl > div", { has: page.getByText(label, { exact: true }) });
const rowsOf = (page, name) => page.getByRole("table", { name }).locator("tbody tr");
const totals = async (api) => (await api.get(`datasets/${DATASET}/history`)).totals;

test("the example leads from a messy delivery to a drop rate, a queue and a stopped load", async ({
  page,
  server,
  clone,
}) => {
  const git = (...args) => execFileSync("git", args, { cwd: clone, encoding: "utf8" });
  git("init", "--quiet");
  git("add", ".");
  const health = page.getByRole("region", { name: "Health" });

  const messy = await runStep(0, server.sluice, clone);
  expect(messy).toMatchObject({ code: 0, stdout: expect.stringContaining("95 of 100 rows") });
  const link = /http\S+/.exec(messy.stderr)[0];
  await page.goto(link);
  await expect(health.getByRole("heading")).toContainText("Healthy");
  await expect(figure(page, "Latest drop rate")).toContainText(/5%\s*Limit 10%/);

  await figure(page, "Rows in quarantine").getByRole("link", { name: "4" }).click();
  const { version } = await server.api.get(`datasets/${DATASET}/contract`);
  await expect(page.getByRole("grid").locator("tbody tr")).toHaveText([
    /^amount_type.*n\/a.*orders-2026-03-16.csv:4/,
    /^has_email.*1007.*csv:7/,
    /^unique_key.*1009.*csv:10/,
    /^well_formed.*csv:13/,
  ]);
  expect(await page.content()).not.toMatch(/customer\d+@|a neighbour/);

  const short = await runStep(1, server.sluice, clone);
  expect([short.code, published(clone).length]).toEqual([1, 1]);
  await page.goto(link);
  await expect(health.getByRole("heading")).toContainText("Unhealthy");
  await expect(health).toContainText("First step for supplier_totals: Ask the supplier to resend the named day.");
  const differing = rowsOf(page, "Totals of supplier_totals").last().getByRole("cell");
  await expect(differing).toHaveText([/2026-03-17/, "40", "39", "-1"]);
  await expectAccessible(page);
  await health.getByRole("link", { name: "See what stopped the load" }).click();
  await expect(page.getByText(`delivery 2026-03-17 · contract ${version}`)).toBeVisible();
  await expect(differing).toHaveText([/2026-03-17/, "40", "39", "-1"]);
  await expectAccessible(page);

  const mended = await runStep(2, server.sluice, clone);
  expect([mended.code, published(clone).length]).toEqual([0, 2]);
  await page.goto(link);
  await expect(health.getByRole("heading")).toContainText("Healthy");
  await expect(differing).toHaveText([/in total/, "40", "40", "0"]);
  expect(await totals(server.api)).toMatchObject({
    received: 140,
    accepted: 135,
    dropped: 1,
    quarantined: 4,
    stopped: 1,
  });
  expect(git("diff", "--name-only") + git("ls-files", "--others", "--exclude-standard")).toBe("");

  const path = join(clone, CHECK[1]);
  const edited = readFileSync(path, "utf8").replace("timestamp, required: true", "timestamp");
  writeFileSync(path, `${edited}# <b>text</b>\n`);
  await server.sluice(CHECK, { cwd: clone });
  await page.getByRole("link", { name: "Contract", exact: true }).click();
  const history = page.getByRole("region", { name: "History" }).locator("ol > li");
  await expect(history).toHaveText([/Version 2Current.*Breaking.*order_ts/, /Version 1.*The first version/]);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Copy" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(readFileSync(path, "utf8"));
  await expectAccessible(page);
});

test("a rerun and a corrected resend duplicate nothing", async ({ server, api, clone }) => {
  const pending = async () => (await api.get(`quarantine?dataset=${DATASET}`)).items.flatMap(({ reasons }) => reasons);
  for (const _ of [1, 2]) await runStep(0, server.sluice, clone);
  expect(await totals(api)).toMatchObject({ runs: 2, received: 100, quarantined: 4 });
  expect(await pending()).toHaveLength(4);

  const path = join(clone, EXAMPLE, "landing/orders-2026-03-16.csv");
  writeFileSync(path, readFileSync(path, "utf8").replace("n/a", "12,50").replace(";none", ";late@example.com"));
  await runStep(0, server.sluice, clone);
  expect(await totals(api)).toMatchObject({ runs: 3, received: 100, accepted: 97, quarantined: 2 });
  expect([await pending(), published(clone).length]).toEqual([["unique_key", "well_formed"], 1]);
  expect((await api.get(`datasets/${DATASET}/contracts`)).items).toHaveLength(1);
});

test("30,000 quarantined rows all arrive", async ({ server, api, clone }) => {
  const ids = Array.from({ length: 30_000 }, (_, index) => String(index + 1));
  writeFileSync(join(clone, "many.csv"), `id,amount\n${ids.map((id) => `${id},bad ${id}`).join("\n")}\n0,1\n`);
  writeFileSync(
    join(clone, "many.yml"),
    "dataset: many\nsource: { path: many.csv }\ncolumns: { id: { type: bigint }, amount: { type: bigint } }\n",
  );
  expect(await server.sluice(["check", "many.yml"], { cwd: clone })).toMatchObject({ code: 0 });
  const { items: runs } = await api.get("datasets/many/runs");
  expect(runs).toMatchObject([{ contract: expect.any(String), rows: { received: 30_001, quarantined: 30_000 } }]);
  const pages = await pagesOf((cursor) => api.get(`quarantine?dataset=many&limit=500&cursor=${cursor}`));
  const arrived = pages.flat().map(({ values }) => values.id);
  expect(arrived.join()).toBe(ids.join());
});

test("runs kept while the server is down arrive with the next check, once", async ({ clone }) => {
  const dataDir = join(clone, "data");
  const sluice = (args, options) => runSluice(args, { ...options, env: { SLUICE_DATA_DIR: dataDir } });
  await (await startServer({ dataDir })).stop();
  expect(await runStep(0, sluice, clone)).toMatchObject({ code: 0, stderr: expect.stringContaining("Not reported") });
  expect(await runStep(1, sluice, clone)).toMatchObject({ code: 1 });

  const { api, stop } = await startServer({ dataDir });
  try {
    await runStep(2, sluice, clone);
    expect(await totals(api)).toMatchObject({ runs: 3, stopped: 1, received: 140 });
    await sluice(CHECK, { cwd: clone });
    expect(await totals(api)).toMatchObject({ runs: 4, stopped: 1, received: 140 });
    expect(await api.get(`datasets/${DATASET}`)).toMatchObject({ health: "healthy", pending: 4 });
  } finally {
    await stop();
  }
});

test("a dataset with no contract says how to add one, and a later one waits for a steward", async ({ page, api }) => {
  const total = {
    measure: "total",
    expected: "18446744073709551614",
    loaded: null,
    difference: "-18446744073709551614",
  };
  const comparison = { totals: [total], differences: [{ key: "NL", ...total, missing: "loaded" }], more: 0 };
  await api.sendRuns({
    dataset: "orders",
    id: "1",
    at: hoursAgo(1),
    checks: [{ name: "totals", status: "fail", comparison }],
    quarantine: [{ reasons: ["bad"], values: { amount: "planted" } }],
  });
  await page.goto("/datasets/orders");
  await expect(rowsOf(page, "Totals of totals").last().getByRole("cell")).toHaveText([
    "total for NL Missing from the load",
    "18446744073709551614",
    "–",
    "-18446744073709551614",
  ]);
  await page.getByRole("link", { name: "Contract", exact: true }).click();
  await expect(page.getByText("sluice init data.csv --dataset orders")).toBeVisible();

  await api.ok("POST", "contracts", { text: "dataset: orders\ncolumns: { amount: {} }" });
  await page.goto("/quarantine?dataset=orders");
  await expect(page.getByText("It waits for a steward")).toBeVisible();
  expect(await page.content()).not.toContain("planted");
  await page.getByRole("button", { name: "Clear amount" }).click();
  await page.getByRole("button", { name: "Clear column" }).click();
  await expect(page.getByRole("gridcell", { name: "planted" })).toBeVisible();
  await expect(page.getByText("It waits for a steward")).toBeHidden();
});
