import { expect, test } from "vitest";
import { parse } from "yaml";
import { findFiles } from "@/lib/engine/files/find";
import { profileFiles } from "@/lib/engine/profile/alone";
import { suggestRules } from "@/lib/engine/profile/suggest";
import { quoteText } from "@/lib/engine/sql";
import { validateContract } from "@/lib/model/contract/parse";
import { SentProfile } from "@/lib/model/profile/schema";
import { declaredTypes, MAIN_FORMATS, newSite, sql } from "../../support/engine";
import { times } from "../../support/profiles";

const byName = ({ columns }) => Object.fromEntries(columns.map((column) => [column.name, column]));

/** Whatever is made must be something that the server takes. */
function asSent(profile) {
  const sent = JSON.parse(JSON.stringify({ dataset: "d", id: "1", at: "2026-01-01T00:00:00Z", ...profile }));
  expect(SentProfile.safeParse(sent).error?.issues).toBeUndefined();
  return sent;
}

async function profileAlone(site, source, segment = undefined, memoryMib = 256) {
  const files = findFiles(source, site.folder);
  return asSent((await profileFiles({ source, files, limits: { seconds: 50, memoryMib } }, segment)).profile);
}

async function profileChecked(format, table, contract = {}) {
  const site = newSite();
  const source = await site.save(table, format);
  const result = await site.check({ source, columns: declaredTypes(table), profile: true, ...contract });
  expect(result.profileProblem).toBeUndefined();
  return byName(asSent(result.profile));
}

async function parquetOf(select) {
  const site = newSite();
  await sql(`COPY (${select}) TO ${quoteText(site.path("data.parquet"))}`);
  return [site, { path: "data.parquet" }];
}

test.each(MAIN_FORMATS)("non-finite numbers are counted apart, in %s", async (format) => {
  const rows = ["1", "3", "NaN", "Infinity", "-Infinity", null].map((value, row) => [row, value]);
  const { x } = await profileChecked(format, { types: { id: "integer", x: "double" }, rows });
  expect(x).toMatchObject({ nulls: 1, nonFinite: 3, distinct: 2, values: { mean: "2", min: "1.0", max: "3.0" } });
  expect(x.values.histogram.counts.reduce((sum, count) => sum + count)).toBe(2);
});

test.each(MAIN_FORMATS)("64-bit integers and decimals keep every digit, in %s", async (format) => {
  const rows = [
    ["9223372036854775807", "-12345678901234567890.12"],
    ["9223372036854775805", "-12345678901234567890.11"],
    ["9223372036854775806", "-0.01"],
  ];
  const { big, exact } = await profileChecked(format, { types: { big: "bigint", exact: "decimal(38,2)" }, rows });
  expect(big.distinct).toBe(3);
  expect(big.values).toMatchObject({ min: rows[1][0], max: rows[0][0], mean: rows[2][0] });
  expect(big.values.percentiles[50]).toBe(rows[2][0]);
  expect(exact.values).toMatchObject({ min: rows[0][1], max: "-0.01", mean: "-8230452600823045260.08" });
});

test("a file is read as a check reads it, with its types found and misfits counted", async () => {
  const rows = times(8, (row) => `${row + 1};${row === 7 ? "n/a" : `1.00${row},50`};${13 + row}.03.2026;0${row}100`);
  const site = newSite({ "d.csv": ["Export of March", "No;Amount;Day;Zip", ...rows, "too;few"].join("\r\n") });
  const profile = await profileAlone(site, { path: "d.csv" });
  expect(profile.rows).toBe(8);
  expect(byName(profile)).toMatchObject({
    Amount: { kind: "number", nulls: 0, misfits: 1, values: { min: "1000.50", max: "1006.50", mean: "1003.5" } },
    Day: { type: "date", values: { min: "2026-03-13", max: "2026-03-20" } },
    Zip: { kind: "text", values: { patterns: [{ value: "99999", count: 8 }], hasOnePattern: true } },
  });
});

