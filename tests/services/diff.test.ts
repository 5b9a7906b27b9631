// @module-tag long
import { beforeAll, describe, expect, test } from "vitest";
import { summarise } from "@/lib/model/diff/words";
import { columnOf, KEY_TABLES, mismatchesOf, runDiff, VALUE_TOLERANCES, valueTables } from "../support/diffs";
import { newSite } from "../support/engine";
import { ENGINES, withScratchSchema } from "../support/warehouses";

const scratches = Object.fromEntries(ENGINES.map((engine) => [engine, withScratchSchema(engine)]));
const { postgresql, trino } = scratches;
const at = ({ connection, schema }, name, where?) => ({ connection, table: `${schema}.${name}`, where });

/** Tables of the types that each engine has its own way. In every column, row 1 is the same and row 2 differs. */
const OWN_TYPES = {
  postgresql: [
    `1, '{"x": 1.0, "y": [2]}'::json, ARRAY[1, 2], '\\x01'::bytea, 'ab'::char(4), '12:00:00.120'::time(3), '2026-01-01 00:00:00.123'::timestamp(3), 'NaN'::numeric, 'a' COLLATE "C", '<a/>'::xml`,
    `2, '{"x": 1}', ARRAY[1, 2], '\\x01', 'ab', '12:00:00.120', '2026-01-01 00:00:00.123', 1e-40, 'a', '<a/>'`,
    `1, '{"y":[2],"x":1}'::jsonb, ARRAY[1, 2]::bigint[], '\\x01'::bytea, 'ab'::text, '12:00:00.12'::time, '2026-01-01 00:00:00.123'::timestamp, 'NaN'::numeric, 'a' COLLATE "POSIX", '<a/>'::xml`,
    `2, '{"x": 2}', ARRAY[2, 1], '\\x02', 'abc', '12:00:00.12001', '2026-01-01 00:00:00.123001', 2e-40, 'A', '<b/>'`,
  ],
  trino: [
    `1, JSON '{"x": 1, "y": [2]}', ARRAY[1, 2], X'01', CAST('ab' AS char(4)), TIME '12:00:00.120', TIMESTAMP '2026-01-01 00:00:00.123', 1, MAP(ARRAY['a', 'b'], ARRAY[1, 2]), 'x'`,
    `2, JSON '{"x": 1}', ARRAY[1, 2], X'01', 'ab', TIME '12:00:00.120', TIMESTAMP '2026-01-01 00:00:00.123', 1, MAP(ARRAY['a'], ARRAY[1]), 'x'`,
    `1, JSON '{"y":[2],"x":1}', ARRAY[BIGINT '1', 2], X'01', 'ab', TIME '12:00:00.120000', TIMESTAMP '2026-01-01 00:00:00.123000000', 1, MAP(ARRAY['b', 'a'], ARRAY[2, 1]), 'x'`,
    `2, JSON '{"x": 2}', ARRAY[2, 1], X'02', 'abc', TIME '12:00:00.120010', TIMESTAMP '2026-01-01 00:00:00.123000001', 2, MAP(ARRAY['a'], ARRAY[2]), 'y'`,
  ],
  databricks: [
    `1, named_struct('x', 1), array(1, 2), X'01', 'ab', 1, 1, 1, map('a', 1, 'b', 2), 'a' COLLATE UTF8_LCASE`,
    `2, named_struct('x', 1), array(1, 2), X'01', 'ab', 1, 1, 1, map('a', 1), 'a' COLLATE UTF8_LCASE`,
    `1, named_struct('x', 1), array(1L, 2L), X'01', 'ab', 1, 1, 1, map('b', 2, 'a', 1), 'a' COLLATE UTF8_LCASE`,
    `2, named_struct('x', 2), array(2L, 1L), X'02', 'abc', 2, 2, 2, map('a', 2), 'A' COLLATE UTF8_LCASE`,
  ],
};
const OWN_COLUMNS = ["doc", "tags", "bytes", "padded", "clock", "moment", "amount", "tenth", "last"];
const ROW_2_DIFFERS = Object.fromEntries(OWN_COLUMNS.map((name) => [name, [2]]));

