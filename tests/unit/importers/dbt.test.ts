import { expect, test } from "vitest";
import { readFixture } from "@/tests/support/samples";
import { importAll, refusal, statuses } from "./harness";

const manifest = readFixture("dbt/target/manifest.json");
const results = readFixture("dbt/target/run_results.json");
const byDataset = ({ runs }) => Object.fromEntries(runs.map((run) => [run.dataset, statuses(run)]));
const inDev = (text) => text.replaceAll("marts", "dbt_dev").replaceAll("build-1", "dev-1").replaceAll("T02:1", "T02:5");

function edited(text, edit) {
  const document = JSON.parse(text);
  edit(document);
  return document;
}

test("a manifest declares tables by their physical names, with owners, and walks through ephemeral models", async () => {
  const { definitions, datasets, edges } = await importAll(manifest);
  expect(definitions).toMatchObject([
    { scope: "dbt:books/dw.marts", completeSince: Date.parse("2025-03-03T02:10:00Z") },
  ]);
  expect(datasets).toContainEqual({ name: "dw.marts.invoices", owner: "Billing", description: "One row per invoice." });
  expect(datasets).toContainEqual({ name: "dw.marts.accounts", owner: "crm" });
  expect(edges).toEqual([
    "dw.erp.accounts > dw.marts.accounts",
    "dw.erp.invoices > dw.marts.invoices",
    "dw.marts.accounts > dw.marts.forecast",
    "dw.marts.accounts > dw.marts.income_daily",
    "dw.marts.income_daily > consumer:exposure.books.board_report",
    "dw.marts.invoices > dw.marts.income_daily",
  ]);
  expect(definitions[0].consumers).toMatchObject([
    { name: "Board report", owner: "Finance", contact: "finance@example.com" },
  ]);
});

test("results become one audit of each table, and a relationships test lands on the tested one", async () => {
  const imported = await importAll(manifest, results);
  expect(byDataset(imported)).toEqual({
    "dw.marts.accounts": { build: "pass", not_null_accounts_id: "pass" },
    "dw.marts.forecast": { build: "fail" },
    "dw.marts.income_daily": { build: "skipped", not_null_income_day: "skipped" },
    "dw.marts.invoices": { build: "pass", relationships_invoices_account_id: "warn", unique_invoices_id: "fail" },
  });
  expect(imported.runs[1]).toMatchObject({
    mode: "audit",
    flow: "forecast",
    checks: [{ message: "The build failed (Database Error)." }],
  });
  expect(imported.updates).toMatchObject(
    imported.runs.map(() => ({ pipeline: "books", update: "build-1", state: "failed" })),
  );
  expect([imported.events.filter(({ isCopy }) => !isCopy).length, imported.skipped]).toEqual([8, 1]);
});

test("a stale source fails, and one that cannot be queried is an error", async () => {
  const sources = readFixture("dbt/target/sources.json").replace('"pass"', '"runtime error"');
  expect((await importAll(manifest, sources)).runs.map((run) => run.checks)).toMatchObject([
    [{ name: "freshness", status: "error" }],
    [{ name: "freshness", status: "fail", message: "The newest row was 30 hours old; the limit is 1 day." }],
  ]);
});

test("results need their manifest, and nodes it lacks are skipped with a reason", async () => {
  expect(await refusal(results)).toMatch(/Import manifest\.json/);
  const { last } = await importAll(manifest, results.replace("test.books.unique_invoices_id", "test.books.newer"));
  expect(last.skipped).toContainEqual({ count: 1, reason: expect.stringMatching(/not in the imported manifest/) });
});

test.each([{ which: "compile" }, { which: "generate" }, { which: "build", empty: true }])(
  "%j proves nothing about data",
  async (args) => {
    const { runs, skipped } = await importAll(manifest, { ...JSON.parse(results), args });
    expect([runs, skipped]).toEqual([[], 9]);
  },
);

