// Input past each limit, sent to the built server and command line under a cap on memory.
// @module-tag long
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { Agent, createServer, request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { DuckDBInstance } from "@duckdb/node-api";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { LIMITS } from "@/lib/model/limits";
import { ADMIN_TOKEN, apiOf, ROOT, removeFolder, startServer, temporaryFolder } from "../support/server";

const MIB = 2 ** 20;
/** In KiB. Children inherit it. */
const CAP = "ulimit -d 786432";
const RATE = 60;
const LINE = `${"0123456789".repeat(10)}\n`;

/** 4 GiB of one text, in about 4 MiB. */
const bombOf = (text) => Buffer.concat(Array(512).fill(gzipSync(Buffer.alloc(8 * MIB, text))));
const nested = (depth) => `{"runs":${"[".repeat(depth)}${"]".repeat(depth)}}`;
const LAUGHS = Array.from({ length: 12 }, (_, level) => `a${level + 1}: &a${level + 1} [${`*a${level},`.repeat(9)}]`);
const CONTRACTS = [
  ["size", `dataset: a\n${"#\n".repeat(MIB)}`, /1 MiB/],
  ["nesting", `dataset: ${"[".repeat(400_000)}`, /more than 64 levels/],
  ["aliases written out", ["a0: &a0 ha", ...LAUGHS].join("\n"), /aliases written out, it is over 8 MiB/],
  ["aliases", `a: &a 1\nb: [${"*a,".repeat(5001)}]`, /up to 5,000 aliases/],
];

// The store makes no difference to any of this.
describe.skipIf(process.platform !== "linux" || process.env.SLUICE_TEST_POSTGRES_URL)("under a memory cap", () => {
  let [server, folder, bomb] = [];

  function write(name, content, options?) {
    writeFileSync(join(folder, name), content, options);
    return join(folder, name);
  }

  /** Sends with no stated length, until the server answers. */
  async function post(path, chunks, headers = {}) {
    const sending = request(`${server.url}/api/v1/${path}`, {
      method: "POST",
      // Its own connection, since one whose body was refused halfway is of no use to the next request.
      agent: new Agent({ keepAlive: true }),
      headers: { authorization: `Bearer ${ADMIN_TOKEN}`, ...headers },
    });
    const answered = once(sending, "response");
    sending.on("error", () => undefined);
    for (const chunk of chunks)
      if (await Promise.race([answered, new Promise((resolve) => sending.write(chunk, () => resolve(false)))])) break;
    sending.end();
    const [response] = await answered;
    const { error } = await json(response);
    sending.destroy();
    return `${response.statusCode} ${error?.message}`;
  }

  async function refusalOf(...command) {
    const { code, stdout, stderr } = await server.sluice(command, { cwd: folder });
    expect(code, stderr).toBe(2);
    return stdout + stderr;
  }

  beforeAll(async () => {
    [folder, bomb] = [temporaryFolder(), bombOf(LINE)];
    const bin = write("sluice", `#!/bin/sh\n${CAP}\nexec "${join(ROOT, "dist/sluice.js")}" "$@"\n`, { mode: 0o755 });
    server = await startServer({ bin, env: { SLUICE_REQUESTS_PER_MINUTE: `${RATE}` } });
  });
  afterEach(async () => {
    expect((await server.api.call("GET", "/api/health")).status).toBe(200);
    expect((await server.api.get("datasets")).items).toEqual([]);
  });
  afterAll(async () => {
    await server?.stop();
    removeFolder(folder);
  });

  test("a process cannot take a GiB", () => {
    const { stderr } = spawnSync("sh", ["-c", `${CAP}; "${process.execPath}" -e "Buffer.alloc(2 ** 30)"`]);
    expect(String(stderr)).toMatch(/allocat/i);
  });

  test.each([
    ["imports", /^413 .*256 MiB/],
    ["runs", /^413 .*32 MiB/],
    ["contracts", /^413 .*1 MiB/],
  ])("4 GiB sent to %s are refused, plain or gzipped", async (path, refusal) => {
    expect(await post(path, Array(4096).fill(Buffer.alloc(MIB, LINE)))).toMatch(refusal);
    expect(await post(path, [bomb], { "content-encoding": "gzip" })).toMatch(refusal);
  });

  test.each(["text", "[{ message: text }]"])(
    "a small Parquet file that repeats one long %s is refused",
    async (cell) => {
      const path = join(folder, "bomb.parquet");
      const connection = await (await DuckDBInstance.create()).connect();
      const rows = `SELECT ${cell} AS failure_reasons FROM (SELECT repeat('x', 150000) AS text), range(2048)`;
      await connection.run(`COPY (${rows}) TO '${path}' (COMPRESSION zstd)`);
      expect(await post("imports", [readFileSync(path)])).toMatch(
        /^413 .*As JSON, its rows are over the limit of 256 MiB/,
      );
    },
  );

  test("deep JSON is refused, small or large", async () => {
    expect(await post("imports", [nested(LIMITS.jsonDepth)])).toMatch(/^400 .*more than 500 levels/);
    expect(await post("runs", [nested(15 * MIB)])).toMatch(/^400 .*more than 500 levels/);
    expect(await post("contracts", [nested(400_000)])).toMatch(/^400 .*more than 500 levels/);
    expect(await post("profiles", [`{"a":[${"{},".repeat(5 * MIB)}1]}`])).toMatch(/^413 .*1,000,000 objects/);
  });

  test("a small file with a wide header and many short rows does not grow with their product", async () => {
    const [names, rows] = [Array.from({ length: 8000 }, (_, index) => `c${index}`), "x\n".repeat(20_000)];
    expect(await post("imports", [`event_type,${names}\n${rows}`])).toMatch(/^200 /);
    expect(await post("imports", [`failure_reasons${",".repeat(60_000)}\n${rows}`])).toMatch(/^400 .*--at/);
    expect(await post("imports", [`failure_reasons,${names}\n`])).toMatch(/^413 .*4,000 columns/);
    const manifest = { schema: { columns: ["event_type", ...names].map((name) => ({ name })) } };
    const result = { data_array: Array(50_000).fill([]) };
    const statement = { statement_id: "1", status: { state: "SUCCEEDED" }, manifest, result };
    expect(await post("imports", [JSON.stringify(statement)])).toMatch(/^400 .*fewer cells/);
  });

  test.each(CONTRACTS)("a contract past the limit on %s is refused by both", async (_, text, refusal) => {
    const sent = { text };
    expect(await post("contracts", [JSON.stringify(sent)])).toMatch(refusal);
    expect(await refusalOf("check", write("c.yml", text))).toMatch(refusal);
  });

  test("sluice import names the limit that each file passes, and the server keeps none of them", async () => {
    truncateSync(write("huge.json", "["), LIMITS.uploadBytes + 1);
    const said = await refusalOf("import", "huge.json", write("bomb.json.gz", bomb), write("deep.json", nested(MIB)));
    for (const refusal of [/over the limit of/, /unpacks to over the limit of 256 MiB/, /more than 500 levels/])
      expect(said).toMatch(refusal);
    expect(readdirSync(server.dataDir, { recursive: true }).filter((name) => /input/.test(name))).toEqual([]);
  });

  test("sluice check refuses a gzip bomb and a line or an open quote that outgrows the reader", async () => {
    const check = (input) => refusalOf("check", write("c.yml", "dataset: a\n"), "--dry-run", "--input", input);
    expect(await check(write("bomb.csv.gz", bomb.subarray(0, bomb.length / 8)))).toMatch(/unpacks to over 256 MiB/);
    expect(await check(write("line.csv", `a,b\n1,2\n3,${"x".repeat(40 * MIB)}\n`))).toMatch(/over 2 MB/);
    expect(await check(write("quote.csv", `a\n1\n"open\n${LINE.repeat(400_000)}`))).toMatch(/line 3 is over 2 MB/);
  });

  test("a report that a proxy refused as too large is kept, and sluice resend delivers it", async () => {
    const proxy = createServer((_, response) => response.writeHead(413).end()).listen(0, "127.0.0.1");
    onTestFinished(() => void proxy.close());
    await once(proxy, "listening");
    const env = { SLUICE_URL: `http://127.0.0.1:${proxy.address().port}`, SLUICE_TOKEN: ADMIN_TOKEN };
    write("rows.csv", "id,n\n1,1\n2,x\n");
    const contract = write(
      "kept.yml",
      "dataset: kept\nsource: { path: rows.csv }\ncolumns: { id: integer, n: integer }",
    );
    const { stderr } = await server.sluice(["check", contract, "--environment", "staging"], { env });
    const [, outbox] = /sluice resend "(.*)"/.exec(stderr);
    expect((await server.sluice(["resend", outbox], { env })).code).toBe(2);
    expect(await server.sluice(["resend", outbox])).toMatchObject({ code: 0 });
    expect((await server.api.get("datasets/kept/runs?environment=staging")).items).toMatchObject([
      { rows: { received: 2, quarantined: 1 } },
    ]);
    expect(readdirSync(outbox)).toEqual([]);
  });

  test("a token past its rate is told when to return, others carry on, and the command line waits", async () => {
    const { token } = await server.api.ok("POST", "tokens", { name: "eager", role: "ingest" });
    const answers = [];
    while (answers.length < 3 * RATE && answers.at(-1)?.status !== 429)
      answers.push(await apiOf(server.url, token).call("POST", "runs", { runs: [] }));
    expect(answers.length).toBeGreaterThan(RATE);
    expect(answers.at(-1).body.error.message).toMatch(/^This token is over the limit of 60 requests a minute/);
    expect(answers.at(-1).headers.get("retry-after")).toBe("1");
    await server.api.get("overview");
    const files = ["1", "2", "3"].map((name) => write(`${name}.json`, '{"runs":[]}'));
    const { code } = await server.sluice(["import", ...files], {
      env: { SLUICE_URL: server.url, SLUICE_TOKEN: token },
    });
    expect(code).toBe(0);
  });
});
