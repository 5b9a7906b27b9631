import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import { canInstallPackages, findProgram, IS_ROOT, installPackage } from "./programs";
import { run } from "./run";

function findChromium(): string | undefined {
  return (
    process.env.SLUICE_TEST_CHROMIUM ||
    // The shell draws no browser window, which saves a third of a test's work.
    findProgram(["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]) ||
    [chromium.executablePath()].find(existsSync)
  );
}

/** Gives the browser's path, installing one first if there is none. */
export function obtainChromium(): string | undefined {
  if (findChromium()) return findChromium();
  // Playwright's own download needs no rights, but leaves out the system libraries that a bare CI machine lacks.
  if (IS_ROOT && canInstallPackages()) installPackage("chromium-headless-shell");
  else run(process.execPath, ["node_modules/@playwright/test/cli.js", "install", "--no-shell", "chromium"]);
  return findChromium();
}
