import AxeBuilder from "@axe-core/playwright";
import { apiOf } from "../support/server";
import { press } from "./browsing";
import { ADMIN, expect, hoursAgo, test } from "./fixtures";

const run = (dataset) => ({ dataset, id: "1", at: hoursAgo(1), checks: [{ name: "has_id", status: "fail" }] });

async function signIn(page, password) {
  await page.getByLabel("Email").fill(ADMIN.email);
  await page.getByLabel("Password").fill(password);
  await press(page, "Sign in");
}

async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

test("before setup, a visitor is sent to the link and offered no form", async ({ openPage }) => {
  const visitor = await openPage();
  await visitor.goto("/");
  await expect(visitor.getByRole("heading", { name: "Open your setup link" })).toBeVisible();
  await visitor.goto("/setup?token=guess");
  await expect(visitor.getByRole("heading", { name: "This link no longer works" })).toBeVisible();
});

test("the printed link makes the admin once, and signing in returns to the page that was wanted", async ({
  server,
  openPage,
  consoleErrors,
}) => {
  const page = await openPage();
  await page.goto(server.setupLink);
  await page.getByLabel("Name").fill(ADMIN.name);
  await page.getByLabel("Email").fill(ADMIN.email);
  await page.getByLabel("Password").fill(ADMIN.password);
  await page.getByRole("button", { name: "Create admin" }).click();
  await page.waitForURL("/");
  await page.goto("/settings");
  await expect(page.getByRole("region", { name: "Access" })).toContainText("Admin");
  expect(await page.evaluate(() => document.cookie)).not.toContain("sluice_session");

  const visitor = await openPage();
  await visitor.goto(server.setupLink);
  await expect(visitor.getByRole("heading", { name: "This link no longer works" })).toBeVisible();
  await visitor.goto("/settings/audit?search=join");
  await expectAccessible(visitor);
  consoleErrors.allow(/401/);
  await signIn(visitor, "not the password");
  await expect(visitor.getByText("The email or password is wrong.")).toBeVisible();
  await signIn(visitor, ADMIN.password);
  await expect(visitor).toHaveURL("/settings/audit?search=join");
  await expect(visitor.getByRole("row", { name: /user\.join/ })).toContainText(ADMIN.email);

  await visitor.goto("/sign-in?next=//127.0.0.1:1/");
  await expect(visitor).toHaveURL("/");
});

test("a changed password is the one that signs in after signing out", async ({ page }) => {
  await page.goto("/settings");
  await page.getByLabel("Current password").fill(ADMIN.password);
  await page.getByLabel("New password").fill("another long password");
  await press(page, "Change password");
  await expect(page.getByText("Your password is changed.")).toBeVisible();
  await expectAccessible(page);
  await press(page, "Sign out");
  await page.waitForURL(/\/sign-in/);
  await signIn(page, "another long password");
  await expect(page.getByRole("button", { name: "Sign out" })).toBeVisible();
});

test("an invited steward joins with their team, and is out as soon as they are removed", async ({ page, openPage }) => {
  const dialog = page.getByRole("dialog");
  await page.goto("/settings/teams");
  await press(page, "New team");
  await dialog.getByLabel("Name").fill("<b>sales</b>");
  await press(dialog, "Create team");
  await expect(page.getByRole("row", { name: /<b>sales<\/b>/ })).toContainText("only admins see its rows");

  await page.getByRole("link", { name: "Users" }).click();
  await press(page, "Invite");
  await dialog.getByLabel("Email").fill("steward@example.com");
  await dialog.getByRole("radio", { name: /^Steward/ }).check();
  await dialog.getByRole("checkbox", { name: "<b>sales</b>" }).check();
  await expectAccessible(page);
  await press(dialog, "Create link");
  const link = await dialog.locator("code").innerText();

  const guest = await openPage();
  await guest.goto(link);
  await expect(guest.getByText("You are invited as a steward in <b>sales</b>.")).toBeVisible();
  await guest.getByLabel("Name").fill("Test Steward");
  await guest.getByLabel("Password").fill(ADMIN.password);
  await press(guest, "Create account");
  await guest.waitForURL("/");
  await guest.goto("/settings/users");
  await expect(guest.getByText("Only admins see this page")).toBeVisible();

  await page.reload();
  const row = page.getByRole("row", { name: /Test Steward/ });
  await expect(row).toContainText("<b>sales</b>");
  await expectAccessible(page);
  await press(row, "Remove");
  await press(dialog, "Remove");
  await expect(row).toHaveCount(0);
  await guest.getByRole("link", { name: "API tokens" }).click();
  await expect(guest).toHaveURL("/sign-in?next=%2Fsettings%2Ftokens");
});

test("an ingest token is shown once, sends results, and stops when revoked, as a page does when signed out", async ({
  page,
  server,
  consoleErrors,
}) => {
  const dialog = page.getByRole("dialog");
  await page.goto("/settings/tokens");
  await press(page, "New token");
  await dialog.getByLabel("Name").fill("nightly job");
  await dialog.getByLabel("Environment").fill("staging");
  await press(dialog, "Create token");
  const token = await dialog.getByText(/^sluice_\S+$/).innerText();
  await press(dialog, "Done");

  const pipeline = apiOf(server.url, token);
  expect((await pipeline.sendRuns(run("sales.orders"))).environments).toEqual(["staging"]);
  expect((await pipeline.call("GET", "me")).status).toBe(403);
  await page.reload();
  const row = page.getByRole("row", { name: /nightly job/ });
  await expect(row).toContainText(/Ingest only.*staging.*just now/);
  expect(await page.content()).not.toContain(token);
  await expectAccessible(page);

  await press(row, "Revoke");
  await press(dialog, "Revoke");
  await expect(row).toContainText("Revoked");
  expect((await pipeline.call("POST", "runs", { runs: [run("sales.orders")] })).status).toBe(401);

  consoleErrors.allow(/401/);
  await page.context().clearCookies();
  await press(page, "New token");
  await dialog.getByLabel("Name").fill("too late");
  await press(dialog, "Create token");
  await expect(dialog.getByRole("alert")).toContainText("You have been signed out.");
  await expect(dialog.getByLabel("Name")).toHaveValue("too late");
});

test("a script that was not sent by Sluice does not run", async ({ page, consoleErrors }) => {
  consoleErrors.allow(/Content Security Policy/);
  const refusal = page.waitForEvent("console", (message) => /Content Security Policy/.test(message.text()));
  await page.evaluate(() =>
    document.body.insertAdjacentHTML("beforeend", '<img src="data:," onerror="window.ran = true">'),
  );
  await refusal;
  expect(await page.evaluate("window.ran")).toBeUndefined();
});
