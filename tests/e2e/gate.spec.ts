import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { card, expectAccessible, expectNoSidewaysScroll, follow, openFromSidebar, press, saveFile } from "./browsing";
import { expect, hoursAgo, test } from "./fixtures";

const CONTRACT = `dataset: shop.orders
owner: sales
source: { path: orders.csv }
expectations:
  - { name: known_currency, condition: "currency = 'EUR'" }  # one currency, for now
`;

async function submit(scope, button, fields, confirm) {
  await press(scope, button);
  const dialog = scope.getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label).fill(value);
  await press(dialog, confirm);
  await expect(dialog).toBeHidden();
}

test("a warning is promoted, the committed rule closes the gate, and the owner overrides it", async ({
  server,
  api,
  openPage,
}) => {
  saveFile(
    "orders.csv",
    `id,currency\n${Array.from({ length: 100 }, (_, id) => `${id},${id < 8 ? "eur" : "EUR"}\n`).join("")}`,
  );
  const contract = saveFile("orders.yml", CONTRACT);
  const checks = [{ name: "build", status: "pass" }];
  await api.sendRuns({ dataset: "shop.revenue", id: "1", at: hoursAgo(1), inputs: ["shop.orders"], checks });
  await api.ok("POST", "teams", { name: "sales" });
  expect((await server.sluice(["check", contract])).code).toBe(0);

  const analyst = await openPage({ role: "viewer" });
  await analyst.goto("/datasets/shop.orders?check=known_currency");
  const forecast = card(analyst, "Promotion");
  await expect(forecast).toContainText("1 of 1 load over the drop limit of 5%");
  await submit(forecast, "Propose", { Reason: "<b>eur</b> breaks the revenue report" }, "Propose");
  await expect(forecast).toContainText("It waits for an editor or steward in sales");

  const owner = await openPage({ role: "editor", teams: ["sales"] });
  await owner.goto("/");
  await openFromSidebar(owner, "Promotions");
  await expect(owner.getByText("<b>eur</b> breaks the revenue report")).toBeVisible();
  await follow(owner, "known_currency to quarantine");
  await submit(card(owner, "Promotion"), "Approve", {}, "Approve");
  await submit(card(owner, "Runbook"), "Add a step", { "What to do first": "Ask the app team." }, "Save");
  await expect(card(owner, "Runbook")).toContainText("Ask the app team.");
  await expectAccessible(owner);
  expect((await server.sluice(["check", contract])).stderr).toContain("lacks the promotion of known_currency");

  await follow(owner, "Contract");
  const download = owner.waitForEvent("download");
  await follow(card(owner, "An approved version has not run yet"), "Download the diff");
  execFileSync("patch", ["-p1", "-i", await (await download).path()], { cwd: dirname(contract) });
  expect((await server.sluice(["check", contract])).stderr).not.toContain("lacks");
  await owner.reload();
  await expect(card(owner, "Version 2")).toContainText("action: quarantine }  # one currency, for now");
  await expect(card(owner, "An approved version has not run yet")).toBeHidden();

  expect(await server.sluice(["gate", "shop.revenue"])).toMatchObject({ code: 1 });
  await owner.setViewportSize({ width: 390, height: 800 });
  await owner.goto("/datasets/shop.orders");
  await submit(card(owner, "Gate"), "Override", { Reason: "The rest is right." }, "Open the gate");
  await expect(card(owner, "Gate").getByRole("heading", { name: "Gate Open" })).toBeVisible();
  await expectNoSidewaysScroll(owner);
  await analyst.goto("/datasets/shop.revenue");
  await expect(card(analyst, "Gate")).toContainText(/Overridden at shop.orders until .*: The rest is right/);
  await expect(card(analyst, "Gate").getByRole("button")).toHaveCount(0);
  await expectAccessible(analyst);
  expect(await server.sluice(["gate", "shop.revenue"])).toMatchObject({ code: 0 });

  await submit(card(owner, "Gate"), "Revoke", {}, "Revoke");
  await expect(card(owner, "Gate").getByRole("heading", { name: "Gate Closed" })).toBeVisible();
});
