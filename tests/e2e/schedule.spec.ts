import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { removeFolder, startServer, temporaryFolder } from "../support/server";
import { expectAccessible } from "./browsing";
import { test as base, expect } from "./fixtures";

const CONTRACT = `dataset: orders
source: { path: orders.csv }
target: { path: silver }
columns: { id: bigint, spin: bigint }
maxDropRate: 10%
expectations: [{ name: spins, query: "SELECT n FROM data, range(spin) t(n) WHERE hash(n) = 1" }]
schedule: { cron: "30 2 29 2 *", timezone: Europe/Paris }
`;

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  site: async ({}, use) => {
    const root = realpathSync(temporaryFolder());
    const folder = join(root, "files");
    mkdirSync(folder);
    const land = (...rows) => writeFileSync(join(folder, "orders.csv"), `id,spin\n${rows.join("\n")}\n`);
    writeFileSync(join(folder, "orders.yml"), CONTRACT);
    await use({ folder, contract: join(folder, "orders.yml"), dataDir: join(root, "data"), land });
    removeFolder(root);
  },
  serveArgs: ({ site }, use) => use(["--allow-folder", site.folder]),
});

test("an editor registers a pipeline's file, runs it, watches, cancels and pauses", async ({
  page,
  server,
  api,
  site,
}) => {
  site.land("1,0");
  const { token } = await api.ok("POST", "tokens", { name: "pipeline", role: "ingest" });
  await server.sluice(["check", site.contract], { env: { SLUICE_TOKEN: token } });
  await page.goto("/datasets/orders?tab=runs");
  const runNow = page.getByRole("button", { name: "Run now" });
  const card = page.getByRole("region", { name: "Schedule" });
  await card.getByRole("button", { name: "Register file" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Register file" }).click();
  await expect(card).toContainText(/At 02:30, on day 29 of the month, only in February.*29 Feb, 02:30 CET/);

  site.land("1,1000000000000");
  await runNow.dblclick();
  const panel = page.getByRole("region", { name: "Run now" });
  await expect(panel).toContainText(/Running.*(Checking|Measuring)/);
  await panel.getByRole("button", { name: "Cancel" }).click();
  await expect(panel).toContainText("Cancelled by admin@example.com.");

  site.land("1,0", "2,0");
  await runNow.click();
  await expect(panel).toContainText("Published all 2 rows to silver.");
  await expect(card.locator("tbody tr")).toHaveText([/^Pass/, /^Cancelled/]);
  await expectAccessible(page);
  await card.getByRole("button", { name: "Pause" }).click();
  await expect(card).toContainText("Paused by admin@example.com");
  await panel.getByRole("link", { name: "See the run" }).click();
  await expect(page).toHaveURL(/run=/);
});

test("sluice run exits by the outcome, and waits through a restart", async ({ site }) => {
  const start = () => startServer({ dataDir: site.dataDir, args: ["--allow-folder", site.folder] });
  let server = await start();
  try {
    const run = (...args) => server.sluice(["run", "orders", ...args]);
    expect(await run("--wait")).toMatchObject({ code: 2, stderr: expect.stringContaining("no dataset named orders") });
    expect((await server.sluice(["contract", "push", site.contract])).stdout).toMatch(/\(Europe\/Paris\)\.\nNext: /);
    expect(await run("--wait")).toMatchObject({ code: 2, stdout: expect.stringContaining("No file matches") });
    site.land("x,0");
    expect(await run("--wait")).toMatchObject({ code: 1, stdout: expect.stringMatching(/Stopped\.[\s\S]*id_type/) });

    site.land("1,1000000000000");
    const waiting = run("--wait", "--json");
    await expect
      .poll(async () => (await server.api.get("datasets/orders/schedule")).tasks[0].sentence)
      .toMatch(/^(Checking|Measuring)/);
    expect((await server.stop()).code).toBe(0);
    site.land("1,0");
    server = await start();
    const { code, stdout } = await waiting;
    expect([code, JSON.parse(stdout)]).toMatchObject([0, { attempts: 1, runs: [{ rows: { accepted: 1 } }] }]);
  } finally {
    await server.stop();
  }
});
