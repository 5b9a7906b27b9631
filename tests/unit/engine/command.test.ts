// The built `sluice check`, with no server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { stringify } from "yaml";
import { Contract } from "@/lib/model/contract/schema";
import { newSite } from "../../support/engine";
import { cleanEnvironment, ROOT, runSluice } from "../../support/server";

const DATA = "id,email\n1,ada@x.org\n2,classified\n3,cy@x.org,classified\n";
const HAS_EMAIL = { name: "has_email", condition: "email LIKE '%@%'", action: "quarantine" };
const ENDLESS = { name: "endless", query: "SELECT * FROM range(1000000000000) t(n) WHERE hash(n) = 1" };

const contractOf = (keys) =>
  stringify({ dataset: "shop.items", source: { path: "data.csv" }, target: { path: "silver" }, ...keys });

function newProject(keys, files = {}) {
  const site = newSite({ "data.csv": DATA, "c.yml": contractOf(keys), "tmp/.keep": "", ...files });
  const env = { SLUICE_DATA_DIR: site.path("home"), TMPDIR: site.path("tmp"), TZ: "Asia/Tokyo" };
  return {
    ...site,
    run: (...args) => runSluice(["check", "c.yml", ...args], { cwd: site.folder, env }),
    /** Starts a load that never ends, and waits until it holds the target. */
    async startEndless() {
      site.write({ "endless.yml": contractOf({ expectations: [ENDLESS] }) });
      const options = { cwd: site.folder, env: { ...cleanEnvironment(), ...env } };
      const child = spawn(join(ROOT, "dist/sluice.js"), ["check", "endless.yml", "--no-report"], options);
      onTestFinished(() => void child.kill("SIGKILL"));
      await once(child.stderr, "data");
      return child;
    },
  };
}

const MANUAL = readFileSync(join(ROOT, "docs/contracts.md"), "utf8");
const blockOf = (language) => new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(MANUAL)[1];
const draftsIn = (project) => readdirSync(project.path("silver")).filter((name) => name.includes("draft"));

test("the manual's example gives the report that the manual shows", async () => {
  const project = newProject(
    {},
    {
      "c.yml": blockOf("yaml"),
      "landing/orders-2026-03-16.csv": blockOf("csv"),
      "control/totals.csv": "day,expected_rows\n2026-03-16,5\n",
    },
  );
  expect(await project.run("--no-report")).toMatchObject({ code: 0, stdout: `${blockOf("text")}\n` });
  expect((await project.read("silver/orders/*.parquet"))[0][1]).toBe("2026-03-16 08:00:00+00");

  project.write({ "landing/orders-2026-03-16.csv": blockOf("csv").replace(/^5,.*\n/m, "") });
  const short = await project.run("--no-report");
  expect(short.code).toBe(1);
  expect(short.stdout).toMatch(
    /Stopped\.[\s\S]*2026-03-16: expected_rows expected 5, loaded 4, difference -1\.\n +→ Ask/,
  );
});

test("the manual names every key of a contract", () => {
  const keys = new Set();
  JSON.stringify(Contract.toJSONSchema({ io: "input" }), (name, value) => {
    if (name === "properties") for (const key of Object.keys(value)) keys.add(key);
    return value;
  });
  expect(keys.size).toBeGreaterThan(40);
  const others = ["warehouses", "streams", "quarantine-tables"].map((page) =>
    readFileSync(join(ROOT, `docs/${page}.md`), "utf8"),
  );
  const pages = [MANUAL, ...others].join("\n");
  expect([...keys].filter((key) => !new RegExp(`\`[^\`\n]*\\b${key}\\b[^\`\n]*\``).test(pages))).toEqual([]);
});

test.each([
  ["warn", 0, 'failures="0" errors="0"'],
  ["quarantine", 2, 'failures="0" errors="1"'],
])("a %s rule that throws exits %i, and no value reaches the report, JSON or JUnit", async (action, code, totals) => {
  const project = newProject({
    expectations: [HAS_EMAIL, { name: 'a<b&"c"', condition: "error(email)", where: "id = 2", action }],
  });
  const [report, json] = [
    await project.run("--dry-run", "--junit", "ci/a.xml"),
    await project.run("--dry-run", "--json"),
  ];
  const junit = readFileSync(project.path("ci/a.xml"), "utf8");
  expect([report.code, json.code]).toEqual([code, code]);
  expect(JSON.stringify([report, json, junit])).not.toContain("classified");
  expect(junit).toContain(`<testsuites tests="3" ${totals}`);
  expect(junit).toContain('name="a&#60;b&#38;&#34;c&#34;"');
  expect(JSON.parse(json.stdout).runs[0].quarantine).toEqual([
    { reasons: ["has_email"], origin: "data.csv:2" },
    { reasons: ["well_formed"], origin: "data.csv:3" },
  ]);
  expect([...project.list("silver"), ...project.list("home"), ...project.list("tmp")]).toEqual([]);
});

