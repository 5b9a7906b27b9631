import { readRecentFixture } from "../support/samples";
import { card, expectNoSeriousFindings, expectNoSidewaysScroll, follow, press, stat } from "./browsing";
import { expect, test } from "./fixtures";

const ORDERS = "demo.sales.orders";
const EVERY_PAGE = [
  ...["/", "/datasets", "/datasets?by=owner", "/drop-rates", "/drop-rates?by=expectation", "/import"],
  ...["", "?check=known_currency", "?tab=runs", "?tab=settings"].map((query) => `/datasets/${ORDERS}${query}`),
  ...["/pipelines", "/pipelines?pipeline=demo_sales", "/quarantine"],
  ...["", "&tab=activity", "&tab=ledger"].map((query) => `/quarantine?dataset=${ORDERS}${query}`),
  ...["/lineage", `/lineage?dataset=${ORDERS}`],
  ...["", "&column=tax"].map((query) => `/datasets/demo.billing.invoices?tab=profile${query}`),
  ...["/incidents", "/incidents/silences", "/promotions"],
  ...["", "/users", "/teams", "/tokens", "/owners", "/channels", "/deliveries", "/audit"].map(
    (tab) => `/settings${tab}`,
  ),
];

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

async function switchToDark(page) {
  await page.emulateMedia({ colorScheme: "dark" });
  // Colours fade, and contrast is wrong halfway.
  await page.waitForFunction(() => !document.getAnimations().some((each) => each instanceof CSSTransition));
}

for (const [device, width] of Object.entries({ desktop: 1440, phone: 390 })) {
  test.describe(`on a ${device}`, () => {
    test.use({ serveArgs: ["--demo"], viewport: { width, height: 900 } });

    test("every page is accessible, and fits the window", async ({ page, api }) => {
      test.slow();
      const [incident] = (await api.get("incidents")).items;
      for (const path of [...EVERY_PAGE, `/incidents/${incident.id}`]) {
        await page.emulateMedia({ colorScheme: "light" });
        expect((await page.goto(path, { waitUntil: "networkidle" })).status(), path).toBe(200);
        await expectNoSidewaysScroll(page);
        await expectNoSeriousFindings(page);
        // Only colours differ between light and dark, and they are the same at any width.
        if (device === "phone") continue;
        await switchToDark(page);
        await expectNoSeriousFindings(page, { runOnly: ["color-contrast", "link-in-text-block"] });
      }
    });
  });
}
