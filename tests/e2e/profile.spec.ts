import { card, cellsOf, expectNoSidewaysScroll, follow, press, saveFile } from "./browsing";
import { expect, test } from "./fixtures";

const CONTRACT = `dataset: shop.orders
source: { path: "orders-{delivery}.csv" }
columns: { order_id: bigint, amount: "decimal(8,2)", region: text, email: { pii: true } }
`;
const TAB = "/datasets/shop.orders?tab=profile";

function ordersOf(day, northBy) {
  const rows = Array.from({ length: 600 }, (_, row) => {
    const isNorth = row % 2 === 0;
    return [
      day * 1000 + row,
      `${7700 + (row % 50) + (isNorth ? northBy : 0)}.25`,
      isNorth ? "<b>north" : "south",
      `secret${row}@example.com`,
    ];
  });
  return ["order_id,amount,region,email", ...rows].join("\n");
}

test("profiles from the CLI show what drifted, with values only for those who may see them", async ({
  page,
  server,
  openPage,
}) => {
  const contract = saveFile("orders.yml", CONTRACT);
  saveFile("orders-1.csv", ordersOf(1, 0));
  expect((await server.sluice(["check", contract])).code).toBe(0);
  await page.goto(TAB);
  await expect(page.getByText("No profile yet")).toBeVisible();

  // With no server to reach, the profile waits for the next command.
  const unsent = await server.sluice(["profile", contract, "--segment", "region"], {
    env: { SLUICE_URL: server.url, SLUICE_TOKEN: "wrong" },
  });
  expect(unsent.stderr).toContain("Not reported.");
  expect(unsent.stdout).toMatch(/email +text +0% +600 +counts only/);
  saveFile("orders-2.csv", ordersOf(2, 100));
  expect((await server.sluice(["check", contract, "--segment", "region"])).code).toBe(0);

  await page.reload();
  const changed = card(page, "What changed");
  await expect(changed).toContainText("1 column drifted");
  await expect(changed.getByRole("listitem")).toHaveText([
    /^amountAt least \d+% of its values moved up/,
    /where region is <b>north.*from 7724\.25 to 7824\.25/,
  ]);
  await expect(cellsOf(card(page, "amount"), "Greatest")).toHaveText(["7749.25", "7848.25"]);
  await follow(card(page, "Segments by region"), "south");
  await expect(card(page, "Columns")).toContainText("300 rows where region is south");
  await expect(card(page, "Suggested rules")).toContainText(
    "{ name: order_id_unique, unique: order_id, action: warn }",
  );
  expect(await page.content()).not.toContain("secret");

  const viewer = await openPage({ role: "viewer" });
  await viewer.setViewportSize({ width: 390, height: 800 });
  await viewer.goto(TAB);
  await expect(card(viewer, "What changed")).toContainText("of its values moved up.");
  expect(await viewer.content()).not.toMatch(/secret|north|7\d{3}\.25/);
  await expect(viewer.getByRole("button", { name: "This was expected" })).toBeHidden();
  await expectNoSidewaysScroll(viewer);

  await press(changed, "This was expected");
  await press(page.getByRole("dialog"), "This was expected");
  await expect(changed.getByRole("heading").first()).toContainText("Expected");
});
