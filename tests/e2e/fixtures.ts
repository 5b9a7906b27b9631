// Every test gets the built server on an empty data folder, and fails if a page logs an error.
import { test as base, expect } from "@playwright/test";
import { startServer } from "../support/server";

export { expect };

export const ADMIN = { name: "Test Admin", email: "admin@example.com", password: "a long test password" };
export const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString();

export const test = base.extend({
  /** More options for `sluice serve`: `test.use({ serveArgs: ["--demo"] })`. */
  serveArgs: [[], { option: true }],

  /** `{ url, dataDir, setupLink, output, sluice(args) }`. */
  server: async ({ serveArgs }, use, testInfo) => {
    const server = await startServer({ args: serveArgs });
    await use(server);
    const { stderr } = await server.stop();
    if (testInfo.status !== testInfo.expectedStatus) await testInfo.attach("server log", { body: stderr });
  },

  baseURL: ({ server }, use) => use(server.url),

  /** `{ get, ok, call, sendRuns, importText }`, with the admin token. */
  api: ({ server }, use) => use(server.api),

  /** Chromium logs every 4xx answer as an error, so a test that causes one says so: `consoleErrors.allow(/404/)`. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  consoleErrors: async ({}, use) => {
    const logged = [];
    const allowed = [];
    await use({
      allow: (pattern) => allowed.push(pattern),
      watch(context) {
        context.on("console", (message) => message.type() === "error" && logged.push(message.text()));
        context.on("weberror", (failure) => logged.push(String(failure.error())));
      },
    });
    const unexpected = logged.filter((text) => !allowed.some((pattern) => pattern.test(text)));
    expect(unexpected, "errors in the browser's console").toEqual([]);
  },

  /** Signed in as the admin with the token that the server printed, and on the overview. */
  page: async ({ page, server, consoleErrors }, use) => {
    consoleErrors.watch(page.context());
    const data = { token: new URL(server.setupLink).searchParams.get("token"), ...ADMIN };
    await expect(await page.request.post("/api/v1/invitations/accept", { data })).toBeOK();
    await page.goto("/");
    await use(page);
  },

  /** Opens another browser: signed out, or signed in as a new user when given `{ role, teams }`. */
  openPage: async ({ browser, server, consoleErrors }, use) => {
    const contexts = [];
    await use(async (user?) => {
      const context = await browser.newContext({ baseURL: server.url });
      contexts.push(context);
      consoleErrors.watch(context);
      if (user) {
        const email = `${user.role}${contexts.length}@example.com`;
        const { link } = await server.api.ok("POST", "invitations", { email, ...user });
        const data = { token: new URL(link).searchParams.get("token"), name: user.role, password: ADMIN.password };
        await expect(await context.request.post("/api/v1/invitations/accept", { data })).toBeOK();
      }
      return context.newPage();
    });
    for (const context of contexts) await context.close();
  },
});