test("times are in UTC, a listed column without a type is typed, and an empty input has no values", async () => {
  const table = {
    types: { at: "timestamp", n: "integer" },
    rows: [
      ["2026-06-01 09:00:00.25", 9],
      ["2026-06-01 10:00:00", 10],
    ],
  };
  const contract = { timezone: "Asia/Tokyo", columns: { at: "timestamp", n: null } };
  expect(await profileChecked("csv", table, contract)).toMatchObject({
    at: { values: { min: "2026-06-01T00:00:00.25Z", max: "2026-06-01T01:00:00Z" } },
    n: { kind: "number", values: { min: "9", max: "10" } },
  });
  const { n } = await profileChecked("csv", { ...table, rows: [] }, { profile: { segment: "at" } });
  expect([n.distinct, n.values]).toEqual([0, undefined]);
});

test("every stored type can be profiled, at its extremes", async () => {
  const [site, source] = await parquetOf(`SELECT * FROM (VALUES
    (1.7e308::DOUBLE, 18446744073709551615::UBIGINT, 'infinity'::DATE, [1], {a: 1}, true, '\\xFF'::BLOB, uuid(), TIME '10:00', repeat('é', 500) || 'a', chr(0), NULL::INT, 1e-320::DOUBLE, TIMESTAMP '9999-12-31'),
    (-1.7e308::DOUBLE, 0, DATE '0001-01-01', [], NULL, false, NULL, uuid(), NULL, repeat('é', 500) || 'b', '', NULL, -0.0::DOUBLE, TIMESTAMP '0044-03-15 (BC)')
  ) t(huge, unsigned, day, list, struct, flag, bytes, uuid, clock, long, "a ""b", nothing, tiny, moment)`);
  const columns = byName(await profileAlone(site, source, 'a "b'));
  expect(columns).toMatchObject({
    unsigned: { values: { mean: "9223372036854775807.5" } },
    day: { nonFinite: 1, distinct: 1 },
    list: { type: "list", distinct: 2 },
    uuid: { values: { patterns: [{ value: "UUID", count: 2 }] } },
    long: { distinct: 2, values: { maxLength: 501 } },
    nothing: { nulls: 2, distinct: 0 },
  });
});

test("a large table says what is estimated, and misses no rare value, repeat or extreme", async () => {
  const [site, source] = await parquetOf(`SELECT i AS id, if(i = 77, 78, i) AS order_id, if(i = 5, -1, i / 7) AS amount,
    if(i = 9, 'CHF', ['EUR', 'USD'][i % 2 + 1]) AS currency, if(i = 11, 'odd', 'AB-' || (100000 + i // 3)) AS item,
    if(i = 13, 'only', NULL) AS sparse FROM range(300000) t(i)`);
  const profile = await profileAlone(site, source, "currency");
  const { id, order_id, amount, currency, item, sparse } = byName(profile);
  expect([id, order_id].map(({ distinct, distinctIsEstimate }) => [distinct, distinctIsEstimate])).toEqual([
    [300_000, false],
    [299_999, false],
  ]);
  expect(amount).toMatchObject({ distinctIsEstimate: true, values: { sampled: true, min: "-1.0" } });
  expect(amount.distinct / 300_000).toBeCloseTo(1, 0.8);
  expect(amount.values.percentiles[25] / (300_000 / 7)).toBeCloseTo(0.25, 1.7);
  expect(currency.values).toMatchObject({
    sampled: false,
    top: [{ count: 150_000 }, { count: 149_999 }, { value: "CHF", count: 1 }],
  });
  expect(item.values.hasOnePattern).toBeUndefined();
  expect(sparse).toMatchObject({ nulls: 299_999, values: { top: [{ value: "only", count: 1 }] } });
  expect(profile.segments.items.map((each) => [each.name, each.rows, byName(each).id.values.min])).toEqual([
    ["EUR", 150_000, "0"],
    ["USD", 149_999, "1"],
    ["CHF", 1, "9"],
  ]);
  expect(await profileAlone(site, source, "currency")).toEqual(profile);
});

test("segments are bounded, and no value is a segment too", async () => {
  const [site, source] = await parquetOf("SELECT if(i < 50, NULL, i // 2) AS shop, i AS n FROM range(150) t(i)");
  const { segments } = await profileAlone(site, source, "SHOP");
  expect([segments.items.length, segments.more]).toEqual([20, 31]);
  expect(segments.items[0]).toMatchObject({ name: null, rows: 50, columns: [{ name: "n", values: { mean: "24.5" } }] });
  await expect(profileAlone(site, source, "shoe")).rejects.toThrow(
    'There is no column named "shoe". Did you mean "shop"?',
  );
});

