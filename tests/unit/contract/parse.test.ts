import { expect, test } from "vitest";
import { parseContract } from "@/lib/model/contract/parse";
import { ORDERS } from "./example";

const read = (text: string) => parseContract(text, { name: "orders.yml" }).contract;
const COMMA = "a value inside { } holds a comma. Put that value in double quotes.";

test.each([
  ["owner:", "ownr:", '2: unknown key "ownr". Did you mean "owner"?'],
  ["dataset:", "datset:", '1: unknown key "datset". Did you mean "dataset"?'],
  ["timestamp, required", "timestamp, requird", '8: unknown key "requird". Did you mean "required"?'],
  ["type: bigint", "type: bigitn", '7: unknown type "bigitn". Did you mean "bigint"?'],
  ["{ type: bigint }", "bigitn", '7: unknown type "bigitn". Did you mean "bigint"?'],
  ["action: quarantine", "action: quarentine", '14: unknown action "quarentine". Did you mean "quarantine"?'],
  ["delivery: delivery_date", "delivry: delivery_date", '23: unknown key "delivry". Did you mean "delivery"?'],
  [
    "  supplier_totals: Ask",
    "  suplier_totals: Ask",
    '25: no check is named "suplier_totals". Did you mean "supplier_totals"?',
  ],
  ["name: has_email", "name: known_currency", '14: two checks are named "known_currency". Rename this one.'],
  ["condition: amount >= 0, ", "", '15: "non_negative_amount" needs a condition'],
  ["condition: amount >= 0", "condition: amount >= 0, outside: true", '15: "non_negative_amount" has outside'],
  ["key: [order_id]", "key: [OrderID]", `5: the key's "OrderID" is spelt "order_id" under columns.`],
  ["5%", "0.05", "17: maxDropRate: must be a percentage, like 5%."],
  ["26h", "26", "19: within: must be a length of time, like 90m, 26h or 7d."],
  ["dataset: sales.silver.orders\n", "", '1: "dataset" is required.'],
  ["{ path: silver/orders }", "silver/orders", "4: target must be a map of keys."],
  ['"decimal(12,2)"', "decimal(12,2)", `9: ${COMMA}`],
  ["Gross amount with tax", "Gross amount, with tax", `9: ${COMMA}`],
  [
    `"currency IN ('EUR', 'USD', 'GBP')"`,
    "currency IN ('EUR', 'USD', 'GBP')",
    /^orders.yml:13: .*put all of it in quotes/,
  ],
  [
    '"landing/orders-{delivery}.csv"',
    "landing/orders-{delivery}.csv",
    /^orders.yml:3: not valid YAML.*put all of it in quotes/,
  ],
  ["  currency:", "\tcurrency:", "10: this line is indented with a tab, which YAML forbids. Use spaces."],
  ["  currency:", "  amount:", '10: "amount" is given twice.'],
  ["maxDropRate: 5%", "maxDropRate:", '17: "maxDropRate" has no value. Give it one, or remove it.'],
  ["action: fail", "action: ", '15: "action" has no value. Give it one, or remove it.'],
  ["runbook:", "---\nrunbook:", "24: a second document starts here. Keep one contract in each file."],
])("%j typed as %j is refused with its line", (right, wrong, message) => {
  const expected = typeof message === "string" ? `orders.yml:${message}` : message;
  expect(() => read(ORDERS.replace(right, wrong))).toThrow(expected);
  expect(() => read(`\ufeff${ORDERS.replace(right, wrong).replaceAll("\n", "\r\n")}`)).toThrow(expected);
});

test.each([
  ["CRLF", ORDERS.replaceAll("\n", "\r\n")],
  ["CR", ORDERS.replaceAll("\n", "\r")],
  ["a byte-order mark", `\ufeff${ORDERS}`],
  ["document markers", `---\n${ORDERS}---\n# the end\n`],
  ["tabs after colons", ORDERS.replace("owner: ", "owner:\t")],
  ["a bare type", ORDERS.replace("{ type: bigint }", "bigint")],
  ["yes for true", ORDERS.replaceAll("true", "yes")],
  ["anchors", ORDERS.replace("currency: {", "currency: &text {").replace("type: text, pii", "<<: *text, pii")],
])("a contract with %s means the same", (_, text) => {
  expect(read(text)).toEqual(read(ORDERS));
});

test("columns may be only names or types, and sections may be empty", () => {
  const { columns, expectations } = read(
    "dataset: d\nowner:\ncolumns: { id: bigint, note, 01: text }\nexpectations:\n# - name: x\n",
  );
  expect({ columns, expectations }).toEqual({
    columns: { id: { type: "bigint" }, note: {}, "01": { type: "text" } },
    expectations: [],
  });
});

test("values keep their spelling and every digit", () => {
  const { columns } = read("dataset: 2026\ncolumns:\n  a: { allowed: [01, 1.50, NO, TRUE], max: 9007199254740993 }");
  expect(columns.a).toEqual({ allowed: ["01", "1.50", "NO", "TRUE"], max: "9007199254740993" });
});

test.each([
  ["", 'orders.yml:1: "dataset" is required.'],
  ["# nothing yet\n", 'orders.yml:1: "dataset" is required.'],
  ["id,amount\n1,2\n", "orders.yml:1: the contract must be a map of keys."],
  ["kind: DataContract\nschema: &a [{ name: t, properties: *a }]", "orders.yml:2: this alias is inside"],
  [ORDERS.replace("dataset: ", "dataset:\u00a0"), "no-break spaces"],
  [`\`\`\`yaml\n${ORDERS}\`\`\`\n`, "Remove the ``` lines"],
  ["dataset: *nowhere", 'no anchor is named "nowhere"'],
  ["#".repeat(2 ** 20 + 1), "a contract can be up to 1 MiB"],
  [`dataset: ${"[".repeat(20_000)}`, "nested more than 64 levels deep"],
])("what is no contract is refused with the cause (%#)", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("aliases that multiply into billions are refused", () => {
  const levels = Array.from(
    { length: 9 },
    (_, level) => `a${level + 1}: &a${level + 1} [${Array(10).fill(`*a${level}`)}]`,
  );
  expect(() => read(`a0: &a0 [ha]\n${levels.join("\n")}`)).toThrow(/alias/i);
});

test("one anchor may serve every column of a wide table", () => {
  const columns = Array.from({ length: 300 }, (_, index) => `  c${index}: *amount\n`).join("");
  expect(read(`dataset: d\ncolumns:\n  first: &amount { type: double, min: 0 }\n${columns}`).columns.c299).toEqual({
    type: "double",
    min: "0",
  });
});

test("a map in place of a word is told the words that there are", () => {
  const text = "dataset: a\nmode: { toString: 1 }\n";
  expect(() => parseContract(text, { name: "c.yml" })).toThrow("c.yml:2: mode must be one of: load, audit.");
});
