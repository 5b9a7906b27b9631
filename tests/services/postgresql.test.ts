import { existsSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { removeFolder, runSluice, startServer, temporaryFolder } from "../support/server";

const POSTGRES = process.env.SLUICE_TEST_POSTGRES_URL;
if (!POSTGRES) throw new Error("Run these tests with `npm run test:services`, which starts PostgreSQL.");

async function administer(statement) {
  const client = new pg.Client(POSTGRES);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

async function serveOn(database, args = []) {
  const server = await startServer({ args, env: { SLUICE_DATABASE_URL: new URL(`/${database}`, POSTGRES).href } });
  onTestFinished(() => server.stop());
  return server;
}

test("the built server runs on PostgreSQL, and keeps its users and data there", async () => {
  await administer("CREATE DATABASE served");
  const first = await serveOn("served", ["--demo"]);
  const token = new URL(first.setupLink).searchParams.get("token");
  const admin = { token, name: "Test", email: "admin@example.com", password: "a long test password" };
  const [cookie] = (await first.api.call("POST", "invitations/accept", admin)).headers.get("set-cookie").split(";");
  const { healthy, unhealthy } = await first.api.get("overview");
  expect(Math.min(healthy, unhealthy)).toBeGreaterThan(0);
  expect(existsSync(join(first.dataDir, "sluice.db"))).toBe(false);
  expect((await first.stop()).code).toBe(0);

  const second = await serveOn("served");
  expect(second.setupLink).toBeUndefined();
  expect(await second.api.get("overview")).toMatchObject({ healthy, unhealthy });
  for (const path of ["/", "/datasets", "/drop-rates", "/pipelines", "/quarantine", "/lineage", "/settings/audit"]) {
    expect((await fetch(second.url + path, { headers: { cookie }, redirect: "manual" })).status, path).toBe(200);
  }
});

test("the server outlives the loss of its connections", async () => {
  await administer("CREATE DATABASE dropped");
  const server = await serveOn("dropped");
  await server.api.get("teams");
  await administer("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'dropped'");
  await expect.poll(async () => (await server.api.call("GET", "teams")).status, { timeout: 30_000 }).toBe(200);
});

test("a wrong password, a missing database and a user with no rights are each named, without the password", async () => {
  await administer("CREATE USER powerless PASSWORD 'not-to-be-shown'");
  const folder = temporaryFolder();
  onTestFinished(() => removeFolder(folder));
  for (const [change, cause] of [
    [{ password: "not-to-be-shown" }, "password authentication failed"],
    [{ pathname: "/missing" }, 'database "missing" does not exist'],
    [{ username: "powerless", password: "not-to-be-shown" }, "permission denied"],
  ]) {
    const env = { SLUICE_DATA_DIR: folder, SLUICE_DATABASE_URL: Object.assign(new URL(POSTGRES), change).href };
    const { code, stderr } = await runSluice(["serve", "--port", "0"], { env });
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(cause) });
    expect(stderr).not.toMatch(/not-to-be-shown|^\s+at /m);
  }
});
