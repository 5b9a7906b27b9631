import { describe, expect, test } from "vitest";
import { conformance } from "../../support/conformance";
import { loadTable, MAIN_FORMATS, newSite } from "../../support/engine";

const WAYS = MAIN_FORMATS.flatMap((format) => ["declared", "undeclared"].map((types) => [format, types]));

describe.each(WAYS)("%s with %s types", (format, types) => {
  conformance((table, contract) => loadTable(format, table, contract), types === "declared");
});

test.each(["duckdb", "view"])("an audit of a %s removes nothing, so every action but warn fails", async (format) => {
  const site = newSite();
  const source = await site.save({ types: { id: "integer" }, rows: [[1], [1], [-2]] }, format);
  const rule = (action) => ({ name: action, condition: "id > 0", action });
  const result = await site.check({ source, key: "id", expectations: ["warn", "drop", "fail"].map(rule) });
  expect(result).toMatchObject({ mode: "audit", total: 3, outcome: "badData", quarantine: [] });
  expect(result.broken).toEqual({ unique_key: "fail 1", warn: "warn 1", drop: "fail 1", fail: "fail 1" });
  expect(result.rows).toBeUndefined();
});
