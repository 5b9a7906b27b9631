// What a person does with the pages, and reads from them.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import axe from "axe-core";
import { readRecentFixture } from "../support/samples";
import { expect, test } from "./fixtures";

export const card = (page, name) => page.getByRole("region", { name, exact: true });
export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
export const follow = (scope, name) => scope.getByRole("link", { name, exact: true }).click();

/** A headline number, and the line under it. */
export const stat = (scope, label) => scope.locator(`dt:text-is("${label}") ~ dd`);

export const cellsOf = (scope, rowName) => scope.getByRole("row", { name: rowName }).getByRole("cell");

export async function openFromSidebar(page, name) {
  await follow(page.getByRole("navigation", { name: "Pages" }), name);
  await expect(page.getByRole("heading", { level: 1, name })).toBeVisible();
}

/** Writes a file for this test alone, and gives its path. */
export function saveFile(name, text = readRecentFixture(name)) {
  const path = test.info().outputPath(name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

export async function pickFiles(page, button, paths) {
  const chooser = page.waitForEvent("filechooser");
  await press(page, button);
  await (await chooser).setFiles(paths);
}

/** The browser's own drag from the desktop. A scripted event could not carry a folder. */
export async function dropFiles(page, files) {
  const { x, y } = await card(page, "Drop files here").boundingBox();
  const browser = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    const data = { items: [], files, dragOperationsMask: 1 };
    await browser.send("Input.dispatchDragEvent", { type, x: x + 20, y: y + 20, data });
  }
}

export async function expectNoSidewaysScroll(page) {
  const excess = await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
  expect.soft(excess, `pixels that ${page.url()} is too wide by`).toBe(0);
}

/** No finding of axe, however slight. `options` are those of `axe.run`. */
export async function expectAccessible(page, options = {}) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const findings = await page.evaluate(async (options) => {
    // Colours fade, and contrast is wrong halfway.
    for (const each of document.getAnimations()) if (each instanceof CSSTransition) each.finish();
    const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false, ...options });
    return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  }, options);
  expect.soft(findings, page.url()).toEqual([]);
}
