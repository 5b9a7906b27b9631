import { readFileSync } from "node:fs";
import { card, expectAccessible, expectNoSidewaysScroll, press, stat } from "./browsing";
import { expect, hoursAgo, test } from "./fixtures";
import { dialog, gridCell, group, openQueue, outcome, sendQueue, typeInCell } from "./reviewing";

const rowsOf = async (api, query = "") => (await api.get(`quarantine?dataset=shop.orders&limit=500${query}`)).items;
const currencies = async (api) => (await rowsOf(api)).map(({ values }) => values.currency);

async function pressKeys(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test("two people who edit one cell cannot overwrite each other unawares", async ({
  page,
  api,
  openPage,
  consoleErrors,
}) => {
  consoleErrors.allow(/409/);
  await sendQueue(api, [{}]);
  const other = await openPage({ role: "admin" });
  for (const each of [page, other]) await openQueue(each, "shop.orders");
  await typeInCell(page, "orders.csv:1", "currency", "EUR");
  await typeInCell(other, "orders.csv:1", "currency", "USD");
  await other.keyboard.press("Enter");
  await expect(dialog(other)).toBeHidden();

  await page.keyboard.press("Enter");
  await expect(dialog(page).getByRole("alert")).toContainText("It now holds USD");
  expect(await currencies(api)).toEqual(["USD"]);
  await press(page, "Overwrite");
  await expect(await gridCell(page, "orders.csv:1", "currency")).toHaveText("EUR eur");
  await page.keyboard.press("o");
  await expect(card(page, "History").getByRole("listitem")).toContainText([
    /Quarantined/,
    /eur → USD/,
    /USD → EUR.*admin@example.com/,
  ]);
});

test("a queue can be worked by keyboard alone", async ({ page, api }) => {
  await sendQueue(api, [{ currency: "=1+1" }, { currency: "usd" }, {}, {}, {}, {}]);
  await openQueue(page, "shop.orders");
  const focused = page.locator(":focus");
  await pressKeys(page, "g");
  await expect(focused).toHaveText("=1+1");

  await pressKeys(page, "x");
  const download = page.waitForEvent("download");
  await pressKeys(page, "Tab", "Enter");
  expect(readFileSync(await (await download).path(), "utf8")).toContain("'=1+1");

  await expect(focused).toHaveText("=1+1");
  await pressKeys(page, "Enter", "Tab", "Space", "Shift+Tab", "Enter");
  await expect(focused).toHaveText("null =1+1");
  await pressKeys(page, "ArrowDown", "Enter", "Backspace", "Enter");
  await expect(focused).toHaveText("empty usd");
  expect((await currencies(api)).slice(0, 2)).toEqual([null, ""]);

  // A masked cell's editor starts empty, and saving it so changes nothing.
  await pressKeys(page, "ArrowRight", "Enter");
  await expect(focused).toHaveValue("");
  await pressKeys(page, "z", "Backspace", "Enter", "ArrowLeft", "u", "Tab", "Enter");
  await expect(focused).toHaveText("usd");
  expect(await rowsOf(api, "&repaired=true")).toMatchObject([{ origin: "orders.csv:1" }]);

  await pressKeys(page, "Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowUp");
  await expect(page.getByText("2 rows selected")).toBeVisible();
  await pressKeys(page, "a", "Tab", "Tab", "Enter");
  await expect(page.getByRole("gridcell", { name: "admin@example.com" })).toHaveCount(2);

  await pressKeys(page, "Escape", "f");
  await expect(page).toHaveURL(/values=/);
  await expect(page.getByRole("grid").getByRole("row")).toHaveCount(5);
  await pressKeys(page, "Control+a", "Control+End", "Space", "Home", "ArrowRight", "ArrowRight", "ArrowRight", "r");
  await page.keyboard.type("EUR");
  await expect(stat(dialog(page, "Repair 3 rows"), "Would pass").first()).toHaveText("3");
  await pressKeys(page, "Enter");
  await expect(outcome(page)).toContainText("3 rows");
  expect(await currencies(api)).toEqual([null, "usd", "EUR", "EUR", "EUR", "eur"]);

  await expect(page.getByRole("grid").getByRole("row")).toHaveCount(2);
  await expect(focused).toHaveText("eur");
  await pressKeys(page, "d");
  await page.keyboard.type("A test order\n");
  await expect(page.getByText("Sluice holds no rows that match")).toBeVisible();
  expect(await rowsOf(api, "&state=discarded")).toMatchObject([{ origin: "orders.csv:6" }]);
});

test("a wide row from another tool can be reviewed, and the page says how to get more", async ({ page, api }) => {
  const values = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`c${100 + index}`, "x"]));
  const checks = [{ name: "bad", column: "c200", status: "warn" }];
  await api.sendRuns({ dataset: "wide", id: "1", at: hoursAgo(1), checks, quarantine: [{ reasons: ["bad"], values }] });
  await openQueue(page, "wide");
  await expect(page.getByText("sluice init FILE")).toBeVisible();
  await expect(page.getByRole("button", { name: /Repair|Release/ })).toHaveCount(0);
  await expect(page.getByRole("columnheader").nth(2)).toHaveText("c200");
  await pressKeys(page, "g", "End", "ArrowLeft", "ArrowLeft", "ArrowUp");
  await expect(page.locator(":focus")).toHaveText("c399");
  await expect(page.getByText("Columns 289 to 300 of 300")).toBeVisible();
});

