import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { ADMIN_TOKEN, cleanEnvironment, ROOT, removeFolder, startServer, temporaryFolder } from "../support/server";

const execute = (program, args, cwd) =>
  promisify(execFile)(program, args, { cwd, env: cleanEnvironment(), maxBuffer: 1e8 });

async function packArchive(folder) {
  await execute("npm", ["pack", "--pack-destination", folder], ROOT);
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".tgz")),
  );
}

/** A repository of the work tree as it is now, so that changes not yet committed are tested too. */
async function makeRepository(folder) {
  const repository = join(folder, "sluice.git");
  const git = (...args) => execute("git", ["--git-dir", repository, "--work-tree", ROOT, ...args], ROOT);
  await execute("git", ["init", "--bare", repository], folder);
  await git("add", "--all");
  await git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--no-gpg-sign", "--message=Test");
  return `git+${pathToFileURL(repository)}`;
}

async function installAndUse(prepare) {
  const folder = temporaryFolder();
  onTestFinished(() => removeFolder(folder));
  const project = join(folder, "project");
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");
  await execute("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", await prepare(folder)], project);

  const server = await startServer({ bin: join(project, "node_modules/.bin/sluice") });
  onTestFinished(() => server.stop());
  const at = new Date().toISOString();
  const run = { dataset: "sales.installed_orders", id: "1", at, checks: [{ name: "has_id", status: "fail" }] };
  // The padding takes it to the child parser, which is a file of its own in the package.
  writeFileSync(join(project, "runs.json"), JSON.stringify({ runs: [run] }) + " ".repeat(3_000_000));
  expect(await server.sluice(["import", "runs.json"], { cwd: project })).toMatchObject({ code: 0 });
  expect(await server.api.get("overview")).toMatchObject({ unhealthy: 1 });

  writeFileSync(join(project, "ids.csv"), "id\n1\n1\n");
  writeFileSync(
    join(project, "ids.yml"),
    "{ dataset: ids, source: { path: ids.csv }, target: { path: out }, key: id }",
  );
  expect(await server.sluice(["check", "ids.yml"], { cwd: project })).toMatchObject({ code: 0 });
  expect((await server.api.get("quarantine?dataset=ids")).items).toMatchObject([{ reasons: ["unique_key"] }]);

  expect(await (await fetch(server.setupLink)).text()).toContain("Create admin");
  const page = await (
    await fetch(`${server.url}/datasets`, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } })
  ).text();
  expect(page).toContain("installed_orders");
  const assets = new Set(page.match(/(?<=(src|href)=")\/[^"]+\.(js|css|svg)(?=")/g));
  expect(new Set([...assets].map((path) => path.split(".").at(-1)))).toEqual(new Set(["js", "css", "svg"]));
  for (const asset of assets) expect((await fetch(server.url + asset)).status, asset).toBe(200);
}

test("installed outside the checkout from npm pack, it serves, imports and checks", () => installAndUse(packArchive));

test("so it does from a git URL, which builds it first", { tags: "long" }, () => installAndUse(makeRepository));