beforeAll(async () => {
  await Promise.all(
    Object.values(scratches).map(async ({ create, run, schema, engine }) => {
      for (const side of ["a", "b"]) {
        await create(`values_${side}`, ...valueTables()[side]);
        await create(`keys_${side}`, ...KEY_TABLES[side]);
        const [first, second] = OWN_TYPES[engine].slice(side === "a" ? 0 : 2);
        await run(
          `CREATE VIEW ${schema}.own_${side} AS SELECT * FROM (VALUES (${first}), (${second})) t (id, ${OWN_COLUMNS})`,
        );
      }
    }),
  );
}, 240_000);

/** Trino has every name in lower case. */
const lower = (found) => Object.fromEntries(Object.entries(found).map(([name, ids]) => [name.toLowerCase(), ids]));

describe.each(ENGINES)("pushed down to %s", (engine) => {
  const scratch = scratches[engine];

  test("only different values mismatch", async () => {
    const diff = await runDiff(at(scratch, "values_a"), at(scratch, "values_b"), { tolerances: VALUE_TOLERANCES });
    expect(diff.method).toBe("pushdown");
    expect(lower(mismatchesOf(diff))).toEqual(lower(valueTables().expected));
    expect(columnOf(diff, "near")).toMatchObject({ tolerated: 1, largestGap: "0.011" });
  });

  test("rows with a duplicate or NULL key are matched whole", async () => {
    expect(await runDiff(at(scratch, "keys_a"), at(scratch, "keys_b"), KEY_TABLES.options)).toMatchObject(
      KEY_TABLES.expected,
    );
  });

  test("its own types are compared by what they hold", async () => {
    expect(mismatchesOf(await runDiff(at(scratch, "own_a"), at(scratch, "own_b")))).toEqual(ROW_2_DIFFERS);
  });
});

describe("across engines", () => {
  test.each([
    ["postgresql", "trino"],
    ["trino", "databricks"],
    ["databricks", "postgresql"],
  ])("only different values mismatch, from %s to %s", async (a, b) => {
    const diff = await runDiff(at(scratches[a], "values_a"), at(scratches[b], "values_b"), {
      tolerances: VALUE_TOLERANCES,
    });
    expect(diff.method).toBe("streamed");
    expect(lower(mismatchesOf(diff))).toEqual(lower(valueTables().expected));
    expect(columnOf(diff, "nulls").change).toBeNull();
  });

  test.each(ENGINES)("the own types of %s lose nothing on the way", async (engine) => {
    const b = at(scratches[engine], "own_b");
    const elsewhere = { ...b, connection: { name: "other", url: `${b.connection.url}?sslmode=disable` } };
    const diff = await runDiff(at(scratches[engine], "own_a"), elsewhere);
    expect([diff.method, mismatchesOf(diff)]).toEqual(["streamed", ROW_2_DIFFERS]);
  });

  test("an empty table has no rates", async () => {
    const diff = await runDiff(at(postgresql, "values_a", "false"), at(trino, "values_a", "id < 2"));
    expect(summarise(diff)).toBe("2 rows only in B.");
  });
});

/** For each column, a value, the same in another spelling or type, and a different one. */
const NESTED = {
  trino: {
    whole: ["ARRAY[1e0]", "ARRAY[1]", "ARRAY[2]"],
    fine: ["ARRAY[0.1234567890123456789]", "ARRAY[0.12345678901234567890]", "ARRAY[0.12345678901234567880]"],
    times: ["12:00 UTC", "21:00 +09:00", "12:01 UTC"].map((time) => `ARRAY[TIMESTAMP '2026-01-01 ${time}']`),
    unnamed: ["ARRAY[ROW(1, 5)]", "ARRAY[ROW(BIGINT '1', 5)]", "ARRAY[ROW(2, 5)]"],
    deep: ["01", "01", "02"].map(
      (byte) => `CAST(ROW(MAP(ARRAY[DATE '2026-01-01'], ARRAY[ROW(X'${byte}', NULL)]), NULL, 1)
        AS ROW("a, b)" map(date, row(varbinary, uuid)), time row(at time), n int))`,
    ),
  },
  databricks: {
    scales: ["array(1.10)", "array(1.1)", "array(1.2)"],
    fields: ["named_struct('x', 1, 'y', 2)", "named_struct('y', 2, 'x', 1)", "named_struct('y', 1, 'x', 2)"],
    maps: ["'a', 1, 'b', 2", "'b', 2, 'a', 1", "'b', 1, 'a', 2"].map((entries) => `array(map(${entries}))`),
  },
};

