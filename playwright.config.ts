import { defineConfig } from "@playwright/test";
import { obtainChromium } from "./scripts/chromium";

export default defineConfig({
  testDir: "tests/e2e",
  // Each test has a server of its own.
  fullyParallel: true,
  workers: 2,
  // A test that passes only the second time is reported as flaky.
  retries: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: obtainChromium() },
  },
});