test("a wide table is profiled in little memory, and one past the limit is refused", async () => {
  const wide = (columns, rows) =>
    parquetOf(`SELECT ${times(columns, (n) => `i + ${n} AS c${n}`)} FROM range(${rows}) t(i)`);
  const { columns } = await profileAlone(...(await wide(230, 500)), undefined, 64);
  expect(columns.map(({ values }) => values.min)).toEqual(times(230, String));
  await expect(profileAlone(...(await wide(2001, 1)))).rejects.toThrow(
    "It has 2,001 columns, and a profile can have up to 2,000.",
  );
});

test("a column that is personal, unlisted or not kept leaves as counts only, and is no segment", async () => {
  const site = newSite({ "d.csv": "shown,personal,unlisted,unkept\nopen,SECRET1,SECRET2,SECRET3\n" });
  const columns = { shown: "text", personal: { pii: true }, unkept: "text" };
  const contract = { source: { path: "d.csv" }, columns, quarantine: { keep: ["shown", "personal"] } };
  const { profile, profileProblem, outcome } = await site.check({ ...contract, profile: { segment: "personal" } });
  expect(JSON.stringify(profile)).not.toContain("SECRET");
  expect(profile.columns.map(({ distinct, values }) => [distinct, values?.top[0].value])).toEqual([
    [1, "open"],
    ...times(3, () => [1, undefined]),
  ]);
  expect([profileProblem, outcome]).toEqual([expect.stringContaining("personal, which is masked"), "ok"]);
});

test("a file without its header is not profiled, as its names are values", async () => {
  const site = newSite({ "d.csv": "SECRET,1\nother,2\n" });
  const result = await site.check({
    source: { path: "d.csv" },
    columns: { name: "text", n: "integer" },
    profile: true,
  });
  expect([result.profile, result.profileProblem]).toEqual([undefined, expect.stringContaining("may be a row of data")]);
});

const SUGGESTIBLE = {
  types: {
    order_id: "bigint",
    "unit: price": "decimal(8,2)",
    country: "text",
    sku: "text",
    note: "text",
    order: "double",
  },
  rows: times(60, (row) => [
    row,
    `${row % 17}.25`,
    ["NO", "01", "a, 'b'"][row % 3],
    `AB.${100 + (row % 40)}`,
    row === 3 ? null : `say ${"x".repeat(row)}`,
    row / 61,
  ]),
};

test.each(["csv", "parquet"])("suggested rules parse, pass on that %s, and are not suggested again", async (format) => {
  const site = newSite();
  const contract = {
    dataset: "d",
    source: await site.save(SUGGESTIBLE, format),
    columns: declaredTypes(SUGGESTIBLE),
    profile: true,
  };
  const { profile } = await site.check(contract);
  const [plain, strict] = [false, true].map((important) =>
    suggestRules(profile, validateContract(contract), important),
  );
  const names = ({ items }) => items.map(({ name }) => name).filter((name) => !name.endsWith("_required"));
  expect(names(plain)).toEqual([
    "order_id_unique",
    "unit: price_not_negative",
    "country_allowed",
    "sku_pattern",
    "order_not_negative",
  ]);
  expect(names(strict)).toEqual(
    expect.arrayContaining([
      ...names(plain),
      "note_mostly_filled",
      "note_length",
      "order_usual_mean",
      "unit: price_not_too_large",
    ]),
  );

  const extended = { ...contract, ...parse(strict.yaml) };
  const { broken, checks } = await site.check(extended);
  expect(broken).toEqual({ note_mostly_filled: "pass 1" });
  expect(strict.items.map(({ name }) => checks[name].action)).toEqual(strict.items.map(() => "warn"));
  expect(suggestRules(profile, validateContract(extended), true).items).toEqual([]);

  const own = { ...contract, key: "order_id", expectations: [{ name: "known", condition: "country <> 'XX'" }] };
  const left = suggestRules(profile, validateContract(own), false).items.map(({ column }) => column);
  expect([...new Set(left)]).toEqual(["unit: price", "sku", "order"]);
});
