import pg from "pg";
import { startPostgres } from "../../scripts/postgres";
import { card, cellsOf, expectAccessible, expectNoSidewaysScroll, follow, press, stat } from "./browsing";
import { expect, test } from "./fixtures";

let postgres;
let client;

test.beforeAll(async () => {
  // PostgreSQL may have to be installed first.
  test.setTimeout(300_000);
  postgres = await startPostgres();
  client = new pg.Client(postgres.url);
  await client.connect();
});

test.afterAll(async () => {
  await client?.end();
  postgres?.stop();
});

test("an admin adds a PostgreSQL connection, monitors a schema and sees its tables' health", async ({ page }) => {
  await client.query(`
    CREATE SCHEMA sales;
    CREATE TABLE sales.orders AS SELECT id, 'a@example.com' AS email FROM generate_series(1, 1200) id;
    CREATE TABLE sales."<b>refunds" (id int);
    CREATE VIEW sales.recent AS SELECT id FROM sales.orders WHERE id > 1000`);
  await follow(page, "Monitor a schema");
  await follow(page, "Add a connection");
  await page.getByRole("button", { name: "New connection" }).first().click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name", { exact: true }).fill("shop");
  await press(dialog, "Paste a URL instead");
  await dialog.getByLabel("URL", { exact: true }).fill(postgres.url);
  await press(dialog, "Add connection");

  await press(page, "Monitor postgres.sales");
  await expect(stat(page, "Healthy")).toHaveText(["3", "of 3 tables"]);
  await expect(cellsOf(page, /^orders/)).toHaveText([
    "orders",
    "Healthy",
    "1,200",
    /Scan|Catalog/,
    "None seen",
    "every 30 minutes",
  ]);
  await expect(cellsOf(page, /^<b>refunds/).nth(3)).toHaveText("Catalog");
  await expect(cellsOf(page, /^recent/).nth(3)).toHaveText("Not counted");
  await expect(page.getByText("Still learning")).toContainText("2 tables");

  await client.query("ALTER TABLE sales.orders DROP email");
  await press(page, "Look now");
  await expect(cellsOf(page, /^orders/).nth(1)).toHaveText("Unhealthy");
  await expectAccessible(page);
  await page.setViewportSize({ width: 390, height: 800 });
  await expectNoSidewaysScroll(page);
  await follow(page, "orders");
  const warehouse = card(page, "In the warehouse");
  await expect(warehouse).toContainText("email was dropped");
  await press(warehouse, "Accept");
  await press(page.getByRole("dialog"), "Accept");
  await expect(warehouse).not.toContainText("email");
  await follow(warehouse, "postgres.sales");
  await expect(stat(page, "Healthy").first()).toHaveText("3");

  await press(page, "Stop monitoring");
  await press(page.getByRole("dialog"), "Stop monitoring");
  await expect(page.getByRole("button", { name: "Monitor postgres.sales" })).toBeVisible();
});
