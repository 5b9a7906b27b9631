import { expect, test } from "vitest";
import { readReasons } from "@/lib/importers/tables/reasons";
import { importWith } from "./harness";

const HINTS = { dataset: "shop.orders", at: "2026-12-02T02:00:00Z" };

async function read(file, hints = {}) {
  const { last } = await importWith({ ...HINTS, ...hints }, file);
  return { ...last, rows: last.batches.flatMap(({ tables }) => tables.flatMap(({ rows }) => rows)) };
}

test.each([
  [["has id", null, "b", "b"]],
  ['["has id", "b"]'],
  ["[has id, null, b]"],
  ["['has id', 'b']"],
  ["['has id' 'b']"],
  ['{"has id",b}'],
  ["WrappedArray(has id, b)"],
  ["has id, b"],
  [" has id;b; "],
  ["has id | b"],
  [[{ name: "has id", message: "x" }, { rule: "b" }]],
  [{ "has id": "a message", b: true, passed: false, other: null }],
])("%j is two reasons", (cell) => {
  expect(readReasons(cell).names).toEqual(["has id", "b"]);
});

test("cells stay as they were written, and a row with no reason is accounted for", async () => {
  const { rows, skipped } = await read('Export\n\nOrder ID;note;Why\n007;" null ";a\n8;;[]\n9;null;b\n', {
    reasons: "why",
  });
  expect(rows.map(({ values }) => values)).toEqual([
    { "Order ID": "007", note: " null " },
    { "Order ID": "9", note: "null" },
  ]);
  expect(skipped).toEqual([{ count: 1, reason: "nothing in Why, so the row was not quarantined" }]);
});

test("a notebook's null is no value, and Spark's escaped quotes are read", async () => {
  const { rows } = await read('id,note,failure_reasons\n1,null,"[\\"a\\",\\"b\\"]"\n');
  expect(rows).toMatchObject([{ reasons: ["a", "b"], values: { note: null } }]);
});

test("two stray quotes do not make one row of three", async () => {
  await expect(read('id,note,failure_reasons\n1,"x,a\n2,y,a\n3,z",a\n')).rejects.toThrow(/^row 1: .* look like rows/);
  expect((await read('id,note,failure_reasons\n1,"x, y\nz, w",a\n')).rows).toHaveLength(1);
});

test("a space after every delimiter is no part of a value", async () => {
  const { rows } = await read('id, note, failure_reasons\n1, x, "a, b"\n');
  expect(rows).toMatchObject([{ reasons: ["a", "b"], values: { note: "x" } }]);
});

test("numbers in JSON keep their spelling", async () => {
  const numbers = ["9007199254740993", "1.50", "1e3", "-0", "0.0000001", "0.1234567890123456789", "12", "[1.0]"];
  const text = numbers.map((number) => `{"n": ${number}, "failure_reasons": "a"}`);
  for (const file of [text.join("\n"), `[${text.join()}]`])
    expect((await read(file)).rows.map(({ values }) => values.n)).toEqual(numbers);
});

test("a reason loses what it quotes of its row, which stays among the values", async () => {
  const { rows } = await read([{ email: "ann@x", kind: "mail", failure_reasons: ["bad email: ann@x", "has_mail"] }]);
  expect(rows).toMatchObject([
    { reasons: ["bad email: …", "has_mail"], values: { failure_reasons: "bad email: ann@x; has_mail" } },
  ]);
});

test.each([
  [{ salary: "81234.5" }, "salary $81,234.50 is over the limit", "salary … is over the limit"],
  [{ salary: "81234.5" }, "salary 81.2k > 0", "salary … > 0"],
  [{ born: "1984-03-07" }, "born 7 March 1984 is too early; born 07/03/84", "born 7 … is too early|born …"],
  [{ phone: "+4917012345678" }, "bad phone (0170) 123 456-78", "bad phone (…) …"],
  [{ name: "José Müller-Lüdenscheid" }, "unknown customer MULLER Jose", "unknown customer …"],
  [{ name: "Wolfeschlegelstein" }, "name Wolfesch... is too long", "name …... is too long"],
  [{ name: "Ann Lee" }, "no account ann_lee or AnnLee", "no account … or …"],
  [{ email: "ann@example.com" }, "bounced a***@example.com", "bounced …"],
  [{ iban: "DE89 3704 0044 0532" }, "DQ-017: bad IBAN DE89370400440532", "DQ-017: bad IBAN …"],
  [{ id: "48213", currency: "xyz" }, "unknown_id_48213, bad_currency_XYZ", "unknown_id_…|bad_currency_…"],
  [
    { note: "the email was missing", kind: "refund" },
    "email is missing; valid_refund",
    "email is missing|valid_refund",
  ],
  [{ id: "7" }, "1001, 1002", "1001|1002"],
])("a reason loses a value that was reformatted, and keeps its rule: %j", async (values, failure_reasons, shown) => {
  const { rows } = await read([{ email: null, ...values, failure_reasons }]);
  expect(rows[0].reasons.join("|")).toBe(shown);
});

test.each(["2026-12-01 10:00:00", "2026-12-01T11:00:00.000+01:00", "1796119200", "1796119200000", "1796119200000000"])(
  "%s is a row's time",
  async (seen) => {
    const { rows } = await read([{ seen, failure_reasons: "a" }], { time: "seen" });
    expect(rows[0].at).toBe(Date.parse("2026-12-01T10:00:00Z"));
  },
);

test.each([
  ["id,why\n1,a", { reasons: "wy" }, 'no such column. Did you mean "why"?'],
  ["id,failure_reasons\n1,a", { at: undefined }, "Give --at."],
  ["id,failure_reasons\n1,a", { dataset: undefined }, "Give --dataset."],
  ["id,failure_reasons\n1,[a, secret]", {}, "row 1: the row has more cells"],
  ["id,failure_reasons,note\n1,a,b\nsecret,a", {}, "row 2: the row has fewer cells"],
  ["id,id,failure_reasons\n1,2,a", {}, 'two columns are named "id"'],
  ["seen,failure_reasons\n02/12/26 secret,a", { time: "seen" }, "row 1: seen is not a time"],
  ["seen,failure_reasons\n2999-01-01,a", { time: "seen" }, "over an hour ahead"],
  ['id,_errors\n1,"[{a, secret is bad, [id]}]"', {}, "row 1: _errors holds structs that were printed as text"],
  [
    `id,email\n${Array.from({ length: 1001 }, (_, id) => `${id},secret${id}`).join("\n")}`,
    { reasons: "email" },
    "may hold values",
  ],
])("a bad export is refused with its cause, and no value (%#)", async (file, hints, cause) => {
  const { message } = await read(file, hints).catch((error) => error);
  expect(message).toContain(cause);
  expect(message).not.toContain("secret");
});
