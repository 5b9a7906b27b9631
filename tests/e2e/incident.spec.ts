// The whole loop on a copy of examples/orders, with the real command, server and an SMTP server on loopback.

import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { addChannel, startMailbox } from "../support/receivers";
import { ROOT } from "../support/server";
import { card, expectAccessible, expectNoSidewaysScroll, follow, openFromSidebar, press } from "./browsing";
import { test as base, expect } from "./fixtures";

const DATASET = "sales.silver.orders";
const BAD_DAY = "orders-2026-03-17.csv";

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  mailbox: async ({}, use) => {
    const mailbox = await startMailbox();
    await use(mailbox);
    await mailbox.stop();
  },
});

test("a bad delivery goes from the owner's email and the closed gate to recovery and a follow-up check", async ({
  page,
  server,
  api,
  mailbox,
  openPage,
}) => {
  // Each of the two mails waits out the real group wait.
  test.setTimeout(180_000);
  const cwd = test.info().outputPath("orders");
  const isFresh = (path) => !/(silver|landing.orders-2026-03-17\.csv)$/.test(path);
  cpSync(join(ROOT, "examples/orders"), cwd, { recursive: true, filter: isFresh });
  const exitOf = async (...command) => (await server.sluice(command, { cwd })).code;
  const deliver = (folder) => cpSync(join(cwd, folder, BAD_DAY), join(cwd, "landing", BAD_DAY));
  async function nthMail(count) {
    await expect.poll(() => mailbox.mails.length, { timeout: 45_000 }).toBe(count);
    return mailbox.mails.at(-1);
  }
  await addChannel(api.ok, "sales-data", "email", mailbox);
  expect(await exitOf("check", "orders.yml")).toBe(0);

  deliver("later");
  expect(await exitOf("check", "orders.yml")).toBe(1);
  expect(await exitOf("gate", DATASET)).toBe(1);
  const alert = await nthMail(1);
  await page.goto(`/datasets/${DATASET}`);
  await expect(card(page, "Gate")).toContainText("Closed");
  await expect(card(page, "Incident")).toContainText("Open");
  expect(alert.recipients).toEqual(["sales-data@example.com"]);
  expect(alert.subject).toContain(`${DATASET}: supplier_totals failed`);
  for (const words of ["expected_rows should be 40 and is 39", "the delivery 2026-03-17", "Ask the supplier to resend"])
    expect(alert.text.replace(/\s+/g, " ")).toContain(words);

  const phone = await openPage({ role: "editor" });
  await phone.setViewportSize({ width: 390, height: 700 });
  await phone.goto(/http\S+\/incidents\/\d+/.exec(alert.text)[0]);
  await expect(phone.getByRole("button", { name: "Acknowledge" })).toBeInViewport();
  await expect(card(phone, "Likely cause")).toContainText("Ask the supplier to resend the named day.");
  await expect(card(phone, "Who is hit")).toBeInViewport();
  await expect(card(phone, "Alerts")).toContainText("sales-data");
  await phone.getByRole("textbox", { name: "Comment" }).fill("Asked for a <b>resend</b>.");
  await press(phone, "Comment");
  await expect(card(phone, "Timeline").getByRole("list")).toContainText("Asked for a <b>resend</b>.");
  await press(phone, "Acknowledge");
  await expect(card(phone, "Response")).toContainText("by editor1@example.com");
  await expect(phone.getByText("has it. It resolves by itself")).toBeInViewport();
  await press(phone, "Silence");
  await expect(phone.getByRole("combobox", { name: "For" })).toBeFocused();
  await phone.getByLabel("Reason").fill("Waiting for the resend");
  await press(phone, "Add silence");
  await expect(phone.getByRole("list", { name: "Silences" })).toContainText("Waiting for the resend");
  await expectNoSidewaysScroll(phone);
  await expectAccessible(phone);

  deliver("resent");
  expect(await exitOf("check", "orders.yml")).toBe(0);
  expect(await exitOf("gate", DATASET)).toBe(0);
  await page.reload();
  await expect(card(page, "Gate")).toContainText("Open");
  appendFileSync(join(cwd, "orders.yml"), "\nrowCount: { min: 40 }\n");
  expect(await exitOf("check", "orders.yml")).toBe(0);

  await openFromSidebar(page, "Incidents");
  await expect(page.getByText("1 silence holds back alerts.")).toBeVisible();
  await follow(page, "To follow up 1");
  await expect(page.getByRole("table", { name: "Incidents" })).toContainText("Needs a follow-up");
  await expectAccessible(page);
  await follow(page, DATASET);
  await expect(page.getByText("A silence is still in force")).toBeVisible();
  await expect(page.getByRole("list", { name: "Silences" }).getByRole("button", { name: "End" })).toBeVisible();
  await press(page, "Follow up");
  await page.getByRole("dialog").getByLabel("Check").selectOption("row_count");
  await press(page, "Save follow-up");
  await expect(card(page, "Follow-up")).toContainText(`row_count on ${DATASET} would have caught it earlier.`);
  expect((await api.get("incidents")).totals).toMatchObject({ open: 0, resolved: 1, followUp: 0 });
  expect((await nthMail(2)).subject).toContain(`Resolved: ${DATASET}`);
});
