// What every engine's diff must get right, and ways to run one in process.
import { expect } from "vitest";
import { diffTables } from "@/lib/engine/diff/diff";
import { findFiles } from "@/lib/engine/files/find";
import { parseTolerances } from "@/lib/model/diff/tolerance";

/** A side is `{ connection, table }` or `{ path, table? }`, perhaps with a `where`. Every value is shown. */
export function runDiff(a, b, { key = ["id"], tolerances = [], ...options } = {}) {
  const placeOf = ({ where, ...side }, label) =>
    side.connection ? { ...side, label, where } : { source: side, files: findFiles(side, "."), label, where };
  return diffTables({
    a: placeOf(a, "old"),
    b: placeOf(b, "new"),
    key,
    tolerances: parseTolerances(tolerances),
    examples: 20,
    timezone: "UTC",
    limits: { seconds: 120, memoryMib: 512 },
    chooseShown: (names) => names,
    ...options,
  });
}

export const columnOf = (diff, name) => diff.columns.find((column) => column.name === name);

/** For each column that has mismatches, their keys. */
export function mismatchesOf({ columns }) {
  for (const { mismatches, examples } of columns) expect(examples).toHaveLength(mismatches);
  const found = columns.filter(({ mismatches }) => mismatches > 0);
  return Object.fromEntries(found.map(({ name, examples }) => [name, examples.map(({ key }) => Number(key[0]))]));
}

const [SAME, DIFFERS] = [false, true];

/** Each is a column: its type in A and in B, and then its value in A and in B for each row. */
const VALUE_CASES = {
  nulls: ["text", "text", [null, null, SAME], [null, null, SAME], [null, "x", DIFFERS], ["NULL", null, DIFFERS]],
  scales: [
    "decimal(12,2)",
    "decimal(14,3)",
    ["-0.19", "-0.190", SAME],
    ["0.10", "0.40", DIFFERS],
    ["0.19", "0.194", DIFFERS],
  ],
  "far scales": [
    "decimal(38,0)",
    "decimal(38,20)",
    ["1", "1", SAME],
    ["0", "0", SAME],
    ["1", "1.00000000000000000001", DIFFERS],
    ["1".repeat(38), "1", DIFFERS],
    ["-5", "5", DIFFERS],
  ],
  "64 bits": [
    "bigint",
    "bigint",
    ["9223372036854775807", "9223372036854775807", SAME],
    ["9223372036854775807", "9223372036854775806", DIFFERS],
    ["9007199254740993", "9007199254740992", DIFFERS],
  ],
  "lost digits": [
    "bigint",
    "double",
    ["42", "42", SAME],
    ["9007199254740993", "9007199254740992", DIFFERS],
    ["9007199254740992", "9007199254740992", SAME],
    ["9223372036854775807", "9.223372036854776e18", DIFFERS],
  ],
  floats: [
    "double",
    "double",
    ["NaN", "NaN", SAME],
    ["NaN", "1", DIFFERS],
    ["NaN", null, DIFFERS],
    ["Infinity", "Infinity", SAME],
    ["Infinity", "-Infinity", DIFFERS],
    ["-0.0", "0", SAME],
    ["0.3", "0.30000000000000004", DIFFERS],
  ],
  "float and decimal": [
    "double",
    "decimal(12,2)",
    ["0.1", "0.10", SAME],
    ["19.99", "19.99", SAME],
    ["0.30000000000000004", "0.30", DIFFERS],
    ["NaN", "0", DIFFERS],
  ],
  reals: [
    "real",
    "double",
    ["0.1", "0.1", SAME],
    ["0.1", "0.10000000149011612", SAME],
    ["16777216", "16777217", DIFFERS],
    ["1", "1e300", DIFFERS],
    ["NaN", "NaN", SAME],
  ],
  zones: [
    "timestamptz",
    "timestamp",
    ["2026-03-16 20:30:00+09:00", "2026-03-16 11:30:00", SAME],
    ["2026-03-16 20:30:00+09:00", "2026-03-16 20:30:00", DIFFERS],
    ["2026-03-16 11:30:00.000001+00:00", "2026-03-16 11:30:00", DIFFERS],
  ],
  days: [
    "date",
    "timestamp",
    ["2026-03-16", "2026-03-16 00:00:00", SAME],
    ["2026-03-16", "2026-03-16 00:00:01", DIFFERS],
  ],
  'Un"it `Price': [
    "text",
    "text",
    ["a", "A", DIFFERS],
    ["a", "a ", DIFFERS],
    ["é", "e", DIFFERS],
    ["it's\x1f\\", "it's\x1f\\", SAME],
    ["", null, DIFFERS],
  ],
  select: ["boolean", "boolean", ["true", "true", SAME], ["false", null, DIFFERS]],
  near: [
    "decimal(12,2)",
    "decimal(14,3)",
    ["1.00", "1.010", SAME],
    ["1.00", "1.011", DIFFERS],
    ["1.00", null, DIFFERS],
  ],
  near_floats: [
    "double",
    "double",
    ["1.00", "1.01", SAME],
    ["1.00", "1.0100001", DIFFERS],
    ["NaN", "1", DIFFERS],
    ["1.7e308", "-1.7e308", DIFFERS],
  ],
  near_share: [
    "double",
    "bigint",
    ["100.5", "100", SAME],
    ["99", "100", SAME],
    ["98.9", "100", DIFFERS],
    ["Infinity", "100", DIFFERS],
    ["1e-320", "0", DIFFERS],
  ],
  near_whole: [
    "bigint",
    "bigint",
    ["9223372036854775807", "9223372036854775806", SAME],
    ["9223372036854775807", "9223372036854775805", DIFFERS],
    ["9223372036854775807", "-9223372036854775807", DIFFERS],
  ],
  near_time: [
    "timestamp",
    "timestamp",
    ["2026-03-16 11:30:00.123456", "2026-03-16 11:30:00.123", SAME],
    ["2026-03-16 11:30:00.124001", "2026-03-16 11:30:00.123", DIFFERS],
  ],
};

