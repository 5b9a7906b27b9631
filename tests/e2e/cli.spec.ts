import { once } from "node:events";
import { existsSync, mkdirSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { ADMIN_TOKEN, removeFolder, runSluice, startServer, temporaryFolder } from "../support/server";
import { ADMIN, test as base, expect } from "./fixtures";

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  folder: async ({}, use) => {
    const folder = temporaryFolder();
    await use(folder);
    removeFolder(folder);
  },
});

const record = (dataset, id = "1") => ({
  dataset,
  id,
  at: "2026-01-02T02:04:11Z",
  checks: [{ name: "has_id", passed: 9, failed: 0 }],
});
const runsFile = (...datasets) => JSON.stringify({ runs: datasets.map((dataset) => record(dataset)) });

function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** Some other program on a loopback port, which agrees to everything and notes what it is sent. */
async function startStranger(port = 0) {
  const requests = [];
  const stranger = createServer(({ method, url }, response) => {
    requests.push(`${method} ${url}`);
    response.end("{}");
  }).listen(port, "127.0.0.1");
  await once(stranger, "listening");
  return { requests, port: stranger.address().port, stop: () => stranger.close().closeAllConnections() };
}

test.describe("sluice import", () => {
  test("needs no settings on the server's machine, and says what was added or already known", async ({
    server,
    folder,
  }) => {
    writeFiles(folder, { "runs.json": runsFile("a.one", "a.two") });
    const first = await server.sluice(["import", "runs.json"], { cwd: folder });
    expect(first).toMatchObject({ code: 0, stderr: "Sending runs.json…\n" });
    expect(first.stdout).toMatch(/✓ runs\.json .*into production[\s\S]*runs +2 added\n/i);
    expect((await server.sluice(["import", "runs.json"], { cwd: folder })).stdout).toMatch(
      /runs +0 added, 2 already known/i,
    );
  });

  test("takes folders and gzip, and goes on after a file that is broken, missing or too large", async ({
    server,
    folder,
  }) => {
    writeFiles(folder, {
      "in/a.json": '{"runs": [',
      "in/b.json.gz": gzipSync(runsFile("a.one")),
      "in/notes.txt": "",
      "large.json": "",
      "huge.json": "",
    });
    truncateSync(join(folder, "large.json"), 257 * 1024 * 1024);
    truncateSync(join(folder, "huge.json"), 2049 * 1024 * 1024);
    const args = ["import", "missing.json", "huge.json", "large.json", "in", "--environment", "staging", "--json"];
    const { code, stdout, stderr } = await server.sluice(args, { cwd: folder });
    expect(code).toBe(2);
    expect(JSON.parse(stdout).files).toMatchObject([
      { file: "missing.json", error: { code: "not_found" } },
      { file: "huge.json", error: { message: expect.stringMatching(/2 GiB|2,?048 MiB/) } },
      { file: "large.json", error: { message: expect.stringContaining("256 MiB") } },
      { file: "in/a.json", error: { message: expect.stringContaining("a.json") } },
      { file: "in/b.json.gz", account: { environments: ["staging"] } },
    ]);
    expect(stderr).not.toContain("huge.json");
  });

  test("sends a file large enough for the child parser, and explains a refusal that comes while sending", async ({
    server,
    folder,
  }) => {
    const lines = Array.from({ length: 30_000 }, (_, id) => JSON.stringify(record(`a.t${id % 50}`, String(id))));
    writeFiles(folder, { "runs.jsonl": lines.join("\n") });
    const refused = await server.sluice(["import", "runs.jsonl"], {
      cwd: folder,
      env: { SLUICE_URL: server.url, SLUICE_TOKEN: "wrong" },
    });
    expect(refused).toMatchObject({ code: 2, stdout: expect.stringContaining("refused SLUICE_TOKEN") });
    const sent = await server.sluice(["import", "runs.jsonl"], { cwd: folder });
    expect(sent).toMatchObject({ code: 0, stdout: expect.stringContaining("30,000 added") });
  });

  test("keeps the local token to its own server, and reaches another with SLUICE_URL and SLUICE_TOKEN", async ({
    server,
    api,
    folder,
  }) => {
    writeFiles(folder, { "runs.json": runsFile("a.one") });
    expect(statSync(join(server.dataDir, "server.json")).mode & 0o777).toBe(0o600);
    const stranger = await startStranger();
    const astray = await server.sluice(["import", "runs.json"], {
      cwd: folder,
      env: { SLUICE_URL: `http://127.0.0.1:${stranger.port}` },
    });
    stranger.stop();
    expect(astray).toMatchObject({ code: 2, stderr: expect.stringContaining("needs SLUICE_TOKEN") });
    expect(stranger.requests).toEqual([]);
    const { token } = await api.ok("POST", "tokens", { name: "ci", role: "ingest" });
    const env = { SLUICE_DATA_DIR: folder, SLUICE_URL: `${server.url}/`, SLUICE_TOKEN: `${token}\n` };
    expect((await runSluice(["import", "runs.json"], { cwd: folder, env })).code).toBe(0);
  });

  test("says that a killed server is not running, and sends no file to what took its port", async ({ folder }) => {
    writeFiles(folder, { "runs.json": runsFile("a.one") });
    const killed = await startServer({ dataDir: folder });
    await killed.stop("SIGKILL");
    const notRunning = { code: 2, stderr: expect.stringContaining("Sluice is not running") };
    expect(await killed.sluice(["import", "runs.json"], { cwd: folder })).toMatchObject(notRunning);
    const stranger = await startStranger(Number(new URL(killed.url).port));
    expect(await killed.sluice(["import", "runs.json"], { cwd: folder }).finally(stranger.stop)).toMatchObject(
      notRunning,
    );
    expect(stranger.requests).toEqual(["GET /api/v1/me"]);
  });
});

