import { card, press } from "./browsing";
import { expect, hoursAgo, test } from "./fixtures";

const nightly = (dataset, nightsAgo, received) => ({
  dataset,
  id: `night-${nightsAgo}`,
  at: hoursAgo(24 * nightsAgo + 0.1),
  owner: "sales",
  rows: { received, dropped: 0 },
  checks: [{ name: "has_id", status: "pass" }],
});
const nights = (dataset, newest) =>
  Array.from({ length: 40 }, (_, age) => nightly(dataset, newest + age, 1000 + (age % 5)));

test("the server finds a half delivery and a late table by itself, and an editor teaches it", async ({
  page,
  api,
  consoleErrors,
}) => {
  await api.sendRuns(...nights("orders", 1), nightly("orders", 0, 500), ...nights("reviews", 3));
  await expect.poll(async () => (await api.get("overview")).unhealthy, { timeout: 20_000 }).toBe(2);

  await page.goto("/datasets/reviews");
  await expect(card(page, "Freshness")).toContainText(/Stale.*nothing since/);

  await page.goto("/datasets/orders", { waitUntil: "networkidle" });
  const completeness = card(page, "Completeness");
  const dialog = page.getByRole("dialog");
  await expect(completeness).toContainText(/Incomplete.*received 500 rows/);
  await expect(completeness.getByRole("figure")).toContainText(/Expected.*Flagged/);

  await press(completeness, "This was expected");
  await press(dialog, "This was expected");
  await expect(card(page, "Health")).toContainText("Healthy");
  await completeness.getByText("1 marked as expected").click();
  await press(completeness, "Take back");
  await press(dialog, "Take back");
  await expect(card(page, "Health")).toContainText("Unhealthy");

  await press(card(page, "Monitors"), "Set up");
  await dialog.getByLabel("Completeness").uncheck();
  await dialog.getByLabel("Day on day").fill("30");
  await press(dialog, "Save");
  await expect(card(page, "Health")).toContainText("its day-on-day limit is 30%");
  await expect(completeness.getByRole("button", { name: "This was expected" })).toBeHidden();

  consoleErrors.allow(/400/);
  await press(card(page, "Monitors"), "Calendar");
  await dialog.getByLabel("Country").fill("Narnia");
  await press(dialog, "Save");
  await expect(dialog.getByRole("alert")).toContainText("ISO code");
  await dialog.getByLabel("Country").fill("de-by");
  await press(dialog, "Save");
  await expect(card(page, "Monitors")).toContainText("holidays of DE-BY");
});
