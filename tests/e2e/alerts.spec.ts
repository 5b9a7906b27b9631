import { startMailbox, startReceiver } from "../support/receivers";
import { card, expectAccessible, expectNoSidewaysScroll, follow, press } from "./browsing";
import { expect, hoursAgo, test } from "./fixtures";

async function fillDialog(page, opener, fields, submit, scope = page) {
  await press(scope, opener);
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) {
    const control = dialog.getByLabel(label).first();
    await (["Type", "Security"].includes(label) ? control.selectOption(value) : control.fill(value));
  }
  await press(dialog, submit);
  await expect(dialog).toBeHidden();
}

test("an admin gives a schema an owner and channels, sees one break, and mends it", async ({ page, api }) => {
  const [mailbox, receiver] = [await startMailbox(), await startReceiver()];
  receiver.answer = ({ path }) => ({ status: path === "/revoked" ? 404 : 200 });
  const report = (id, status) =>
    api.sendRuns({ dataset: "sales.orders", id, at: hoursAgo(0), checks: [{ name: "unique_id", status }] });
  try {
    await report("1", "pass");
    await page.goto("/settings/owners");
    await expect(card(page, "Datasets without an owner")).toContainText("sales.orders");
    await fillDialog(page, "New rule", { Schema: "sales", Team: "sales-data" }, "Save rule");
    await expect(page.getByText("No dataset lacks an owner")).toBeVisible();

    await follow(page, "Channels");
    const { host, port, from } = mailbox.settings;
    await fillDialog(
      page,
      "Set mail server",
      { Host: host, Security: "none", Port: `${port}`, "From address": from },
      "Save",
    );
    await expect(card(page, "Mail server")).toContainText(from);
    await fillDialog(page, "New channel", { Team: "sales-data", Recipients: "jo@example.com" }, "Add channel");
    const slack = { Team: "sales-data", Type: "slack", "Webhook URL": `${receiver.url}/revoked` };
    await fillDialog(page, "New channel", slack, "Add channel");
    const rowOf = (name) => page.getByRole("listitem", { name: `${name} of sales-data` });
    await press(rowOf("Email"), "Send test");
    await expect(rowOf("Email")).toContainText("The test was accepted");

    await report("2", "fail");
    await expect.poll(async () => (await api.get("alerts/status")).broken, { timeout: 30_000 }).toHaveLength(1);
    await expect.poll(() => mailbox.mails.at(-1).subject).toContain("sales.orders");
    await page.goto("/");
    await expect(page.getByText("Alerts are not getting through Slack (sales-data).")).toBeVisible();
    await page.setViewportSize({ width: 390, height: 800 });
    for (const tab of ["owners", "deliveries", "channels"]) {
      await page.goto(`/settings/${tab}`);
      await expectNoSidewaysScroll(page);
      await expectAccessible(page);
    }
    expect(await page.content()).not.toContain("/revoked");

    await fillDialog(page, "Edit", { "Webhook URL": `${receiver.url}/new` }, "Save", rowOf("Slack"));
    await expect.poll(async () => (await api.get("alerts")).items[0].state).toBe("sent");
    expect(receiver.requests.at(-1)).toMatchObject({
      path: "/new",
      body: { text: expect.stringContaining("sales.orders") },
    });
    await follow(page, "Deliveries");
    await expect(card(page, "Deliveries")).toContainText(/Slack · sent just now, on attempt \d/);
  } finally {
    await Promise.all([mailbox.stop(), receiver.stop()]);
  }
});