test("a developer's target neither retires production's tables nor takes their results", async () => {
  const later = results.replace("build-1", "build-2");
  const { definitions, runs } = await importAll(manifest, inDev(manifest), later);
  expect(definitions.map((definition) => definition.scope)).toEqual(["dbt:books/dw.marts", "dbt:books/dw.dbt_dev"]);
  expect(runs.map((run) => run.dataset.split(".")[1])).toEqual(Array(4).fill("marts"));
  expect(await refusal(manifest, inDev(results))).toMatch(/nothing in dbt's results shows/);
});

/** What `dbt test` writes. With a schema, each test has the SQL that reads its tables there, as since dbt 1.7. */
function testedIn(schema) {
  const { nodes } = JSON.parse(manifest);
  return edited(results.replace("build-1", "test-1"), (file) => {
    file.results = file.results.filter(({ unique_id }) => unique_id.startsWith("test."));
    for (const result of schema ? file.results : []) {
      const tables = nodes[result.unique_id].depends_on.nodes.map((id) => `"dw"."${schema}"."${nodes[id].name}"`);
      result.compiled_code = `select * from ${tables.join(" join ")}`;
    }
  });
}

const schemasOf = ({ runs }) => [...new Set(runs.map((run) => run.dataset.split(".")[1]))];
const lesser = (text) => edited(text, ({ nodes }) => delete nodes["test.books.not_null_accounts_id"]);

test("tests without their own manifest go to the target whose tables their SQL reads, not the one with most nodes", async () => {
  expect(schemasOf(await importAll(lesser(manifest), inDev(manifest), testedIn("marts")))).toEqual(["marts"]);
  expect(schemasOf(await importAll(manifest, lesser(inDev(manifest)), testedIn("dbt_dev")))).toEqual(["dbt_dev"]);
});

test("tests that show none of the imported targets are refused, even when there is only one", async () => {
  for (const files of [
    [inDev(manifest), testedIn("marts")],
    [manifest, testedIn("dbt_dev")],
    [manifest, testedIn("old_marts")],
    [inDev(manifest), testedIn(undefined)],
    [lesser(manifest), inDev(manifest), testedIn(undefined)],
  ])
    expect(await refusal(...files)).toMatch(/nothing in dbt's results shows/);
  const own = manifest.replace("build-1", "test-1");
  expect(schemasOf(await importAll(own, inDev(manifest), testedIn(undefined)))).toEqual(["marts"]);
});

test("a table that targets share does not take a developer's other results to production", async () => {
  const shared = inDev(results).replace('\\"dbt_dev\\".\\"forecast', '\\"marts\\".\\"forecast');
  expect(byDataset(await importAll(manifest, shared))).toEqual({ "dw.marts.forecast": { build: "fail" } });
});

test("source freshness needs no proof, unless the targets read other sources", async () => {
  const sources = readFixture("dbt/target/sources.json");
  expect(byDataset(await importAll(manifest, inDev(manifest), sources))["dw.erp.invoices"]).toEqual({
    freshness: "fail",
  });
  const apart = inDev(manifest).replaceAll('"schema": "erp"', '"schema": "erp_copy"');
  expect(await refusal(manifest, apart, sources)).toMatch(/fit both dbt:books\/dw\.dbt_dev and dbt:books\/dw\.marts/);
});

test("moving models to a custom schema keeps the scope, so that their old tables retire", async () => {
  const moved = edited(manifest, ({ nodes }) => {
    for (const node of Object.values(nodes).filter((node) => node.resource_type === "model")) {
      Object.assign(node, { schema: "marts_core", config: { ...node.config, schema: "core" } });
    }
  });
  expect((await importAll(moved)).definitions[0].scope).toBe("dbt:books/dw.marts");
});

test("a test on an ephemeral model speaks for the tables it is inlined into", async () => {
  const changed = edited(manifest, ({ nodes }) => {
    nodes["test.books.unique_invoices_id"].attached_node = "model.books.paid_invoices";
  });
  expect(byDataset(await importAll(changed, results))["dw.marts.income_daily"].unique_invoices_id).toBe("fail");
});

test("only web links are kept", async () => {
  const { definitions } = await importAll(manifest.replace("https://bi.example.com/board", "javascript:alert(1)"));
  expect(definitions[0].consumers[0]).not.toHaveProperty("url");
});

/** The results of a build in which these nodes ran, as `[unique_id, status, more]`. */
const ran = (...nodes) => ({
  ...JSON.parse(results),
  results: nodes.map(([unique_id, status, more]) => ({ unique_id, status, ...more })),
});
const buildsOf = ({ runs }) =>
  Object.fromEntries(runs.map(({ flow, checks }) => [flow, checks[0].message ?? checks[0].status]));

test("a failed unit test fails the update and the build of its own model, and not those skipped after it", async () => {
  const imported = await importAll(
    manifest,
    ran(
      ["unit_test.books.invoices.adds_tax", "fail"],
      ["model.books.invoices", "skipped"],
      ["model.books.income", "skipped"],
    ),
  );
  expect(buildsOf(imported)).toEqual({
    invoices: "It was not built, since its unit test adds_tax failed.",
    income: "skipped",
  });
  expect(byDataset(imported)["dw.marts.invoices"]).toEqual({ build: "fail" });
  expect(imported.updates[0]).toMatchObject({ state: "failed", message: "1 unit test failed." });
});

test("a unit test of one version of a model does not fail another", async () => {
  const versioned = manifest
    .replaceAll('"model.books.invoices"', '"model.books.invoices.v1"')
    .replaceAll('"model.books.accounts"', '"model.books.invoices.v2"');
  const file = ran(
    ["unit_test.books.invoices.adds_tax_v2", "fail"],
    ["model.books.invoices.v1", "skipped"],
    ["model.books.invoices.v2", "skipped"],
  );
  expect(byDataset(await importAll(versioned, file))).toEqual({
    "dw.marts.invoices": { build: "skipped" },
    "dw.marts.accounts": { build: "fail" },
  });
});

test("a failed hook fails the update, and the builds only if it kept all from running", async () => {
  const hook = ["operation.books.books-on-run-start-0", "error"];
  const stopped = await importAll(manifest, ran(hook, ["model.books.income", "skipped"]));
  expect(buildsOf(stopped)).toEqual({ income: "It was not built, since a hook failed." });
  const went = await importAll(
    manifest,
    ran(hook, ["model.books.accounts", "error"], ["model.books.income", "skipped"]),
  );
  expect(buildsOf(went)).toEqual({ accounts: "The build failed.", income: "skipped" });
  expect(went.updates[0]).toMatchObject({ state: "failed", message: "1 hook and 1 model failed." });
});

test("source freshness is a pipeline of its own, so that it hides no failed build", async () => {
  const { updates } = await importAll(manifest, results, readFixture("dbt/target/sources.json"));
  expect(new Set(updates.map(({ pipeline, message }) => `${pipeline}: ${message}`))).toEqual(
    new Set(["books: 1 test and 1 model failed.", "books sources: 1 source failed."]),
  );
});

test("a test says when it counts values and not rows, and where dbt stored its failures", async () => {
  const stored = { relation_name: '"dw"."audit"."t"' };
  const { runs } = await importAll(
    manifest,
    ran(
      ["test.books.not_null_accounts_id", "pass", { failures: 0, ...stored }],
      ["test.books.relationships_invoices_account_id", "warn", { failures: 12 }],
      ["test.books.unique_invoices_id", "fail", { failures: 3, ...stored }],
    ),
  );
  expect(runs.flatMap(({ checks }) => checks.map(({ message }) => message))).toEqual([
    undefined,
    undefined,
    '3 values are repeated. dbt stored the failures in "dw"."audit"."t".',
  ]);
});

test("DuckDB's count is the size of a table model, and says nothing of an incremental one", async () => {
  const on = (adapter_type, materialized) =>
    edited(manifest, ({ metadata, nodes }) => {
      metadata.adapter_type = adapter_type;
      nodes["model.books.invoices"].config = { materialized };
    });
  const built = ran(["model.books.invoices", "success", { adapter_response: { rows_affected: 5000 } }]);
  const totalOn = async (...kind) => (await importAll(on(...kind), built)).runs[0].total;
  expect(await totalOn("duckdb", "table")).toBe(5000);
  expect(await totalOn("duckdb", "incremental")).toBeUndefined();
  expect(await totalOn("snowflake", "table")).toBeUndefined();
});

test("the account says when a project's second target arrives in an environment", async () => {
  expect((await importAll(manifest, inDev(manifest))).last.notes).toEqual([
    expect.stringContaining("books in dw.dbt_dev as well as in dw.marts"),
  ]);
  expect((await importAll(manifest, manifest)).last.notes).toEqual([]);
});
