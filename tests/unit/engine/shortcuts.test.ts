// Each quicker way through a text file gives what the long way does.
import { expect, test } from "vitest";
import { withForeseenTypes } from "@/lib/engine/draft/foresee";
import { findLooks, withInferredTypes } from "@/lib/engine/draft/infer";
import { findFiles } from "@/lib/engine/files/find";
import { heldIn, newSite, sql } from "../../support/engine";

const ORDERS = `id;price;day;code;a$b;note;
1;1,50;13/04/2026;10;5;x;
2;-2,25;14/04/2026;9;0;;
2;oops;15/04/2026;11;7;long;
short
;3,00;16/04/2026;12;1;y;
`;
const columns = {
  id: { type: "bigint" },
  price: { type: "decimal(8,2)", min: 0 },
  day: { type: "date" },
  note: { type: "text", required: true },
};

test.each([
  ["shorthands", [{ name: "short", column: "note", maxLength: 2, action: "fail" }], { short: "pass" }],
  ["a range on text", [{ name: "big", column: "code", min: 10 }], { big: "warn" }],
  ["a condition", [{ name: "positive", condition: "A$B <> '0'" }], { positive: "warn" }],
  ["a scope", [{ name: "only_x", column: "note", allowed: ["x"], where: "code > 11" }], { only_x: "warn" }],
  ["a shorthand that throws", [{ name: "known", column: "id", allowed: ["one"] }], { known: "error" }],
  ["a column's position", [{ name: "fifth", condition: "#5 IS NOT NULL" }], { fifth: "error" }],
  ["a query", [{ name: "copies", query: "SELECT * FROM data EXCEPT SELECT * FROM data" }], { copies: "pass" }],
])("counting without keeping rows gives the same results, with %s", async (_, expectations, statuses) => {
  const site = newSite({ "data.csv": ORDERS });
  const contract = { source: { path: "data.csv" }, key: "id", columns, expectations };
  const kept = await site.check(contract, { dryRun: true });
  const { checks, rows, origins, notes } = await site.check(contract, { dryRun: true, newRowsFile: undefined });
  expect(kept).toMatchObject({ checks, rows, origins, notes });
  expect(rows).toMatchObject({ received: 5, accepted: 1 });
  for (const [name, status] of Object.entries(statuses)) expect(checks[name].status).toBe(status);
});

test("rows joined by stray quotes are refused in a column that is not kept", async () => {
  const site = newSite({ "data.csv": 'id,note,city\n1,"5 inch,Oslo\n2,wide,Bern\n3,6 inch",Rome\n' });
  const { checks } = await site.check({ source: { path: "data.csv" } }, { dryRun: true, newRowsFile: undefined });
  expect(checks.well_formed).toMatchObject({ status: "error", message: expect.stringContaining("multiline") });
});

test.each([
  ["12", "13", "BIGINT"],
  ["12", "007", "VARCHAR"],
  ["12", "1.0", "DECIMAL(18,2)"],
  ["12", "1e-05", "DOUBLE"],
  ["12", "N/A", "BIGINT"],
  ["12", "-9223372036854775807", "DECIMAL(38,0)"],
  ["1.5", "1.250", "DECIMAL(18,3)"],
  ["1.5", "12345678901234.5", "DECIMAL(38,2)"],
  ["1e-05", "01.5", "VARCHAR"],
  ["2026-04-03", "2026-04-03 00:00", "TIMESTAMP WITH TIME ZONE"],
  ["", "5", "BIGINT"],
])("a column that begins with %j and ends with %j is profiled as %s", async (first, last, storage) => {
  const line = (value) => `${value},${"x".repeat(200)}\n`;
  const site = newSite({ "data.csv": `value,note\n${line(first).repeat(1500)}${line(last)}` });
  const source = { path: "data.csv" };
  const unread = { source, files: findFiles(source, site.folder), limits: { seconds: 50, memoryMib: 256 } };
  const read = async (session, { columns, relation }) => ({
    columns,
    values: await session.rows(
      `SELECT DISTINCT COLUMNS(*)::VARCHAR FROM (SELECT * EXCLUDE (__sluice_row) FROM ${relation}) ORDER BY ALL`,
    ),
  });
  const foreseen = await withForeseenTypes(unread, read);
  expect(foreseen.columns[0].storage).toBe(storage);
  expect(foreseen).toEqual(
    await withInferredTypes(unread, await findLooks(unread), ({ session, table }) => read(session, table)),
  );
});

test("repeats are found among many keys that are far apart", async () => {
  const site = newSite();
  await sql(`COPY (SELECT (i % 100000 - 1000) * 90000000000000 AS id FROM range(100002) AS rows(i))
    TO '${site.path("data.parquet")}'`);
  expect(heldIn(await site.check({ source: { path: "data.parquet" }, mode: "load", key: "id" }))).toEqual([
    "data.parquet:100001 unique_key",
    "data.parquet:100002 unique_key",
  ]);
});
