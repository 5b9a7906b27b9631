// From first start to the views that matter most. The numbers are worked out from tests/fixtures:
//
//              healthy                      unhealthy                                unmonitored
// Lakeflow     clicks_raw, sessions         clicks (stopped)
// dbt          erp.accounts, marts.accounts erp.invoices, marts.invoices, forecast   income_daily (skipped)
// OpenLineage  stock.levels                 erp.public.items, reorder.csv
// run records  takings                      silver.payments (8% dropped)             bronze.payments
import { dirname } from "node:path";
import { card, cellsOf, dropFiles, follow, openFromSidebar, pickFiles, press, saveFile, stat } from "./browsing";
import { expect, test } from "./fixtures";
import { gridCells } from "./reviewing";

const MASK = "••••••";

/** The newest import of that name. */
const importOf = (page, name) => card(page, "Imports").getByRole("listitem", { name, exact: true }).first();

function saveDbtTarget() {
  // A real target folder also holds files that are not results.
  saveFile("dbt/target/graph_summary.json", "{}");
  const [first] = ["sources", "run_results", "manifest"].map((name) => saveFile(`dbt/target/${name}.json`));
  return dirname(first);
}

async function importEverything(page) {
  await follow(page, "Import files");
  await expect(page.getByRole("heading", { level: 1, name: "Import" })).toBeVisible();

  const payments = saveFile("runs/payments.json");
  await pickFiles(page, "Choose files", [payments, saveFile("openlineage/events.ndjson")]);
  await expect(stat(importOf(page, "payments.json"), "runs")).toHaveText("3 added");
  await expect(stat(importOf(page, "payments.json"), "quarantined rows")).toHaveText("2 added");
  await expect(stat(importOf(page, "events.ndjson"), "events")).toHaveText("8 added");

  await dropFiles(page, [saveFile("lakeflow/events.csv")]);
  await expect(stat(importOf(page, "events.csv"), "events")).toHaveText("32 added");
  await expect(importOf(page, "events.csv")).toContainText("Skipped 3: the event type says nothing");

  await dropFiles(page, [saveDbtTarget()]);
  await expect(stat(importOf(page, "target/manifest.json"), "datasets")).toHaveText("6 added");
  await expect(stat(importOf(page, "target/run_results.json"), "results")).toHaveText("8 added");
  await expect(stat(importOf(page, "target/sources.json"), "results")).toHaveText("2 added");

  // Its first line is sound, and would add a sixteenth dataset.
  const sound = JSON.stringify({ dataset: "never.stored", id: "1", at: "2025-03-03T00:00:00Z" });
  await dropFiles(page, [saveFile("broken.ndjson", `${sound}\n{"dataset": oops}\n`)]);
  await expect(importOf(page, "broken.ndjson").getByRole("alert")).toContainText(/line 2.*not valid JSON/);

  await pickFiles(page, "Choose files", payments);
  await expect(stat(importOf(page, "payments.json"), "runs")).toHaveText("0 added, 3 already known");
  await expect(card(page, "Imports")).toContainText("7 of 8 files imported. 1 file refused");
}

async function readHealth(page) {
  await follow(page, "See the overview");
  await expect(stat(page, "Percent healthy")).toHaveText(["46.2%", "6 of 13 monitored"]);
  await expect(stat(page, "Coverage")).toHaveText(["86.7%", "13 of 15 datasets"]);
  await expect(cellsOf(card(page, "By schema"), "dw.marts")).toContainText(["33.3%", "75%"]);
  const troubles = card(page, "Needs attention").getByRole("listitem");
  await expect(troubles).toHaveCount(7);
  await expect(troubles.first()).toContainText("It is stale. The newest row was 30 hours old; the limit is 1 day.");
  await expect(troubles.first()).toContainText("Reaches Board report and 2 datasets");
  await expect(stat(page, "Rows waiting")).toHaveText(["2", "in 1 queue"]);

  await page.getByRole("link", { name: "2 unmonitored" }).click();
  await expect(page.locator("tbody tr")).toContainText([
    /bronze\.payments|income_daily/,
    /bronze\.payments|income_daily/,
  ]);
  await expect(page.locator("tbody tr")).toHaveCount(2);
}