test.each(Object.keys(NESTED))("nested values of %s get one answer, pushed down or streamed", async (engine) => {
  const scratch = scratches[engine];
  const names = Object.keys(NESTED[engine]);
  const row = (id, pick) => `SELECT ${id} AS id, ${names.map((name) => `${NESTED[engine][name][pick]} AS ${name}`)}`;
  await scratch.run(
    `CREATE VIEW ${scratch.schema}.nested_a AS ${row(1, 0)} UNION ALL ${row(2, 0)}`,
    `CREATE VIEW ${scratch.schema}.nested_b AS ${row(1, 1)} UNION ALL ${row(2, 2)}`,
  );
  const b = at(scratch, "nested_b");
  for (const connection of [b.connection, { name: "other", url: `${b.connection.url}?sslmode=disable` }])
    expect(mismatchesOf(await runDiff(at(scratch, "nested_a"), { ...b, connection }))).toEqual(
      Object.fromEntries(names.map((name) => [name, [2]])),
    );
});

const TWICE = ["2026-10-25 00:30:00+00:00", "2026-10-25 01:30:00+00:00"];
const EDGES = {
  repeated: [
    "timestamptz",
    "timestamp",
    ...TWICE.map((instant) => [instant, "2026-10-25 02:30:00", false]),
    ["2026-03-29 01:30:00+00:00", "2026-03-29 02:30:00", true],
  ],
  instants: ["timestamptz", "timestamptz", [...TWICE, true]],
  midnight: ["timestamptz", "date", ["2026-03-15 23:00:00+00:00", "2026-03-16", false]],
};
const CLOCKS = [
  ["12:00:00+02:00", "10:00:00+00:00", true],
  ["12:00:00.120+02:00", "12:00:00.12+02:00", false],
  ["12:00:00+05:30", "12:00:00+05:30", false],
];
const OWN_EDGES = {
  postgresql: {
    clock: ["timetz", "timetz", ...CLOCKS],
    doc: ["json", "jsonb", ['{"a":1,"a":2}', '{"a":2}', false], ['{"a":1,"a":2}', '{"a":1}', true]],
  },
  trino: {
    clock: ["time(3) with time zone", "time(3) with time zone", ...CLOCKS],
    finer: ["time(3) with time zone", "time(6) with time zone", ...CLOCKS],
  },
};

test.each(ENGINES)(
  "a repeated hour, a zoned clock and a repeated key get one answer on %s, pushed down or streamed",
  async (engine) => {
    const scratch = scratches[engine];
    const tables = valueTables({ ...EDGES, ...OWN_EDGES[engine] });
    for (const side of ["a", "b"]) await scratch.create(`edges_${side}`, ...tables[side]);
    const b = at(scratch, "edges_b");
    for (const connection of [b.connection, { name: "other", url: `${b.connection.url}?sslmode=disable` }]) {
      const diff = await runDiff(at(scratch, "edges_a"), { ...b, connection }, { timezone: "Europe/Paris" });
      expect(mismatchesOf(diff), diff.method).toEqual(tables.expected);
    }
  },
);

