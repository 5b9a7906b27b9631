import { readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { LIMITS } from "@/lib/model/limits";
import { db } from "@/lib/platform/store/current";
import { readRevision } from "@/lib/services/revision";
import { call, get, hoursAgo, importText, ok, sendRuns } from "@/tests/support/api";
import { hasSamples, readRecentFixture, readSample, samplesIn } from "@/tests/support/samples";
import { storedDataset, storedState } from "@/tests/support/state";
import { resetStore, withEmptyStore } from "@/tests/support/store";

withEmptyStore();

const AT = hoursAgo(1);
const run = (id, rest = {}) => ({ dataset: "orders", id, at: AT, checks: [{ name: "a", status: "pass" }], ...rest });
const lineOf = (account, what) => account.lines.find((line) => line.what === what);
const countRuns = () => db().prisma.run.count();

async function refusal(path, body, options?) {
  const answer = await call("POST", path, body, options);
  expect(await db().prisma.dataset.count()).toBe(0);
  return `${answer.status} ${answer.body.error?.message}`;
}

describe("run records", () => {
  test("sending the same thing again changes nothing, and the account says so", async () => {
    const checks = [
      { name: "a", status: "pass" },
      { name: "b", status: "warn" },
    ];
    const first = run("1", { checks, quarantine: [{ reasons: ["b"], values: { x: "1", y: "2" } }] });
    expect(lineOf(await sendRuns(first, first), "runs")).toEqual({ what: "runs", added: 1, known: 1 });
    const before = await storedState();
    const reordered = run("1", {
      checks: checks.toReversed(),
      quarantine: [{ reasons: ["b"], values: { y: "2", x: "1" } }],
    });
    expect((await sendRuns(reordered)).lines).toEqual([{ what: "runs", added: 0, known: 1 }]);
    expect(await storedState()).toEqual(before);
  });

  test.each([
    ["a whole run", {}, { stopped: true }],
    ["a part", { part: 1 }, { part: 1, stopped: true }],
    ["a part of a whole run", {}, { part: 1 }],
    ["a whole run after its parts", { part: 1 }, { stopped: true }],
  ])("%s that is known with other content is a 409, and nothing beside it is stored", async (_, first, second) => {
    await sendRuns(run("known", first));
    const others = Array.from({ length: 3000 }, (_, index) => run(`${index}`, { dataset: "earlier" }));
    const { status, body } = await call("POST", "runs", { runs: [...others, run("known", second)] });
    expect([status, body.error.message]).toEqual([409, expect.stringContaining('"known" of orders is already known')]);
    expect(await countRuns()).toBe(1);
  });

  test("parts add up, and their rows are kept once and only in the quarantine", async () => {
    const part = (number) =>
      run("1", {
        part: number,
        rows: { received: 100, quarantined: 1 },
        quarantine: [{ reasons: ["a"], values: { secret: `marker-${number}` } }],
      });
    for (const number of [2, 1, 2]) await sendRuns(part(number));
    expect(await db().prisma.run.findMany()).toMatchObject([{ received: 200, quarantined: 2 }]);
    expect(await storedDataset("orders")).toMatchObject({ pending: 2, dropRate: 0.01 });
    expect(JSON.stringify(await db().prisma.sourceEvent.findMany())).not.toContain("marker");
  });

  test("a ledger that does not add up is refused, with its place", async () => {
    const runs = [run("1"), run("2", { rows: { received: 10, accepted: 5, dropped: 1 } })];
    expect(await refusal("runs", { runs })).toMatch(
      /^400 runs\[1\].*received is 10, but accepted \+ dropped \+ quarantined is 6/,
    );
  });

  test("requests that race each store a run once", async () => {
    await Promise.all(
      Array.from({ length: 30 }, (_, index) => sendRuns(run(`${index % 10}`, { rows: { received: 10, dropped: 1 } }))),
    );
    expect(await countRuns()).toBe(10);
    expect(await db().prisma.ownerDay.findMany()).toMatchObject([{ runs: 10, received: 100, dropped: 10 }]);
  });

  test("text stays text", async () => {
    const name = `o'; drop table "run"; -- $1 ? \\ 100% <b>é`;
    await sendRuns(
      run(name, { dataset: name, pipeline: name, owner: name, checks: [{ name, status: "fail", message: name }] }),
    );
    expect(await storedDataset(name)).toMatchObject({ owner: name, because: `${name} failed.` });
  });
});

describe("files", () => {
  const log = readRecentFixture("lakeflow/events.ndjson");

  test("every encoding of one event log gives the same state", async () => {
    await importText("log", log);
    const expected = await storedState();
    const pages = ["rest-page-1.json", "rest-page-2.json"].map((name) => readRecentFixture(`lakeflow/${name}`));
    for (const files of [
      pages,
      [readRecentFixture("lakeflow/events.csv")],
      [gzipSync(log)],
      [`\uFEFF${log.replaceAll("\n", "\r\n")}`],
    ]) {
      await resetStore();
      for (const file of files) await importText("log", file);
      expect(await storedState()).toEqual(expected);
    }
  });

  test("the account covers every record", async () => {
    const first = await importText("log", log);
    expect(lineOf(first, "events").added + first.skipped.reduce((sum, { count }) => sum + count, 0)).toBe(35);
    expect((await importText("log", log)).lines).toEqual([{ what: "events", added: 0, known: 32 }]);
  });

  test("no text that may quote a row is stored", async () => {
    const paths = [
      "lakeflow/events.ndjson",
      "openlineage/events.ndjson",
      "dbt/target/manifest.json",
      "dbt/target/run_results.json",
    ];
    expect(paths.map(readRecentFixture).join()).toContain("private@example.com");
    for (const path of paths) await importText(path, readRecentFixture(path));
    expect(JSON.stringify([await storedState(), await db().prisma.sourceEvent.findMany()])).not.toContain(
      "private@example.com",
    );
  });

  test.each([
    ["a broken line", `${log}{"id": `, /^400 sent\.json: line 36/],
    ["another kind of file", '{"hello": 1}', /^400 sent\.json: .*not recognised/],
    ["results with no manifest", readRecentFixture("dbt/target/run_results.json"), /^400 sent\.json: .*manifest\.json/],
    ["UTF-16", Buffer.from(`\uFEFF${log}`, "utf16le"), /^400 sent\.json: It is not UTF-8/],
    ["a cut-off gzip file", gzipSync(log).subarray(0, 200), /^400 sent\.json: It is not whole gzip data/],
  ])("%s gets a message with the file's name, and stores nothing", async (_, body, message) => {
    expect(await refusal("imports?name=sent.json", body)).toMatch(message);
  });

  test("input over the limit is refused, whether it says its size or unpacks to it", async () => {
    const headers = { "content-length": `${LIMITS.uploadBytes + 1}` };
    expect(await refusal("imports", "{}", { headers })).toMatch(/^413 .*2 GiB/);
    const bomb = Buffer.concat(Array(17).fill(gzipSync(Buffer.alloc(LIMITS.wholeFileBytes / 16))));
    expect(await refusal("imports", bomb)).toMatch(/^413 .*256 MiB/);
    expect(await refusal("lineage", bomb, { headers: { "content-encoding": "gzip" } })).toMatch(/^413 .*32 MiB/);
  });

  test("a large file is parsed apart, all or nothing, and leaves no copy behind", async () => {
    const lines = Array.from({ length: 20_000 }, (_, index) =>
      JSON.stringify(run(`run-number-${index}`, { dataset: `table_${index % 7}` })),
    );
    expect(lines.join("\n").length).toBeGreaterThan(LIMITS.inlineParseBytes);
    expect(await refusal("imports", [...lines, '{"dataset": "x"}'].join("\n"))).toMatch(/^400 .*line 20001/);
    expect(lineOf(await importText("large", lines.join("\n")), "runs")).toMatchObject({ added: 20_000 });
    expect(await countRuns()).toBe(20_000);
    expect(readdirSync(join(process.env.SLUICE_DATA_DIR, "scratch"))).toEqual([]);
  });

  test("large dbt results find their manifest from the child process", async () => {
    await importText("manifest", readRecentFixture("dbt/target/manifest.json"));
    await importText("results", readRecentFixture("dbt/target/run_results.json") + " ".repeat(LIMITS.inlineParseBytes));
    expect(await storedDataset("dw.marts.invoices")).toMatchObject({ health: "unhealthy" });
  });
});

describe("dbt", () => {
  const manifest = readRecentFixture("dbt/target/manifest.json");

  test("the reason for a table's health has dbt's count, of values where the test groups rows", async () => {
    await importText("manifest", manifest);
    await importText("results", readRecentFixture("dbt/target/run_results.json"));
    expect((await get("datasets/dw.marts.invoices")).because).toBe("unique_invoices_id failed on 3 values.");
  });

  test("the account names the tables that a newer manifest no longer has", async () => {
    await importText("manifest", manifest);
    const newer = JSON.parse(manifest);
    newer.metadata.generated_at = hoursAgo(0);
    delete newer.nodes["model.books.forecast"];
    const notesOf = async () => (await importText("newer", JSON.stringify(newer))).notes;
    expect(await notesOf()).toEqual(["No longer declared: dw.marts.forecast."]);
    expect(await notesOf()).toEqual([]);
  });
});

test("a table whose name is only a pair of quotes can be opened", async () => {
  const row = { source_table_full_name: "a.b.c", target_table_full_name: '""', entity_type: "JOB", event_time: AT };
  await importText("lineage", JSON.stringify(row));
  expect(await get("datasets/(unnamed)")).toMatchObject({ name: "(unnamed)" });
});

describe("OpenLineage names", () => {
  const event = (id, output) => ({
    eventType: "COMPLETE",
    eventTime: AT,
    run: { runId: id },
    job: { namespace: "jobs", name: id },
    outputs: [output],
  });
  const names = async () => (await db().prisma.dataset.findMany()).map(({ name }) => name).sort();

  test("a table meets other tools under its short name, and stays apart from its namesake on another server", async () => {
    await sendRuns(run("1", { dataset: "shop.public.orders" }));
    await ok("POST", "lineage", event("a", { namespace: "postgres://primary:5432", name: "shop.public.orders" }));
    await ok("POST", "lineage", event("b", { namespace: "snowflake://copy", name: "SHOP.PUBLIC.ORDERS" }));
    expect(await names()).toEqual(["shop.public.orders", "shop.public.orders@copy"]);
  });

  test("a path is merged into its table when a symlink names it", async () => {
    const path = { namespace: "s3://lake", name: "orders" };
    await ok("POST", "lineage", event("a", path));
    const symlinks = { identifiers: [{ namespace: "hive://metastore", name: "sales.orders", type: "TABLE" }] };
    await ok("POST", "lineage", gzipSync(JSON.stringify(event("b", { ...path, facets: { symlinks } }))), {
      headers: { "content-encoding": "gzip" },
    });
    expect(await names()).toEqual(["sales.orders"]);
    expect(await countRuns()).toBe(2);
  });
});

describe("OpenLineage events that come at the same time", () => {
  const table = (name) => ({ namespace: "postgres://db:5432", name });
  const event = (job, eventType, output = `shop.public.t${job % 5}`) => ({
    eventType,
    eventTime: new Date(Date.parse(AT) + job * 2000 + (eventType === "START" ? 0 : 1000)).toISOString(),
    run: { runId: `run-${job}` },
    job: { namespace: "jobs", name: `job${job % 5}` },
    inputs: [table("shop.public.source")],
    outputs: [table(output)],
  });

  test("give the store that they give one by one, in fewer transactions", async () => {
    const events = Array.from({ length: 20 }, (_, job) => [
      event(job, "START"),
      event(job, job % 3 ? "COMPLETE" : "FAIL"),
    ]).flat();
    for (const each of events) await ok("POST", "lineage", each);
    const oneByOne = await storedState();
    await resetStore();
    const before = await readRevision();
    const answers = await Promise.all([...events, events[7]].map((each) => ok("POST", "lineage", each)));
    expect(answers).toEqual(answers.map(() => ({ skipped: [], notes: [] })));
    expect(await storedState()).toEqual(oneByOne);
    expect((await readRevision()).data - before.data).toBeLessThan(events.length / 2);
  });

  test("are stored although one of them is refused", async () => {
    await sendRuns(run("1", { dataset: "shop.public.taken" }));
    await db().prisma.dataset.updateMany({ data: { sample: true } });
    const events = Array.from({ length: 10 }, (_, job) =>
      event(job, "COMPLETE", job === 6 ? "shop.public.taken" : undefined),
    );
    const answers = await Promise.all(events.map((each) => call("POST", "lineage", each)));
    expect(answers.map(({ status }) => status)).toEqual(events.map((_, job) => (job === 6 ? 409 : 200)));
    expect(await countRuns()).toBe(1 + 9);
  });
});

describe("sample data", () => {
  test("tells its story, and leaves without a trace", async () => {
    await sendRuns(run("1", { pipeline: "demo_sales" }));
    const before = await storedState();
    await ok("POST", "sample");
    await ok("POST", "sample");
    expect((await get("datasets?limit=500")).items).toHaveLength(61);
    expect(await storedDataset("demo.sales.orders")).toMatchObject({
      dropRate: expect.closeTo(0.08, 2),
      usualRate: expect.closeTo(0.001, 3),
    });
    expect((await get("datasets/demo.sales.orders/impact")).items).toContainEqual(
      expect.objectContaining({ name: "Finance: daily revenue", type: "dashboard", owner: "finance" }),
    );
    const invoices = await get("datasets/demo.billing.invoices");
    expect(invoices.checks.filter(({ status }) => status === null)).toEqual([]);
    expect(invoices.checks[0]).toMatchObject({
      status: "fail",
      runbook: expect.any(String),
      comparison: { differences: [{ missing: "loaded" }, { missing: "loaded" }] },
    });
    expect((await get("datasets/demo.billing.invoices/contracts")).items).toMatchObject([{ number: 2 }, { number: 1 }]);
    await ok("DELETE", "sample");
    expect(await storedState()).toEqual(before);
  });

  test("real runs are never stored where removing it would delete them", async () => {
    await ok("POST", "sample");
    const { status, body } = await call("POST", "runs", { runs: [run("1", { dataset: "demo.sales.orders" })] });
    expect([status, body.error.message]).toEqual([
      409,
      "demo.sales.orders is sample data. Remove the sample data first.",
    ]);
  });
});

describe.skipIf(!hasSamples)("other projects' samples", () => {
  const paths = ["databricks-event-log", "dbt", "openlineage"].flatMap(samplesIn).map(({ path }) => path);

  test("each imports into one store or says why not, and importing all again changes nothing", async () => {
    const refused = [];
    const importAll = async () => {
      for (const path of paths)
        if ((await call("POST", "imports", readSample(path))).status !== 200) refused.push(path);
      return storedState();
    };
    const first = await importAll();
    expect(refused).toEqual([
      "dbt/jaffle-0.19/run_results.json",
      "dbt/no-manifest/run_results.build-1.9.json",
      "dbt/no-manifest/sources-1.9.json",
      "openlineage/marquez-food-delivery.template.json",
    ]);
    expect(await importAll()).toEqual(first);
    expect(await storedDataset("main.sales.orders_silver")).toMatchObject({
      health: "unhealthy",
      dropRate: 0.08,
      usualRate: 0.001,
    });
  });
});

test("a misspelt parameter is refused, so that staging's results cannot land in production", async () => {
  const runs = [{ dataset: "misdirected", id: "1", at: new Date().toISOString() }];
  const { status, body } = await call("POST", "runs?enviroment=staging", { runs });
  expect([status, body.error.message]).toEqual([400, 'Unknown parameter "enviroment". Did you mean "environment"?']);
  expect((await call("GET", "datasets/misdirected")).status).toBe(404);
});