async function readDropRates(page) {
  await openFromSidebar(page, "Drop rates");
  // Clicks lost 2 + 80 + 2 of 1,000 + 1,000 + 500 rows, and payments 1 + 80 of 1,000 + 1,000.
  await expect(page.getByText("3.7% in the last 30 days: 165 of 4,500 rows dropped or quarantined.")).toBeVisible();
  await expect(cellsOf(page, "lake.web.clicks")).toContainText(["2,500", "84", "3.4%", "5%", "1"]);
  await expect(cellsOf(page, "pay.silver.payments")).toContainText(["2,000", "81", "4.1%", "5%", "0"]);

  await follow(card(page, "Ranking"), "pay.silver.payments");
  await expect(stat(page, "Latest drop rate")).toHaveText(["8%", "Limit 5%, usually 0.1%"]);
  await expect(card(page, "Rows by outcome")).toContainText("1,919 accepted, 2 quarantined and 79 dropped");
  const causes = card(page, "Rows that broke each expectation");
  await expect(causes).toContainText("has_amount broke 78 of 1,000 rows (7.8%)");
  await expect(causes.locator(".recharts-line-curve")).toHaveCount(2);
}

async function readQuarantine(page, viewer) {
  await openFromSidebar(page, "Quarantine");
  await follow(page, "pay.silver.payments");
  const row = gridCells(page, "payments-0303.csv:17");
  await expect(row).toContainText(["has_email", MASK, MASK, MASK, "payments-0303.csv:17"]);
  const served = async (reader) => (await reader.request.get(page.url())).text();
  expect(await served(page)).not.toMatch(/900719925474099|not-an-address/);

  await press(page, "Clear payment_id");
  await press(page, "Clear column");
  await expect(row).toContainText(["has_email", MASK, MASK, "9007199254740993"]);
  await expect(gridCells(page, "payments-0303.csv:204")).toContainText(["9007199254740995"]);
  expect(await served(page)).not.toContain("not-an-address");

  await viewer.goto(page.url());
  await expect(viewer.getByText("2 rows wait in quarantine.")).toBeVisible();
  await expect(cellsOf(card(viewer, "Reasons"), "has_email")).toContainText(["has_email", "2", "100%"]);
  await expect(viewer.getByText("The rows are private")).toBeVisible();
  expect(await served(viewer)).not.toMatch(/900719925474099|not-an-address|payments-0303/);
}

async function readImpact(page) {
  await openFromSidebar(page, "Lineage");
  await follow(page, "dw.erp.invoices");
  const impact = card(page, "Impact");
  await expect(impact).toContainText("1 consumer and 2 datasets, with 2 owners");
  await expect(impact.getByRole("heading", { level: 3 })).toHaveText([
    "Tell Finance · finance@example.com",
    "Datasets 1 hop away",
    "Datasets 2 hops away",
  ]);
  // The ephemeral model between the two tables is no hop.
  await expect(impact.getByRole("listitem")).toContainText([
    /Board report.*3 hops/,
    "dw.marts.invoices",
    "dw.marts.income_daily",
  ]);
  await expect(page.getByRole("group", { name: "dw.marts.invoices, unhealthy" })).toBeVisible();
}

test("files dropped into a new server show as health, drop rates, quarantine and impact", async ({
  page,
  openPage,
  consoleErrors,
}) => {
  consoleErrors.allow(/status of 400/);
  await expect(page.getByRole("heading", { name: "Welcome to Sluice" })).toBeVisible();
  await test.step("import", () => importEverything(page));
  await test.step("percent healthy", () => readHealth(page));
  await test.step("drop rates", () => readDropRates(page));
  await test.step("quarantine", async () => readQuarantine(page, await openPage({ role: "viewer" })));
  await test.step("impact", () => readImpact(page));
});

test("a picked dbt folder goes into the environment that the sidebar has switched to", async ({ page, api }) => {
  await api.sendRuns({ dataset: "orders", id: "1", at: "2025-03-03T00:00:00Z", environment: "staging" });
  await page.goto("/import");
  await page.getByRole("combobox", { name: "Environment" }).selectOption("staging");
  await expect(page.getByLabel("Into the environment")).toHaveValue("staging");
  await pickFiles(page, "Choose a folder", saveDbtTarget());
  await expect(card(page, "Imports")).toContainText("3 of 3 files imported.");
  expect(await api.get("overview?environment=staging")).toMatchObject({ healthy: 2, unhealthy: 3 });
  expect((await api.get("datasets")).items).toEqual([]);
});