describe("PostgreSQL", () => {
  const { run, schema } = postgresql;

  test("an export's padding and infinite times are no difference", async () => {
    const rows = [1, 2, 3].map((id) => [id, "ab", "infinity", "-infinity"]);
    await postgresql.create("exported", { id: "int", code: "char(4)", until: "timestamp", since: "date" }, rows);
    const csv = "id,code,until,since\n1,ab  ,infinity,-infinity\n2,abc ,-infinity,never\n3,ab,infinity,-infinity\n";
    const diff = await runDiff(at(postgresql, "exported"), { path: newSite({ "a.csv": csv }).path("a.csv") });
    expect(mismatchesOf(diff)).toEqual({ code: [2], until: [2], since: [2] });
  });

  test.each([
    ["integers", "i::bigint"],
    ["texts", "md5(i::text) || chr(65 + i % 50)"],
  ])("a join cut into ranges of %s misses no row", async (name, key) => {
    const rows = `SELECT ${key} AS id, i AS n FROM generate_series(1, 110000) i`;
    await run(
      `CREATE TABLE ${schema}.${name}_a AS ${rows} WHERE i % 1000 <> 1`,
      `CREATE TABLE ${schema}.${name}_b AS SELECT id, n + (n % 10 = 0)::int AS n FROM (${rows} WHERE i % 2000 <> 2) t`,
      ...["a", "b"].flatMap((side) => [
        `ALTER TABLE ${schema}.${name}_${side} ADD PRIMARY KEY (id)`,
        `ANALYZE ${schema}.${name}_${side}`,
      ]),
    );
    const diff = await runDiff(at(postgresql, `${name}_a`), at(postgresql, `${name}_b`));
    expect(diff).toMatchObject({ changed: 11_000, same: 98_835, a: { only: 55 }, b: { only: 110 } });
  });

  test("a unique index proves nothing if it is partial or wider than the key, or ignores case", async () => {
    await run(
      `CREATE COLLATION ${schema}.any_case (provider = icu, locale = 'und-u-ks-level2', deterministic = false)`,
      `CREATE TABLE ${schema}.indexed (id text COLLATE ${schema}.any_case, n int, UNIQUE (id, n))`,
      `CREATE UNIQUE INDEX ON ${schema}.indexed (id) WHERE n > 5`,
      `INSERT INTO ${schema}.indexed VALUES ('a', 1), ('a', 2), ('A', 3)`,
    );
    const diff = await runDiff(at(postgresql, "indexed"), at(postgresql, "indexed"));
    expect(summarise(diff)).toBe("All 3 rows agree in the key and 1 column. 2 rows have a duplicate or NULL key.");
  });

  test("awkward texts and far dates reach DuckDB as they are", async () => {
    const texts = ["", "\\N", "a\tb\r\nc\\n\\\\t", '"\b\f\v', "\\.", "é😀".repeat(500_000), null];
    const dates = ["0044-03-15 BC", "infinity", "-infinity", "12345-01-01"];
    const rows = texts.map((text, id) => [id, text, dates[id] ?? null, dates[id] ?? null]);
    const types = { id: "int", note: "text", day: "date", at: "timestamptz" };
    await postgresql.create("awkward", types, rows);
    const site = newSite();
    const own = rows.map((row) => row.map((cell) => (cell === dates[0] ? "0044-03-15 (BC)" : cell)));
    const { path } = await site.save({ types, rows: own }, "parquet");
    const diff = await runDiff(at(postgresql, "awkward"), { path: site.path(path) });
    expect([diff.same, mismatchesOf(diff)]).toEqual([texts.length, {}]);
    const alone = await runDiff(
      at(postgresql, "awkward"),
      { path: site.path(path) },
      { key: ["note"], include: ["note"] },
    );
    expect(alone).toMatchObject({ same: texts.length - 1, a: { nullKeys: 1, unmatched: 0 } });
  });

  test("a side that fails while it is read ends the diff with its own error", async () => {
    const broken = at(postgresql, "keys_a", "1 / (line - 2) = 1");
    for (const [a, b] of [
      [broken, at(trino, "keys_a")],
      [at(trino, "keys_a"), broken],
    ])
      await expect(runDiff(a, b, KEY_TABLES.options)).rejects.toThrow(/division by zero/i);
  });

  test("two empty tables are equal", async () => {
    const empty = at(postgresql, "values_a", "false");
    expect(summarise(await runDiff(empty, empty))).toBe("Neither side has any rows.");
  });

  test("an error names its table or condition, and quotes no value", async () => {
    const keys = (where?) => at(postgresql, "keys_a", where);
    const { options } = KEY_TABLES;
    await expect(runDiff(keys(), at(postgresql, "missing"), options)).rejects.toThrow(/^new: .*missing/);
    await expect(runDiff(keys("nope = 1"), keys(), options)).rejects.toThrow(/^The condition on old: .*nope/);
    const failure = await runDiff(keys("(note || 'secret')::int = 1"), keys(), options).catch((error) => error);
    expect(failure.code).toBe("invalid");
    expect(failure.message).not.toContain("secret");
  });
});
