import { card, expectNoSidewaysScroll, saveFile } from "./browsing";
import { expect, test } from "./fixtures";

const CONTRACT = "dataset: shop.orders\nkey: [id]\ncolumns: { id: {}, note: {}, email: { pii: true } }\n";

test("a diff from the CLI has a page and a report, with values only for those who may see them", async ({
  page,
  server,
  openPage,
}) => {
  const old = saveFile("old.csv", "id,note,email\n4711,<b>gift,ann@example.com\n");
  const next = saveFile("new.csv", "id,note,email\n4711,plain,secret@example.com\n");
  const { code, stderr } = await server.sluice(["diff", old, next, "--contract", saveFile("orders.yml", CONTRACT)]);
  expect(code).toBe(1);
  const link = /Stored: (\S+)/.exec(stderr)[1];

  await page.goto("/datasets/shop.orders");
  await card(page, "Diffs").getByRole("link").click();
  await expect(page).toHaveURL(link);
  await expect(page.getByRole("cell", { name: "<b>gift" })).toBeVisible();
  expect(await page.content()).not.toContain("secret@");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Markdown report" }).click();
  await page.getByRole("button", { name: "Copy" }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("| `4711` | `<b>gift` | `plain` |");
  await page.keyboard.press("Escape");
  await expectNoSidewaysScroll(page);

  const viewer = await openPage({ role: "viewer" });
  await viewer.goto(link);
  await expect(viewer.getByText("Only admins can see values.")).toBeVisible();
  expect(await viewer.content()).not.toContain("gift");

  await page.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByText("No diffs")).toBeVisible();
});
