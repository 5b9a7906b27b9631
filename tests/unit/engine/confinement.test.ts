import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { withSession } from "@/lib/engine/duckdb/session";
import { newSite, sql } from "../../support/engine";

const DATA = "id\n1\n2\n";

async function newSurroundings() {
  const site = newSite({ "data.csv": DATA, "other.csv": "word\nclassified\n" });
  const requests = [];
  const listener = createServer(({ url }, response) => response.end(String(requests.push(url))));
  await once(listener.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void listener.close());
  return { site, requests, other: site.path("other.csv"), url: `http://127.0.0.1:${listener.address().port}/a.csv` };
}

const statementsFor = ({ site, other, url }) => [
  `SELECT * FROM read_csv('${other}')`,
  `SELECT * FROM '${other}'`,
  `SELECT * FROM read_text('${other}')`,
  `SELECT * FROM glob('${site.folder}/*')`,
  `SELECT * FROM query('FROM ''${other}''')`,
  `SELECT * FROM read_csv('${url}')`,
  `SELECT * FROM '${url}'`,
  `COPY (SELECT 1) TO '${site.path("written.csv")}'`,
  `ATTACH '${site.path("new.duckdb")}'`,
  "SET enable_external_access = true",
  "SET memory_limit = '8GB'",
  `SELECT 1; COPY (SELECT 1) TO '${site.path("written.csv")}'`,
];

test("a contract's SQL reaches no other file, listener or setting, from any place that takes SQL", async () => {
  const surroundings = await newSurroundings();
  const { site, requests } = surroundings;
  const statements = [
    ...statementsFor(surroundings),
    `COPY (SELECT 1) TO '${site.path("data.csv")}'`,
    `SELECT * FROM '${site.path("data.csv")}'`,
    "SELECT * FROM duckdb_settings()",
    "SELECT * FROM information_schema.tables",
    "SELECT * FROM (SHOW TABLES)",
    "SELECT 1); DROP TABLE __breaks_4; SELECT (1",
  ];
  const against = { path: "data.csv" };
  const measures = { n: "count(*)" };
  const named = (rules, prefix) => rules.map((rule, index) => ({ name: `${prefix}${index}`, ...rule }));
  const expectations = statements.flatMap((query) => [
    { query },
    { condition: `EXISTS (${query})` },
    { condition: "true", where: `EXISTS (${query})` },
    { measure: `count(EXISTS (${query}))`, min: 0 },
  ]);
  expectations.push({ condition: "true", where: "false) OR (true" });
  const reconcile = statements.flatMap((query) => [
    { measures, by: { key: `EXISTS (${query})` }, against },
    { measures, against: { ...against, where: `EXISTS (${query})` } },
  ]);
  const { run, stopped } = await site.load({
    source: against,
    expectations: named(expectations, "e"),
    reconcile: named(reconcile, "r"),
  });
  expect(run.checks.filter(({ status }) => status !== "error").map(({ name }) => name)).toEqual(["well_formed"]);
  expect(stopped).toBe(true);
  expect(JSON.stringify(run)).not.toContain("classified");
  expect(requests).toEqual([]);
  expect(site.list(".").sort()).toEqual(["data.csv", "other.csv", "out"]);
  expect(readFileSync(site.path("data.csv"), "utf8")).toBe(DATA);
});

test("the session refuses the same by itself", async () => {
  const surroundings = await newSurroundings();
  const { site, requests } = surroundings;
  const options = { files: [site.path("data.csv")], timezone: "UTC", limits: { seconds: 30, memoryMib: 128 } };
  await withSession(options, async (session) => {
    expect(await session.rows(`FROM '${site.path("data.csv")}'`)).toEqual([{ id: 1 }, { id: 2 }]);
    for (const statement of statementsFor(surroundings))
      await expect(session.rows(statement), statement).rejects.toThrow();
  });
  expect(requests).toEqual([]);
  expect(site.list(".").sort()).toEqual(["data.csv", "other.csv"]);
});

test.each([
  ["reads another file", (other) => `FROM '${other}'`],
  ["throws on a value", () => "SELECT error(word) AS word FROM (VALUES ('classi' || 'fied'), ('b')) t(word)"],
])("a view that %s is an error that quotes nothing", async (_, select) => {
  const { site, other } = await newSurroundings();
  await sql(`ATTACH '${site.path("shop.duckdb")}' AS shop; CREATE VIEW shop.items AS ${select(other)}; DETACH shop`);
  const { run, outcome } = await site.check({ source: { path: "shop.duckdb", table: "items" } });
  expect(outcome).toBe("couldNotTell");
  expect(JSON.stringify(run)).not.toContain("classified");
});

test("a query may name its own subqueries, and make rows of its own", async () => {
  const query = "WITH Wanted AS (SELECT * FROM range(1, 5) t(id)) SELECT * FROM wanted ANTI JOIN data USING (id)";
  const { broken } = await newSite({ "data.csv": DATA }).check({
    source: { path: "data.csv" },
    expectations: [{ name: "gaps", query }],
  });
  expect(broken).toEqual({ gaps: "warn 2" });
});

describe("a runaway query", () => {
  test.each([
    ["--timeout", "SELECT * FROM range(1000000000000) t(n) WHERE hash(n) = 1", { seconds: 1, memoryMib: 64 }],
    [
      "--memory",
      "SELECT * FROM (SELECT list(n) AS l FROM range(200000000) t(n)) WHERE len(l) = 1",
      { seconds: 50, memoryMib: 64 },
    ],
  ])("is ended by %s, even in a rule that only warns", async (option, query, limits) => {
    const site = newSite({ "data.csv": DATA });
    const result = await site.load(
      { source: { path: "data.csv" }, expectations: [{ name: "runaway", query }] },
      { limits },
    );
    expect(result.checks.runaway).toMatchObject({ status: "error", message: expect.stringContaining(option) });
    expect(result.outcome).toBe("couldNotTell");
    expect(site.list("out")).toEqual([]);
  });
});

test("a session runs one statement at a time, and shows an error's text only if it saw no row", async () => {
  await withSession({ files: [], timezone: "UTC", limits: { seconds: 50, memoryMib: 256 } }, async (session) => {
    await session.run("CREATE TEMP TABLE words AS SELECT 'classified;' AS word");
    await expect(session.rows("SELECT 1; DROP TABLE words")).rejects.toThrow("multiple statements");
    await expect(session.rows("DROP TABLE words --\n; SELECT 1")).rejects.toThrow("multiple statements");
    expect(await session.rows("FROM words;")).toEqual([{ word: "classified;" }]);
    await expect(session.rows("SELECT wrod FROM words")).rejects.toThrow('"wrod"');
    await expect(session.rows("SELECT word::INTEGER FROM words")).rejects.toThrow(
      /^Conversion Error on one of the rows/,
    );
  });
});
