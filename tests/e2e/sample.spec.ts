import { readRecentFixture } from "../support/samples";
import { card, follow, press, stat } from "./browsing";
import { expect, test } from "./fixtures";

const ORDERS = "demo.sales.orders";

test("the sample tells its story, and one click removes it and nothing else", async ({ page, api }) => {
  await press(page, "Load sample data");
  await expect(card(page, "Needs attention")).toBeVisible({ timeout: 60_000 });
  await follow(card(page, "Needs attention"), ORDERS);
  // The counts are drawn at random around the story's rates.
  await expect(stat(page, "Latest drop rate")).toHaveText([/^(7\.[5-9]|8|8\.[1-5])%$/, /usually 0\.(09\d?|1\d?)%/]);
  await expect(page.getByText("Behind the rise: known_currency broke")).toBeVisible();
  await expect(card(page, "Who is hit")).toContainText(/finance/i);

  await api.importText("payments.json", readRecentFixture("runs/payments.json"));
  await press(page, "Remove sample data");
  await expect(stat(page, "Coverage")).toHaveText(["66.7%", "2 of 3 datasets"]);
  await expect(stat(page, "Rows waiting")).toHaveText(["2", "in 1 queue"]);
  await expect(card(page, "Drop rate")).toContainText("81 of 2,000 rows");
  await expect(page.getByText("demo.")).toBeHidden();
  await page.goto("/settings/audit");
  await expect(page.getByRole("row", { name: "sample.remove" })).toBeVisible();
});