test.describe("sluice serve", () => {
  test("names the cause when it cannot start", async ({ server, folder }) => {
    const { port } = new URL(server.url);
    writeFiles(folder, { file: "", "broken/sluice.db": "These bytes are not a database." });
    for (const [args, env, cause] of [
      [["--port", port], {}, `Port ${port} is in use`],
      [[], { PORT: "http" }, 'a number from 0 to 65535, not "http"'],
      [[], { SLUICE_DATA_DIR: server.dataDir }, "Another Sluice is using"],
      [[], { SLUICE_DATA_DIR: join(folder, "file") }, "Cannot open the store in"],
      [[], { SLUICE_DATA_DIR: join(folder, "broken") }, "not a database"],
      [[], { SLUICE_DATABASE_URL: "mysql://127.0.0.1/sluice" }, "must look like postgresql://"],
      [[], { SLUICE_DATABASE_URL: "postgresql://me:se/cret#@127.0.0.1/sluice" }, "SLUICE_DATABASE_URL"],
      [[], { SLUICE_PUBLIC_URL: "sluice.example.com" }, "SLUICE_PUBLIC_URL must look like"],
      [[], { SLUICE_PUBLIC_URL: "https://sluice.example.com", SLUICE_ADMIN_TOKEN: "short" }, "at least 24 characters"],
      [["--prot", "1"], {}, "Did you mean --port?"],
    ]) {
      const { code, stderr } = await runSluice(["serve", ...args], {
        env: { SLUICE_DATA_DIR: folder, PORT: "0", ...env },
      });
      expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(cause) });
      expect(stderr).not.toMatch(/^\s+at |cret/m);
    }
    expect((await server.sluice(["reset-password", "nobody@example.com"])).stderr).toContain("There is no user");
  });

  test("finishes an open request before it stops, and has its data at the next start", async ({ folder }) => {
    const first = await startServer({ dataDir: folder });
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, expect: "100-continue" };
    const upload = request(`${first.url}/api/v1/runs`, { method: "POST", headers });
    await once(upload, "continue");
    const stopping = first.stop();
    await expect.poll(() => first.output.stderr).toContain("Stopping");
    const [response] = await once(upload.end(runsFile("a.one")), "response");
    expect(response.resume().statusCode).toBe(200);
    expect((await stopping).code).toBe(0);
    expect(existsSync(join(folder, "server.json"))).toBe(false);

    const second = await startServer({ dataDir: folder });
    const again = await second.api.sendRuns(record("a.one")).finally(() => second.stop());
    expect(again.lines).toContainEqual(expect.objectContaining({ added: 0, known: 1 }));
    expect(second.setupLink).not.toBe(first.setupLink);
  });
});

test("sluice reset-password lets a locked-out admin back in", async ({ page, server }) => {
  await page.context().clearCookies();
  await page.goto((await server.sluice(["reset-password", ADMIN.email])).stdout.trim());
  await page.getByLabel("Password").fill("another long password");
  await page.getByRole("button", { name: "Set password" }).click();
  await expect(page).toHaveURL("/");
});
