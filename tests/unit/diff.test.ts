import { describe, expect, test } from "vitest";
import { diffToMarkdown } from "@/lib/model/diff/markdown";
import { clearedAmong, maskDiff } from "@/lib/model/diff/mask";
import { parseTolerances } from "@/lib/model/diff/tolerance";
import { spellValue } from "@/lib/model/diff/words";
import { sampleDiffs } from "@/lib/sample/diffs";

const [, DIFF] = sampleDiffs(Date.now());

describe("masks", () => {
  test("a mask outweighs a clearance in any spelling, and a clearance names one column", () => {
    const names = ["Order ID", "E-Mail", "note", "no_te"];
    expect(clearedAmong(names, { cleared: ["order_id", "E-Mail", "note"], masked: ["email"] })).toEqual([
      "Order ID",
      "note",
    ]);
  });

  test("a masked key is masked in every example, and leaves no example of its own", () => {
    const masked = maskDiff(DIFF, ["amount"]);
    expect(JSON.stringify(masked)).not.toMatch(/100031|100482|640112|GBP/);
    expect(masked.columns[2].examples[0]).toEqual({ key: ["••••••"], a: "59.99", b: "60.0000" });
  });

  test.each([
    ["amount > 5 AND currency IN ('EUR')", "amount > 5 AND currency IN ('EUR')"],
    ["lower(email) = 'o''neil@example.com' OR amount > 5", "lower(email) = •••••• OR amount > ••••••"],
    ['"email" = "ann"', '"email" = ••••••'],
    ["loaded_at = 4711", "loaded_at = ••••••"],
    ["amount > 5 -- ann", "amount > •••••• ••••••"],
    ["email = $$ann()$$", "email = ••••••"],
    [String.raw`email = 'a\'nn(' OR true`, "email = ••••••"],
  ])("the condition %s is told as %s", (where, told) => {
    expect(maskDiff({ ...DIFF, a: { ...DIFF.a, where } }, DIFF.cleared).a.where).toBe(told);
  });
});

test("tolerances add up, for all columns and for one", () => {
  expect(parseTolerances(["1e-9", "0.5 %", "a=b=.01", "at=90m"])).toEqual({
    all: { absolute: "0.000000001", percent: "0.5" },
    columns: new Map([
      ["a=b", { absolute: "0.01" }],
      ["at", { seconds: "5400" }],
    ]),
  });
  for (const text of ["-1", "0,01", "amount", "100%", "1e99", "0.5ms", "1; DROP"])
    expect(() => parseTolerances([text])).toThrow(`--tolerance ${text}: `);
});

test("a value shows what would be invisible or mistaken", () => {
  const values = [null, "NULL", "", "a ", "a\u00a0b", "\x1b[2J", "\u202eabc", "a b"];
  expect(values.map(spellValue)).toEqual([
    "NULL",
    '"NULL"',
    '""',
    '"a "',
    '"a\\u{a0}b"',
    '"\\u001b[2J"',
    '"\\u{202e}abc"',
    "a b",
  ]);
});

test("users' text in the report stays within one code span and one cell", () => {
  const text = "``<img src=x> | \\| @all\n# [a](b)";
  const amount = {
    ...DIFF.columns[2],
    name: text,
    typeB: text,
    tolerance: text,
    examples: [{ key: [text], a: text, b: text }],
  };
  const report = diffToMarkdown({
    ...DIFF,
    key: [`${text}!`],
    leftOut: [text],
    notes: [text],
    a: { ...DIFF.a, label: text, where: text },
    columns: [amount],
  });
  for (const line of report.split("\n")) expect(line.replace(/``` .*? ```/g, "")).not.toMatch(/img|@all|\[a\]/);
  const example = report.split("\n").find((line) => line.match(/img/g)?.length === 3);
  expect(example.split(/(?<!\\)\|/)).toHaveLength(5);
  expect(example).not.toContain("\\\\|");
});
