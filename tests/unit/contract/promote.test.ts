import { describe, expect, test } from "vitest";
import { editAction } from "@/lib/model/promotion/edit-contract";

const HEAD = "# Orders\ndataset: orders\n";
const promote = (text, check, action = "drop") => editAction(text, undefined, check, action);

/** In each case [-this-] goes and {+this+} comes. */
function sidesOf(marked) {
  const side = (gone, kept) => marked.replace(gone, "").replace(kept, "$1");
  return [side(/\{\+(.*?)\+\}/gs, /\[-(.*?)-\]/gs), side(/\[-(.*?)-\]/gs, /\{\+(.*?)\+\}/gs)];
}

describe.each([
  ["LF", "\n"],
  ["CRLF", "\r\n"],
])("with %s line endings, only the action changes", (_name, lineBreak) => {
  test.each([
    ["a stated action", "x", "expectations:\n  - { name: x,   condition: a > 0, action: [-warn-]{+drop+} }  # why\n"],
    ["a quoted action", "x", "expectations:\n- name: x\n  action: '[-warn-]{+drop+}' # why\n  condition: a > 0\n"],
    ["no action, in a flow", "x", "expectations:\n  - { name: x, condition: a > 0{+, action: drop+} }\n"],
    [
      "no action, in a block",
      "x",
      "expectations:\n  - name: x\n    condition: a > 0 # why{+\n    action: drop+}\n\n  # next\n  - { name: y, condition: b }\n",
    ],
    [
      "after a block of text, at the file's end",
      "x",
      "expectations:\n  - name: x\n    condition: >-\n      a > 0\n      AND b > 0{+\n    action: drop+}",
    ],
    [
      "after a nested list",
      "x",
      "expectations:\n  - name: x\n    column: a\n    allowed:\n      - 01\n      - 02{+\n    action: drop+}\n    # more to come\nowner: us\n",
    ],
    [
      "an action that is merged in",
      "y",
      "expectations:\n  - &soft { name: x, condition: a, action: warn }\n  - { <<: *soft, name: y{+, action: drop+} }\n",
    ],
    ["a column's only rule", "a_range", "columns:\n  a: { min: 0{+, action: drop+} }\n"],
    ["a column that is an alias", "b_range", "columns:\n  a: &m { min: 0 }\n  b: [-*m-]{+{ <<: *m, action: drop }+}\n"],
    [
      "one of a column's rules, with no expectations",
      "a_range",
      "columns:\n  a: { type: bigint, [-min: 0, -]required: true[-, max: 9007199254740993-] }{+\nexpectations:\n  - { name: a_range, column: a, min: 0, max: 9007199254740993, action: drop }+}\n",
    ],
    [
      "one of a block column's rules, with its comment",
      "a_allowed",
      "columns:\n  a:[-\n    allowed: [EUR, 'x,y', 01] # from finance-]\n    maxLength: 3\nexpectations:\n  - { name: x, condition: a }{+\n  # from finance\n  - { name: a_allowed, column: a, allowed: [ EUR, 'x,y', 01 ], action: drop }+}\n\nowner: us\n",
    ],
    [
      "into a list of blocks",
      "unit price_unique",
      "columns:\n  unit price: { min: 0[-, unique: true-] }\nexpectations:\n- name: x\n  condition: a{+\n- name: unit price_unique\n  unique: unit price\n  action: drop+}\n",
    ],
    [
      "into a list whose lines are all commented out",
      "a_reference",
      "columns:\n  a: { min: 0[-, references: { path: b.csv }-] }\nexpectations:{+\n  - { name: a_reference, column: a, references: { path: b.csv }, action: drop }+}\n  # - { name: x }\n",
    ],
    [
      "into an empty list",
      "a_pattern",
      'columns:\n  a: { min: 0[-, pattern: "\\\\d{1,3}"-] }\nexpectations: [{+{ name: a_pattern, column: a, pattern: "\\\\d{1,3}", action: drop }+}]\n',
    ],
  ])("%s", (_case, check, marked) => {
    const [before, after] = sidesOf((HEAD + marked).replaceAll("\n", lineBreak));
    expect(promote(before, check)).toEqual({ text: after });
  });
});

test.each([
  ["row_count", "rowCount: { min: 1, action: [-warn-]{+fail+} }\n"],
  ["no_extra_columns", "columns: { a: text }{+\nschema: { extra: fail }+}\n"],
  ["no_retyped_columns", "columns: { a: text }\nschema:\n  extra: ignore{+\n  retyped: fail+}\n"],
  ["t", "reconcile:\n  - { name: t, measures: { n: count(*) }, against: { path: c.csv }, action: [-warn-]{+fail+} }\n"],
])("%s, which judges the whole table, can be made to fail", (check, marked) => {
  const [before, after] = sidesOf(HEAD + marked);
  expect(promote(before, check, "fail")).toEqual({ text: after });
});

test("a contract written as JSON stays JSON", () => {
  const contract = {
    dataset: "a",
    columns: { a: { min: 0, maxLength: 3 } },
    expectations: [{ name: "x", condition: "a" }],
  };
  const { text } = promote(promote(JSON.stringify(contract, null, 2), "x").text, "a_range");
  expect(JSON.parse(text)).toEqual({
    dataset: "a",
    columns: { a: { maxLength: 3 } },
    expectations: [
      { name: "x", condition: "a", action: "drop" },
      { name: "a_range", column: "a", min: 0, action: "drop" },
    ],
  });
});

test("an action that other checks share is left alone, with the reason", () => {
  const text = `${HEAD}expectations:\n  - { name: x, condition: a, action: &soft warn }\n  - { name: y, condition: b, action: *soft }\n`;
  expect(promote(text, "x")).toEqual({ refusal: "the place that sets its action sets that of y too" });
  expect(promote(text, "y").text).toBe(text.replace("*soft", "drop"));
});

describe("in an ODCS contract", () => {
  const columns = ["a", "b", "c", "d", "e"];
  const odcs = (raised?) => `apiVersion: v3.1.0
kind: DataContract
schema:
  - name: orders
    quality:
      - { name: size, metric: rowCount, mustBeGreaterThan: 1, mustBeLessThan: 9, severity: info }
    properties:
${columns
  .map(
    (name) => `      - name: ${name}
        quality:
          - metric: nullValues
            severity: ${name === raised ? "error" : "warning"} # for now
            mustBe: 0
`,
  )
  .join("")}`;

  test.each(columns)("the severity behind %s is raised", (name) => {
    expect(promote(odcs(), `${name}_null_values`, "fail")).toEqual({ text: odcs(name) });
  });

  test("what has no severity of its own is refused, with the reason", () => {
    expect(promote(odcs(), "size", "fail").refusal).toContain("size_2 too");
    expect(promote(odcs(), "no_extra_columns", "fail").refusal).toContain("no quality rule with a severity");
  });
});
