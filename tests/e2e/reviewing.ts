// What a steward does with a queue.
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { card, press } from "./browsing";
import { expect, hoursAgo } from "./fixtures";

export const dialog = (page, name?) => page.getByRole("dialog", { name });
export const outcome = (page) => page.getByRole("status", { name: "Latest action" });
export const group = (page, text) => card(page, "What is wrong").getByRole("listitem").filter({ hasText: text });
export const gridCells = (page, rowName) =>
  page.getByRole("grid").getByRole("row", { name: rowName }).getByRole("gridcell");

export async function gridCell(page, rowName, column) {
  const heading = page.getByRole("columnheader").filter({ has: page.getByText(column, { exact: true }) });
  const index = await heading.getAttribute("aria-colindex");
  return gridCells(page, rowName).and(page.locator(`[aria-colindex="${index}"]`));
}

/** Opens a cell's editor and types over what it holds, without saving. */
export async function typeInCell(page, rowName, column, text) {
  await (await gridCell(page, rowName, column)).dblclick();
  await expect(dialog(page).getByRole("textbox")).toBeFocused();
  await page.keyboard.type(text);
}

export async function giveReason(scope, reason, button) {
  await scope.getByLabel("Reason").fill(reason);
  await press(scope, button);
}

/** Opens a queue, and waits until its scripts take keys. */
export async function openQueue(page, dataset, query = "") {
  await page.goto(`/quarantine?dataset=${dataset}${query}`, { waitUntil: "networkidle" });
}

/** Runs a query in which `target` is a folder's Parquet files. */
export async function queryTarget(folder, query) {
  const database = await DuckDBInstance.create();
  const connection = await database.connect();
  const reader = await connection.runAndReadAll(`WITH target AS (FROM read_parquet($files)) ${query}`, {
    files: join(folder, "*.parquet"),
  });
  database.closeSync();
  return reader.getRowsJson();
}

const CONTRACT = `
dataset: shop.orders
owner: shop
key: [id]
columns: { id: { type: bigint }, currency: { type: text }, email: { type: text, pii: true } }
expectations:
  - { name: known_currency, column: currency, allowed: [EUR, USD], action: quarantine }
  - { name: has_email, column: email, pattern: ".+@.+", action: quarantine }
`;

/** Makes the queue `shop.orders`, owned by the team `shop`. Row n has the origin `orders.csv:n`. */
export async function sendQueue(api, rows) {
  await api.ok("POST", "contracts", { text: CONTRACT });
  await api.sendRuns({
    ...{ dataset: "shop.orders", id: "load-1", at: hoursAgo(1), owner: "shop", contract: "v1" },
    rows: { received: 1000, quarantined: rows.length },
    checks: [{ name: "known_currency", column: "currency", action: "quarantine", status: "warn" }],
    quarantine: rows.map(({ reason = "known_currency", ...values }, index) => ({
      reasons: [reason],
      origin: `orders.csv:${index + 1}`,
      values: { id: String(index + 1), currency: "eur", email: "someone@example.com", ...values },
    })),
  });
}
