import { readFixture, readRecentFixture } from "../support/samples";
import { card, cellsOf, follow, openFromSidebar, press, stat } from "./browsing";
import { expect, hoursAgo, test } from "./fixtures";

const importRecent = (api, path) => api.importText(path, readRecentFixture(path));

test("data older than the range is announced, and the link shows it", async ({ page, api }) => {
  await api.importText("events.ndjson", readFixture("lakeflow/events.ndjson"));
  for (const path of ["/", "/drop-rates", "/datasets/lake.web.clicks"]) {
    await page.goto(path);
    await expect(page.getByText("There is no data in the last 30 days. The newest is from 3 Mar 2025.")).toBeVisible();
    await follow(page, "Show the newest data");
    await expect(page.getByText(/3\.4%.* 2,500 rows/)).toBeVisible();
    await expect(page.getByText("There is no data")).toBeHidden();
  }

  // Recent runs without counts must not hide the way to the old ones.
  await importRecent(api, "openlineage/events.ndjson");
  await page.goto("/");
  await follow(card(page, "Drop rate"), "Show the newest data");
  await expect(card(page, "Drop rate")).toContainText("84 of 2,500 rows");
});

test("the palette finds a check by its dataset's name, and opens it", async ({ page, api }) => {
  await importRecent(api, "runs/payments.json");
  await openFromSidebar(page, "Datasets");
  await page.keyboard.press("Control+k");
  await page.getByPlaceholder("Search datasets").fill("payments email");
  await expect(page.getByRole("dialog").getByRole("option")).toContainText(["has_email"]);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/\/datasets\/pay\.silver\.payments\?check=has_email/);
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("editing a dataset changes its owner, health, aliases and checks", async ({ page, api }) => {
  await importRecent(api, "runs/payments.json");
  await page.goto("/datasets/pay.silver.payments");
  await follow(page.getByRole("navigation", { name: "Dataset" }), "Settings");
  await page.getByLabel("Owner").fill("treasury");
  await page.getByLabel("Description").fill("<b>Card</b> payments");
  await page.getByLabel("Drop limit").fill("10");
  await press(page, "Save");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(/payments\s*Healthy/);
  await page.getByLabel("Another name").fill("legacy.payments");
  await press(page, "Add alias");
  await expect(card(page, "Aliases")).toContainText("legacy.payments");
  await press(card(page, "Checks").getByRole("listitem").filter({ hasText: "has_email" }), "Retire");
  await press(page.getByRole("dialog"), "Retire");
  await expect(page.getByRole("button", { name: "Restore" })).toBeVisible();

  await page.goto("/datasets/legacy.payments");
  await expect(page.getByText("Owned by treasury")).toBeVisible();
  await expect(page.getByText("<b>Card</b> payments")).toBeVisible();
  await expect(stat(page, "Latest drop rate")).toHaveText(["8%", "Limit 10%, usually 0.1%"]);
  await expect(stat(page, "Checks passing")).toHaveText(["0 of 1", "1 with warnings"]);
});

test("the pipeline grid has each flow's outcome by update, and a cell opens its run", async ({ page, api }) => {
  await importRecent(api, "lakeflow/events.ndjson");
  await openFromSidebar(page, "Pipelines");
  await follow(page, "web");
  await expect(page.getByText("1 of the last 3 updates failed.")).toBeVisible();
  await expect(cellsOf(page, /^lake\.web\.clicks /)).toContainText(["0.2%", "8%", "Stop"]);
  await expect(page.getByRole("row", { name: "lake.web.sessions Pass Pass Skipped" })).toBeVisible();
  await follow(page, "Warn, 8%, over its limit");
  await expect(cellsOf(page.getByRole("table", { name: "Results" }), "has_user")).toContainText(["80 of 1,000"]);
});

test("tracing a column tells what it feeds from what it only filters", async ({ page, api }) => {
  await importRecent(api, "openlineage/events.ndjson");
  await openFromSidebar(page, "Lineage");
  await follow(page, "erp.public.items");
  await page.getByRole("combobox", { name: "Column" }).selectOption("quantity");
  const reached = card(page, "Tracing quantity").getByRole("listitem");
  await expect(reached).toHaveText([/units.*stock\.levels.*1 hop/]);
  await expect(reached).not.toContainText(/indirect/i);
  await expect(page.getByRole("group", { name: "stock.levels, units, healthy" })).toBeVisible();
  await page.getByRole("combobox", { name: "Column" }).selectOption("active");
  await expect(card(page, "Tracing active").getByRole("listitem")).toContainText([/indirect/i]);
});

test("a link that names an environment opens it, and later pages stay in it", async ({ page, api }) => {
  const run = { dataset: "orders", id: "1", at: hoursAgo(1) };
  await api.sendRuns(
    { ...run, checks: [{ name: "has_id", status: "pass" }] },
    { ...run, checks: [{ name: "has_id", status: "fail" }], environment: "staging" },
  );
  await page.goto("/datasets/orders?environment=staging");
  await expect(card(page, "Health")).toContainText("has_id failed.");
  await openFromSidebar(page, "Overview");
  await expect(stat(page, "Percent healthy")).toHaveText(["0%", "0 of 1 monitored"]);
  const environment = page.getByRole("combobox", { name: "Environment" });
  await expect(environment).toHaveValue("staging");
  await environment.selectOption("production");
  await expect(stat(page, "Percent healthy")).toHaveText(["100%", "1 of 1 monitored"]);
});

test("the search finds a page that is not in the sidebar, and a page leads back to its list", async ({ page }) => {
  await page.keyboard.press("Control+k");
  await page.getByPlaceholder("Search datasets").fill("merges");
  await page.getByRole("option", { name: "Suggested merges" }).click();
  await expect(page.getByText("Nothing to merge")).toBeVisible();
  await expect(page.getByRole("navigation", { name: "Pages" }).locator("[aria-current]")).toHaveText("Datasets");
  await follow(page.getByRole("main"), "Datasets");
  await expect(page.getByText("No datasets yet")).toBeVisible();
});

test("an open overview follows the data, and stays readable while the server is away", async ({
  page,
  api,
  consoleErrors,
}) => {
  const report = (id, status) =>
    api.sendRuns({ dataset: "orders", id, at: hoursAgo(1 / id), checks: [{ name: "has_id", status }] });
  await report("1", "pass");
  await page.clock.install();
  await page.goto("/");
  const healthy = stat(page, "Percent healthy").first();
  await expect(healthy).toHaveText("100%");
  await expect(page.getByRole("figure", { name: "Percent healthy" }).locator(".recharts-surface")).toBeVisible();
  const afterMinutes = (check) => expect(() => page.clock.fastForward("01:00").then(check)).toPass();

  consoleErrors.allow(/ERR_CONNECTION_REFUSED/);
  await page.route("**", (route) => route.abort("connectionrefused"));
  await report("2", "fail");
  const notice = page.getByText("Sluice does not answer");
  await afterMinutes(() => expect(notice).toBeVisible({ timeout: 500 }));
  await expect(healthy).toHaveText("100%");

  await page.unroute("**");
  await afterMinutes(() => expect(healthy).toHaveText("0%", { timeout: 2000 }));
  await expect(notice).toBeHidden();
});
