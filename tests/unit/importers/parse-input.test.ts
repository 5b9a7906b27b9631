import fc from "fast-check";
import { expect, test } from "vitest";
import { isSluiceError } from "@/lib/model/errors";
import { readFixture } from "@/tests/support/samples";
import { importAll, refusal } from "./harness";

test.each([
  ["", /the file is empty/],
  ["[]", /holds no records/],
  ["name,age\nprivate,3\n", /^the format is not recognised\. Sluice imports .* give --reasons/],
  ['{"private": 1}', /not recognised/],
  ['{\n "runs": [\n  {"values": private}\n ]\n}', /^line 3, column 14: this is not valid JSON$/],
  ['{"runs": []}\n{"runs": [{"values": "private', /^line 2, column \d+: the JSON ends too early/],
  ['{"runs": [{"private": NaN}]}', /Python's notation/],
  ['{"runs": [{"private": 1},]}', /no comma before a closing bracket/],
  ['id,event_type\n1,"private\n', /^line 2: a quoted cell is never closed/],
  ['id,event_type\n1,pri"vate"\n', /^line 2: a cell holds a quote/],
  ['{"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/catalog/v1.json"}}', /dbt's catalog\.json/],
  ['{"name": "orders", "expectations": []}', /a suite of Great Expectations/],
  ["apiVersion: v3.1.0\nkind: DataContract\n", /ODCS/],
  ['{"statement_id": "s", "status": {"state": "PENDING"}}', /still PENDING/],
])("%j is refused with its cause and without its values", async (text, message) => {
  expect(await refusal(text)).toMatch(message);
  expect(await refusal(text)).not.toMatch(/private/);
});

test("indented documents may follow one another, as `cat` joins them", async () => {
  const pages = [readFixture("lakeflow/rest-page-1.json"), readFixture("lakeflow/rest-page-2.json")];
  expect((await importAll(pages.join(""))).runs).toEqual((await importAll(...pages)).runs);
});

function pathsOf(value, path = []) {
  const children = typeof value === "object" && value ? Object.keys(value) : [];
  return children.flatMap((key) => [[...path, key], ...pathsOf(value[key], [...path, key])]);
}

const manifest = readFixture("dbt/target/manifest.json");
const lineage = readFixture("openlineage/events.ndjson").trim().split("\n");

test.each([
  ["run records", readFixture("runs/payments.json")],
  ["a Lakeflow page", readFixture("lakeflow/rest-page-1.json")],
  ["a manifest", manifest],
  ["run results", readFixture("dbt/target/run_results.json")],
  ["source freshness", readFixture("dbt/target/sources.json")],
  ["a validation", readFixture("great-expectations/1.25-table.json")],
  ["a Soda 3 scan", readFixture("soda/3-unevaluated.json")],
  ["a Soda 4 verification", readFixture("soda/4-crash.json")],
  ["OpenLineage events", `[${lineage}]`],
])("any value in any field of %s gives storable text or a clear error", async (_name, text) => {
  const odd = [
    null,
    "",
    " ",
    '""',
    -1,
    1.5,
    1e300,
    true,
    [],
    {},
    [null],
    "a\0b",
    "\ud800",
    "x".repeat(999),
    "x".repeat(5000),
    "__proto__",
  ];
  const faults = fc.tuple(fc.constantFrom(...pathsOf(JSON.parse(text))), fc.constantFrom(...odd));
  const property = fc.asyncProperty(faults, async ([path, value]) => {
    const document = JSON.parse(text);
    path.slice(0, -1).reduce((node, key) => node[key], document)[path.at(-1)] = value;
    const outcome = await importAll(manifest, document).catch((error) => error);
    if (isSluiceError(outcome)) return;
    if (outcome instanceof Error) throw outcome;
    JSON.stringify([outcome.runs, outcome.updates, outcome.definitions], (key, field) => {
      if (typeof field === "string") {
        expect(field).toMatch(/^[^\0\p{Cs}]+$/u);
        expect(field.length).toBeLessThanOrEqual(key === "description" || key === "message" ? 4000 : 1000);
      }
      // A row's values are stored as JSON, which can hold anything.
      return key === "values" ? undefined : field;
    });
  });
  await fc.assert(property, { numRuns: 300 });
});
