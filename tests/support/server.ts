// The built `sluice` command, run as a user would run it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const ADMIN_TOKEN = "an-admin-token-for-the-tests-only";

export const temporaryFolder = () => mkdtempSync(join(tmpdir(), "sluice-test-"));
export const removeFolder = (folder) => rmSync(folder, { recursive: true, force: true });

/** A developer's own settings must never point a test at their real server, store or npm run. */
export function cleanEnvironment() {
  const isOwn = (name) => /^(SLUICE_|PORT$|NODE_ENV$|INIT_CWD$|FORCE_COLOR$|VITEST|npm_(?!config_))/.test(name);
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOwn(name)));
}

function launch(args, { env = {}, cwd = undefined, bin = join(ROOT, "dist/sluice.js") } = {}) {
  const child = spawn(bin, args, { cwd, env: { ...cleanEnvironment(), ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  return { child, output, ended: once(child, "close").then(([code]) => ({ code, ...output })) };
}

/** Gives `{ code, stdout, stderr }`. */
export const runSluice = (args, options) => launch(args, options).ended;

/** Calls a server's API. A path without a leading slash is under /api/v1. */
export function apiOf(url, token = ADMIN_TOKEN) {
  async function call(method, path, body?) {
    const isRaw = typeof body === "string" || body instanceof Uint8Array;
    const response = await fetch(new URL(path, `${url}/api/v1/`), {
      method,
      headers: { authorization: `Bearer ${token}` },
      body: isRaw || body === undefined ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.startsWith("application/json");
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : text };
  }
  /** Like `call`, but it must succeed, and gives only the body. */
  async function ok(method, path, body?) {
    const response = await call(method, path, body);
    if (response.status >= 300) throw new Error(`${method} ${path} answered ${response.status}: ${response.text}`);
    return response.body;
  }
  return {
    call,
    ok,
    get: (path) => ok("GET", path),
    sendRuns: (...runs) => ok("POST", "runs", { runs }),
    importText: (name, text) => ok("POST", `imports?name=${encodeURIComponent(name)}`, text),
  };
}

/** Starts `sluice serve` on a free port, and on an empty data folder unless one is given. */
export async function startServer({ args = [], env = {}, dataDir: given = undefined, bin = undefined } = {}) {
  const dataDir = given ?? temporaryFolder();
  const { child, output, ended } = launch(["serve", "--port", "0", ...args], {
    bin,
    cwd: tmpdir(),
    env: { SLUICE_DATA_DIR: dataDir, SLUICE_ADMIN_TOKEN: ADMIN_TOKEN, ...env },
  });
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on("data", () => {
      const welcome = /running at (\S+)[\s\S]*\n\n$/.exec(output.stdout);
      if (welcome) resolve(welcome[1]);
    });
    ended.then(({ stderr }) => reject(new Error(`sluice serve ended:\n${stderr}`)), reject);
  });
  return {
    url,
    dataDir,
    pid: child.pid,
    output,
    setupLink: /\S+\/setup\?\S+/.exec(output.stdout)?.[0],
    api: apiOf(url),
    /** Runs the CLI on this server's machine, with no URL or token. */
    sluice: (command, options = {}) =>
      runSluice(command, { bin, ...options, env: { SLUICE_DATA_DIR: dataDir, ...options.env } }),
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      const result = await ended;
      if (!given) removeFolder(dataDir);
      return result;
    },
  };
}