test("with no server the run is kept for later, and the exit code speaks of the data", async () => {
  const project = newProject({ expectations: [{ ...HAS_EMAIL, action: "fail" }] });
  const { code, stderr } = await project.run("--junit", "a.xml");
  expect(code).toBe(1);
  expect(stderr).toMatch(/Not reported[\s\S]*1 report is kept in/);
  expect(readFileSync(project.path("a.xml"), "utf8")).toContain('<failure message="1 failing row of 2 (50%)."/>');
  expect(project.list("silver")).toEqual([]);
});

test("--input and --out take the places of the source and the target", async () => {
  const project = newProject(
    { source: { path: "data.csv", format: "csv" }, expectations: [HAS_EMAIL] },
    {
      "new.jsonl": '{"id":7,"email":"a@x.org"}\n{"id":8,"email":"none"}\n',
    },
  );
  expect((await project.run("--input", "new.jsonl", "--out", "out", "--no-report")).code).toBe(0);
  expect(await project.read("out/accepted.parquet")).toEqual([["7", "a@x.org"]]);
  expect(await project.read("out/quarantined.parquet")).toEqual([["8", "none", "[has_email]", "new.jsonl:2", null]]);
  expect(project.list("silver")).toEqual([]);
});

test.each([
  [["--input", "gone.csv"], "No file matches"],
  [["--out", "data.csv"], "Cannot write to"],
  [["--timeout", "soon"], "--timeout"],
  [["--dry-run", "--junit", "data.csv/a.xml"], "data.csv"],
])("%j exits 2 with its cause", async (args, cause) => {
  const { code, stderr } = await newProject({}).run(...args);
  expect(code).toBe(2);
  expect(stderr.trim().split("\n").at(-1)).toMatch(new RegExp(`^sluice: .*${cause}`));
});

test("two checks at once publish a key only once", async () => {
  const project = newProject({ key: "id" }, { "a.csv": "id\n1\n2\n", "b.csv": "id\n2\n3\n" });
  const results = await Promise.all(["a.csv", "b.csv"].map((input) => project.run("--input", input, "--no-report")));
  expect(results.map(({ code }) => code)).toEqual([0, 0]);
  expect((await project.read("silver/*.parquet")).flat().sort()).toEqual(["1", "2", "3"]);
});

test("a load that is killed publishes nothing, and the one that waited for it goes on", async () => {
  const project = newProject({});
  const child = await project.startEndless();
  const waits = vi.fn(() => child.kill("SIGKILL"));
  const contract = { source: { path: "data.csv" }, target: { path: "silver" } };
  expect(draftsIn(project)).toHaveLength(1);
  await project.check(contract, { delivery: "next", input: project.path("data.csv"), onProgress: waits });
  expect(waits.mock.calls[0][0]).toContain("Waiting for another load");
  expect(project.list("silver")).toEqual(["delivery-next.parquet"]);
  expect(draftsIn(project)).toEqual([]);
});

test("a load that is told to end leaves no rows behind", async () => {
  const project = newProject({});
  const child = await project.startEndless();
  child.kill("SIGTERM");
  expect(await once(child, "close")).toEqual([null, "SIGTERM"]);
  expect([...project.list("silver"), ...project.list("tmp"), ...draftsIn(project)]).toEqual([]);
});

test.each([
  ["--timeout", "1s", ENDLESS, 2],
  ["--memory", "64", { name: "vast", condition: "list_max(range(id * 20000000)) > 0" }, 2],
  [
    "--timeout",
    "1s",
    { name: "deaf", condition: "levenshtein(repeat('a', id * 200000), repeat('b', 300000)) > 0" },
    "execve" in process ? 2 : null,
  ],
])("%s %s ends %j, and nothing is published", async (option, value, rule, code) => {
  const project = newProject({ expectations: [rule] });
  const result = await project.run(option, value, "--no-report");
  expect(result).toMatchObject({ code, stdout: expect.stringContaining(`Raise it with ${option}.`) });
  expect([...project.list("silver"), ...project.list("tmp")]).toEqual([]);
});