test("the dialogs and the drawer are accessible, and fit a phone", async ({ page, api }) => {
  await sendQueue(api, [{}, {}, { reason: "has_email", email: "none" }]);
  await page.setViewportSize({ width: 390, height: 800 });
  await page.emulateMedia({ colorScheme: "dark" });
  await openQueue(page, "shop.orders");
  async function inspect() {
    await expectNoSidewaysScroll(page);
    await expectAccessible(page);
    expect(await dialog(page).evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
    await pressKeys(page, "Escape");
  }
  await press(group(page, "currency eur"), "Replace");
  await page.keyboard.type("EUR");
  await expect(page.getByRole("button", { name: "Repair and release" })).toBeEnabled();
  await inspect();
  for (const [key, text] of Object.entries({ o: "Rules broken", Enter: "Save", "?": "Go to the grid" })) {
    await pressKeys(page, "g", key);
    await expect(dialog(page)).toContainText(text);
    await inspect();
  }
});

test("an open row is edited, assigned and commented on, and its repair undone", async ({
  page,
  api,
  consoleErrors,
}) => {
  consoleErrors.allow(/409/);
  await sendQueue(api, [{}, {}]);
  await openQueue(page, "shop.orders");
  await pressKeys(page, "g", "o", "j");
  const drawer = dialog(page, "Row");
  await expect(card(drawer, "Details")).toContainText(/orders\.csv:2.*Contractv1Ownershop/);

  await drawer.getByRole("textbox", { name: "currency" }).fill("EUR");
  await expect(drawer.getByRole("button", { name: "Release" })).toBeDisabled();
  const [, { id }] = await rowsOf(api);
  await api.ok("POST", "quarantine/repair", {
    dataset: "shop.orders",
    filter: { ids: [id] },
    set: { currency: "USD" },
  });
  await press(drawer, "Save 1 change");
  await expect(drawer).toContainText("Not saved. It now holds USD");
  await press(drawer, "Keep theirs");
  await expect(drawer.getByRole("textbox", { name: "currency" })).toHaveValue("USD");
  await press(card(drawer, "History"), "Undo");
  await expect(drawer.getByRole("textbox", { name: "currency" })).toHaveValue("eur");

  await drawer.getByLabel("Assignee").selectOption("admin@example.com");
  await drawer.getByRole("textbox", { name: "Comment" }).fill("<b>Ask</b> the supplier");
  await press(drawer, "Add comment");
  await expect(drawer.getByRole("listitem").filter({ hasText: "<b>Ask</b> the supplier" })).toBeVisible();
  expect(await rowsOf(api, "&assignee=admin@example.com")).toMatchObject([{ id, comments: 1, original: {} }]);
});