export const VALUE_TOLERANCES = ["near=0.01", "near_floats=0.01", "near_share=1%", "near_whole=1", "near_time=1ms"];

/** The two tables as `[types, rows]`, and the ids of the rows that mismatch in each column. */
export function valueTables(cases = VALUE_CASES) {
  const columns = Object.entries(cases).map(([name, [typeA, typeB, ...rows]]) => ({
    name,
    types: [typeA, typeB],
    rows,
  }));
  const length = Math.max(...columns.map(({ rows }) => rows.length));
  const tableOf = (side) => [
    { id: "bigint", ...Object.fromEntries(columns.map(({ name, types }) => [name, types[side]])) },
    Array.from({ length }, (_, id) => [id, ...columns.map(({ rows }) => rows[id]?.[side] ?? null)]),
  ];
  const differing = columns.map(({ name, rows }) => [name, rows.flatMap(([, , differs], id) => (differs ? id : []))]);
  return { a: tableOf(0), b: tableOf(1), expected: Object.fromEntries(differing.filter(([, ids]) => ids.length > 0)) };
}

const LINES = { order: "text", line: "bigint", amount: "decimal(12,2)", note: "text" };

export const KEY_TABLES = {
  a: [
    LINES,
    [
      ["A", 1, 5, "x"],
      ["A", 2, 6, "x"],
      ["a", 1, 7, "x"],
      ["B", 1, 1, "x"],
      ["B", 1, 1, "x"],
      ["B", 1, 2, "y"],
      [null, 3, 9, "x"],
      ["C", null, 9, "x"],
      ["D", 1, 4, "x"],
      ["E", "9007199254740993", 1, "x"],
    ],
  ],
  b: [
    LINES,
    [
      ["A", 1, 5, "x"],
      ["A", 2, 8, "x"],
      ["B", 1, 1.01, "x"],
      ["B", 1, 2, "y"],
      [null, 3, 9, "x"],
      ["C", null, 10, "x"],
      ["D", 1, 4, "x"],
      ["D", 1, 4, "x"],
      ["E", "9007199254740992", 1, "x"],
    ],
  ],
  options: { key: ["order,line"], tolerances: ["0.01"] },
  expected: {
    same: 1,
    changed: 1,
    a: {
      rows: 10,
      only: 2,
      nullKeys: 2,
      duplicateKeys: 1,
      surplusRows: 2,
      unpaired: 6,
      unmatched: 2,
      onlyExamples: [
        ["a", "1"],
        ["E", "9007199254740993"],
      ],
    },
    b: {
      rows: 9,
      only: 1,
      nullKeys: 2,
      duplicateKeys: 2,
      surplusRows: 2,
      unpaired: 6,
      unmatched: 2,
      onlyExamples: [["E", "9007199254740992"]],
    },
    duplicateExamples: [
      { key: ["B", "1"], a: 3, b: 2 },
      { key: ["D", "1"], a: 1, b: 2 },
    ],
  },
};
