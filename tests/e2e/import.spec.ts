import { card, dropFiles, expectNoSidewaysScroll, press, saveFile, stat } from "./browsing";
import { expect, hoursAgo, test } from "./fixtures";

test("a file asks for its dataset, a merge is suggested, and the tool's lines name this server", async ({
  page,
  api,
  consoleErrors,
}) => {
  consoleErrors.allow(/status of 400/);
  await api.sendRuns({ dataset: "shop.silver.orders", id: "1", at: hoursAgo(1) });
  await page.goto("/import");
  await dropFiles(page, [saveFile("great-expectations/0.18-from-pandas.json")]);
  const imported = card(page, "Imports").getByRole("listitem", { name: "0.18-from-pandas.json" });
  await expect(imported).toContainText("It names no dataset.");
  await imported.getByLabel("Dataset").fill("orders");
  await press(imported, "Import");
  await expect(stat(imported, "validations")).toHaveText("1 added");

  await press(imported.getByRole("listitem", { name: "orders into shop.silver.orders" }), "Merge");
  await expect(imported.getByRole("status")).toHaveText("Merged");
  expect((await api.get("datasets/orders")).name).toBe("shop.silver.orders");

  await page.getByRole("link", { name: /^Soda/ }).click();
  await expect(card(page, "Soda")).toContainText(`${new URL(page.url()).origin}/api/v1/imports`);
  await page.setViewportSize({ width: 390, height: 800 });
  await expectNoSidewaysScroll(page);
});
