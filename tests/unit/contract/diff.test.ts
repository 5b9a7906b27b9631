import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { diffContracts } from "@/lib/model/contract/diff";
import { parseContract } from "@/lib/model/contract/parse";
import { ORDERS } from "./example";

const diff = (old: string, next: string) =>
  diffContracts(parseContract(old, { name: "old" }).contract, parseContract(next, { name: "new" }).contract);
const column = (rules: string, rest = "") => `dataset: d\ncolumns:\n  a: { ${rules} }\n${rest}`;
const breaks = (old: string, next: string) => diff(old, next).some(({ breaking }) => breaking);

test.each([
  [
    "dataset: sales.silver.orders",
    "dataset: sales.orders",
    "The dataset changed from sales.silver.orders to sales.orders.",
  ],
  ["path: silver/orders", "path: gold/orders", "The target changed from silver/orders to gold/orders."],
  ["  currency: { type: text }\n", "", "Column currency was removed or renamed."],
  ["type: bigint", "type: integer", "The type of order_id changed from bigint to integer."],
  ["(12,2)", "(14,2)", "The type of amount changed from decimal(12,2) to decimal(14,2)."],
  ["timestamp, required: true", "timestamp", "Check order_ts_required was removed: order_ts is required."],
  ["key: [order_id]", "key: [order_id, order_ts]", "The key changed from [order_id] to [order_id, order_ts]."],
  ["action: quarantine", "action: warn", "The action of has_email changed from quarantine to warn."],
  ["amount >= 0", "amount >= -5", 'Check non_negative_amount changed from "amount >= 0" to "amount >= -5".'],
  ["26h", "3d", expect.stringContaining("Check freshness changed")],
  ["5%", "50%", expect.stringContaining("Check drop_rate changed")],
  ["rowCount: { min: 1 }\n", "", "Check row_count was removed: the row count is at least 1."],
  ["    measures:", "    tolerate: 1%\n    measures:", expect.stringContaining("tolerating 1")],
])("changing %j to %j can break a consumer", (from, to, text) => {
  expect(diff(ORDERS, ORDERS.replace(from, to))).toEqual([{ breaking: true, text }]);
});

test.each([
  ["owner: sales-data", "owner: finance", "The owner changed from sales-data to finance."],
  ["landing/", "inbox/", expect.stringContaining("The source's path changed")],
  ["  currency:", "  note: { type: date }\n  currency:", "Column note (date) was added."],
  ["text, pii: true", "text", "Column email is no longer marked as personal."],
  ["with tax", "with VAT", "The description of amount changed."],
  ["action: quarantine", "action: drop", "The action of has_email changed from quarantine to drop."],
  ["name: has_email", "name: email_present", "The name of a check changed from has_email to email_present."],
  [", 'GBP'", "", expect.stringContaining("Check known_currency changed")],
  ["26h", "2h", expect.stringContaining("Check freshness changed")],
  ["named day", "file", "The runbook for supplier_totals changed."],
])("changing %j to %j is listed as safe", (from, to, text) => {
  expect(diff(ORDERS, ORDERS.replace(from, to))).toEqual([{ breaking: false, text }]);
});

test.each([
  ["allowed: [a, b]", "allowed: [a]"],
  ["min: 0", "min: 0.5"],
  ["max: 9007199254740993", "max: 9007199254740992"],
  ["min: 2020-01-01", "min: 2021-01-01"],
  ["maxLength: 10", "maxLength: 9"],
  ["min: 0", "min: 0, max: 5"],
  ["", "unique: true"],
  ["", "pattern: x+"],
])("{ %s } may tighten to { %s }, and not loosen back", (loose, tight) => {
  expect(diff(column(loose), column(tight)).map(({ breaking }) => breaking)).toEqual([false]);
  expect(breaks(column(tight), column(loose))).toBe(true);
});

test("layout, comments, order and other spellings of the same thing are no change", () => {
  const relaid = stringify(parse(ORDERS), { sortMapEntries: true, lineWidth: 20 })
    .replace("26h", "1560m")
    .replace("bigint", "LONG")
    .replace("amount >= 0", "AMOUNT>=0");
  expect(diff(ORDERS, `# Orders\n${relaid}`)).toEqual([]);
  expect(diff(column("allowed: [a, b], min: 1"), column("allowed: [b, a], min: 1.0"))).toEqual([]);
});

test("the case of a quoted value in SQL is meaning, not layout", () => {
  expect(diff(ORDERS, ORDERS.replace("'EUR'", "'eur'"))).toHaveLength(1);
});

test("a guarantee that moves into an expectation is kept, unless it narrows to some rows or tolerates some", () => {
  const moved = (extra: string) =>
    column("", `expectations: [{ name: x, column: a, required: true, action: fail${extra} }]`);
  expect(breaks(column("required: true"), moved(""))).toBe(false);
  expect(breaks(column("required: true"), moved(", where: b > 0"))).toBe(true);
  expect(breaks(column("required: true"), moved(", tolerate: 1"))).toBe(true);
});

test("moving an audited table breaks its readers", () => {
  const audit = (table: string) => `dataset: d\nsource: { path: shop.duckdb, table: ${table} }`;
  expect(breaks(audit("orders"), audit("orders_v2"))).toBe(true);
});
