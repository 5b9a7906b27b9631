// Follows the repair and release steps of examples/orders/README.md, and works the sample's queue the same way.
import { join } from "node:path";
import { card, cellsOf, follow, press, stat } from "./browsing";
import { DATASET, EXAMPLE, runStep, test } from "./example";
import { expect } from "./fixtures";
import {
  dialog,
  giveReason,
  gridCell,
  gridCells,
  group,
  openQueue,
  outcome,
  queryTarget,
  typeInCell,
} from "./reviewing";

const MALFORMED_LINE = {
  order_id: "1013",
  order_ts: "2026-03-16 08:04",
  amount: "109.49",
  currency: "EUR",
  email: "customer444@example.com",
};

const openTab = (page, name) => follow(page.getByRole("navigation", { name: "Queue" }), name);

async function repairAndRelease(page) {
  await openQueue(page, DATASET);
  await press(group(page, "1 row has amount n/a"), "Replace");
  await page.keyboard.type("88,2,0");
  await expect(card(page, "Preview")).toContainText("Breaks amount_type");
  await expect(card(page, "Preview")).toContainText("Type a number like 1234.50");
  await expect(page.getByRole("button", { name: "Repair and release" })).toBeDisabled();
  await page.getByRole("textbox", { name: "New value" }).fill("88.20");
  await expect(cellsOf(card(page, "Preview"), "Passes")).toContainText(["n/a", "88.20"]);
  await press(dialog(page), "Repair");
  await expect(await gridCell(page, "amount_type", "amount")).toHaveText("88.20 n/a");

  await typeInCell(page, "has_email", "email", "customer7@example.com");
  await page.keyboard.press("Enter");
  await expect(page.getByText("2 repaired rows are still pending")).toBeVisible();

  await press(page.getByRole("grid"), "well_formed");
  const drawer = dialog(page, "Row");
  await press(drawer, "Reveal this row");
  await giveReason(drawer, "To retype the line", "Reveal");
  await expect(drawer).toContainText("leave it with;a neighbour");
  for (const [name, value] of Object.entries(MALFORMED_LINE)) await drawer.getByRole("textbox", { name }).fill(value);
  await press(drawer, "Save 5 changes");
  await expect(card(drawer, "History")).toContainText("109.49");
  await press(drawer, "Close");

  await press(group(page, "unique_key"), "Discard");
  await giveReason(dialog(page, "Discard 1 row?"), "Order 1009 was sent twice", "Discard");
  await expect(gridCells(page, "unique_key")).toHaveCount(0);

  await press(page, "Release repaired rows");
  await expect(stat(page, "Would pass").first()).toHaveText("3");
  await dialog(page).getByRole("button", { name: "Release", exact: true }).dblclick();
}

async function expectDeliveredOnce(page, clone) {
  const target = join(clone, EXAMPLE, "silver/orders");
  expect(await queryTarget(target, "SELECT count(*), count(DISTINCT order_id) FROM target")).toEqual([["98", "98"]]);
  expect(
    await queryTarget(
      target,
      "SELECT order_id, amount, email FROM target WHERE order_id IN (1004, 1007, 1009, 1013) ORDER BY 1",
    ),
  ).toEqual([
    ["1004", "88.20", "customer506@example.com"],
    ["1007", "15.90", "customer7@example.com"],
    ["1009", "106.49", "customer237@example.com"],
    ["1013", "109.49", "customer444@example.com"],
  ]);
  await openQueue(page, DATASET, "&tab=ledger");
  await expect(card(page, "Ledger")).toContainText("100 received = 95 accepted + 1 dropped + 4 quarantined");
  await expect(card(page, "Ledger")).toContainText("4 quarantined = 0 pending + 3 released + 1 discarded");
  await page.getByRole("row", { name: "Settled" }).getByRole("link", { name: "2026-03-16" }).click();
  await expect(page.getByText("Every row is accounted for")).toBeVisible();
}

const allowing = test.extend({ serveArgs: ({ clone }, use) => use(["--allow-folder", join(clone, EXAMPLE)]) });

allowing(
  "a server that may reach the target delivers repaired rows once, and the load settles",
  async ({ page, server, clone }) => {
    await runStep(0, server.sluice, clone);
    await repairAndRelease(page);
    await expect(outcome(page).getByRole("link", { name: "3 released" })).toBeVisible();
    await expect(page.getByText("No rows are pending")).toBeVisible();
    await expectDeliveredOnce(page, clone);
  },
);

test("otherwise the batch waits, and the next check delivers it once", async ({ page, server, clone }) => {
  await runStep(0, server.sluice, clone);
  await repairAndRelease(page);
  await expect(outcome(page)).toContainText("sluice quarantine pull");
  await openTab(page, "Ledger");
  await expect(page.getByRole("table", { name: "Loads" }).getByText("Open")).toBeVisible();

  await openTab(page, "Activity");
  await press(card(page, "Batches"), "Recall");
  await press(dialog(page), "Recall");
  await expect(card(page, "Batches")).toContainText("Empty");
  await openTab(page, "Review");
  await press(page, "Release all");
  await press(dialog(page, "Release 3 rows?"), "Release");
  await expect(page.getByText("3 rows are being released")).toBeVisible();

  for (const _again of [false, true]) expect((await runStep(3, server.sluice, clone)).code).toBe(0);
  await expectDeliveredOnce(page, clone);
  await openQueue(page, DATASET, "&tab=activity");
  const delivery = card(page, "Actions").getByRole("listitem").filter({ hasText: "Deliver a batch" });
  await expect(delivery.getByRole("img", { name: "Done", exact: true })).toBeVisible();
});

const demo = test.extend({ serveArgs: [["--demo"], { option: true }] });

demo("the sample's largest group is repaired and released from one dialog", async ({ page, server, api }) => {
  await openQueue(page, "demo.sales.orders");
  const misspelt = group(page, "have currency eur");
  const rows = (await misspelt.locator("strong").textContent()).split(" ")[0];
  await press(misspelt, "Replace");
  await page.keyboard.type("EUR");
  await expect(stat(page, "Would change").first()).toHaveText(rows);
  const passing = await stat(page, "Would pass").first().textContent();
  await press(page, "Repair and release");
  await follow(outcome(page), `${passing} released`);
  await expect(page.getByRole("status").getByText(`${passing} rows`, { exact: true })).toBeVisible();

  const count = passing.replaceAll(",", "");
  expect(Number(count)).toBeGreaterThan(1000);
  const target = join(server.dataDir, "sample/production/sales/orders");
  expect(
    await queryTarget(target, "SELECT currency, count(*), count(DISTINCT order_id) FROM target GROUP BY 1"),
  ).toEqual([["EUR", count, count]]);
  expect((await api.get("quarantine/ledger?dataset=demo.sales.orders")).totals.released).toBe(Number(count));
});
