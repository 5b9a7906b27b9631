// A sound file of every format that is imported.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES, readFixture } from "../samples";

/** Every row's value in the fixtures has one of these. */
export const ROW_VALUE = /private[@-]|not-an-address|7654321|9007199254740993/i;

const AT = "2025-03-02T10:00:00Z";

function file(name, options = {}) {
  return { name, text: readFixture(name), hints: {}, before: [], ...options };
}

function filesIn(folder, options = {}) {
  const names = readdirSync(join(FIXTURES, folder)).filter((name) => /\.(json|ndjson|csv|txt)$/.test(name));
  return names.map((name) => file(`${folder}/${name}`, options));
}

const afterManifest = { before: [readFixture("dbt/target/manifest.json")] };

/** `before` is imported first. With `hasRecordPerLine`, the account must add up to the file's lines. */
export const IMPORTED_FILES = [
  ...filesIn("runs"),
  ...filesIn("lakeflow"),
  ...filesIn("openlineage"),
  ...filesIn("databricks"),
  file("dbt/target/manifest.json"),
  file("dbt/target/run_results.json", afterManifest),
  file("dbt/target/sources.json", afterManifest),
  ...filesIn("great-expectations", { hints: { dataset: "shop.orders", at: AT } }),
  ...filesIn("soda", { hints: { at: AT }, before: [readFixture("soda/3-unevaluated.json")] }),
  ...filesIn("tables", { hints: { dataset: "shop.orders" } }),
].map((each) => ({ ...each, hasRecordPerLine: each.name.endsWith(".ndjson") }));
