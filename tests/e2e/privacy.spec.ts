// Plants a marker in masked values, and searches everything that the server sends a browser for it.
import { card, press } from "./browsing";
import { expect, test } from "./fixtures";
import { dialog, giveReason, gridCell, group, openQueue, sendQueue } from "./reviewing";

const MARKER = "zqmarker";
const ROWS = [1, 2, 3].map(() => ({
  reason: "has_email",
  currency: "EUR",
  email: `${MARKER}-email`,
  unlisted: `${MARKER}-unlisted`,
}));
const PAGES = [
  ...["/", "/quarantine", "/datasets/shop.orders", "/datasets/shop.orders?tab=runs&run=load-1", "/settings/audit"],
  ...["", "&by=email", "&tab=activity", "&tab=ledger", "&repaired=true", "&state=discarded"].map(
    (query) => `/quarantine?dataset=shop.orders${query}`,
  ),
];

/** Gives the addresses whose answers held the marker. It stands between the page and the server, so it misses none. */
async function watch(page) {
  const leaks = [];
  await page.route(
    (url) => !url.pathname.startsWith("/_next/"),
    async (route) => {
      const response = await route.fetch();
      if ((await response.text()).toLowerCase().includes(MARKER)) leaks.push(route.request().url());
      await route.fulfill({ response });
    },
  );
  return leaks;
}

async function expectMaskedPages(page) {
  for (const path of PAGES) {
    const response = await page.request.get(path);
    expect([response.status(), (await response.text()).includes(MARKER)], path).toEqual([200, false]);
  }
}

async function tryToReadMasked(page) {
  await openQueue(page, "shop.orders", "&by=email");
  await press(page, "Repair all");
  await page.getByLabel("Column", { exact: false }).first().selectOption("currency");
  await page.getByLabel("SQL expression").check();
  for (const sql of ["upper(email)", "CAST(unlisted AS INTEGER)", "error(email)"]) {
    await page.getByRole("textbox", { name: "Expression" }).fill(sql);
    await expect(card(page, "Preview")).toHaveAttribute("aria-busy", "false");
    await expect(card(page, "Preview").getByRole("alert")).toContainText(/mask|reveal/i);
  }
  await press(page, "Cancel");
  await press(page, "Export");
  await press(page, "Download CSV");
  await expect(dialog(page)).toBeHidden();
  await press(page, "Release all");
  await expect(card(page, "Preview")).toContainText("Would still fail");
  await press(dialog(page), "Release");
  await page.getByRole("grid").getByRole("button", { name: "has_email" }).first().click();
  await expect(card(page, "History")).toContainText("•••••• → ••••••");
}

test("masked values reach nobody's browser, whatever their role, without a reveal", async ({
  page,
  api,
  server,
  openPage,
  consoleErrors,
}) => {
  consoleErrors.allow(/40[03]/);
  for (const name of ["shop", "other"]) await api.ok("POST", "teams", { name });
  await sendQueue(api, ROWS);
  const [first, , last] = (await api.get("quarantine?dataset=shop.orders")).items.map(({ id }) => ({
    dataset: "shop.orders",
    filter: { ids: [id] },
  }));
  await api.ok("POST", "quarantine/repair", { ...first, set: { email: `${MARKER}-repaired` } });
  await api.ok("POST", "quarantine/discard", { ...last, reason: "A test" });

  for (const user of [{ role: "viewer" }, { role: "editor", teams: ["shop"] }, { role: "steward", teams: ["other"] }]) {
    const outsider = await openPage(user);
    await expectMaskedPages(outsider);
    await outsider.goto("/quarantine?dataset=shop.orders");
    await expect(outsider.getByText("The rows are private")).toBeVisible();
    await expect(card(outsider, "Backlog")).toContainText("3 rows arrived");
    expect(await outsider.content()).not.toContain("orders.csv:");
  }

  const steward = await openPage({ role: "steward", teams: ["shop"] });
  for (const insider of [steward, page]) {
    const leaks = await watch(insider);
    await tryToReadMasked(insider);
    await expectMaskedPages(insider);
    expect(leaks).toEqual([]);
    await insider.unrouteAll({ behavior: "wait" });
  }

  // A reveal shows the marker, which also proves that the search above could have found it.
  await openQueue(steward, "shop.orders");
  const leaks = await watch(steward);
  await press(group(steward, "has_email"), "email is masked");
  await giveReason(dialog(steward), "To ask the supplier", "Reveal");
  await expect(await gridCell(steward, "orders.csv:2", "email")).toHaveText(`${MARKER}-email`);
  await expect(await gridCell(steward, "orders.csv:2", "unlisted")).toHaveText("••••••");
  await group(steward, `${MARKER}-email`).getByRole("button").first().click();
  await expect(steward.getByRole("grid").getByRole("row")).toHaveCount(2);
  await expect(steward).toHaveURL(/reason=has_email$/);
  expect(new Set(leaks.map((url) => new URL(url).pathname))).toEqual(
    new Set(["/api/v1/quarantine/search", "/api/v1/quarantine/groups"]),
  );
  await press(steward, "Mask again");
  await expect(steward.getByRole("grid").getByRole("row")).toHaveCount(3);
  expect(await steward.content()).not.toContain(MARKER);
  await steward.unrouteAll({ behavior: "wait" });

  await page.goto("/settings/audit");
  await expect(page.getByRole("row", { name: "To ask the supplier" })).toBeVisible();
  expect(await page.content()).not.toContain(MARKER);
  expect(JSON.stringify(server.output)).not.toContain(MARKER);
});
