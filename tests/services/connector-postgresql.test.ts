// What is particular to the PostgreSQL connector.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { collect } from "@/lib/engine/warehouse/connectors/driver";
import { openWarehouse } from "@/lib/engine/warehouse/open";
import { startRelay } from "../support/relay";
import { removeFolder, temporaryFolder } from "../support/server";
import { connectionTo, OPTIONS, withScratchSchema } from "../support/warehouses";

const scratch = withScratchSchema("postgresql");
const { url } = connectionTo("postgresql");
const ENDLESS = "SELECT generate_series(1, 2000000000), repeat('x', 100)";

async function open(address = url, options = {}) {
  const warehouse = await openWarehouse({ name: "shop", url: address }, { ...OPTIONS, ...options });
  onTestFinished(warehouse.close);
  return warehouse;
}

async function activityOf({ query }) {
  const [[pid]] = await query("SELECT pg_backend_pid()");
  const read = async () => (await scratch.run(`SELECT state, wait_event FROM pg_stat_activity WHERE pid = ${pid}`))[0];
  return { pid, activity: expect.poll(read, { timeout: 60_000 }) };
}

test("a session sees one snapshot, through failures too", async () => {
  const table = await scratch.create("growing", { id: "bigint" }, [[1]]);
  const { query, stream } = await open();
  await scratch.run(`INSERT INTO ${table} VALUES (2)`);
  await expect(query("SELECT 1 / 0")).rejects.toThrow("division by zero");
  expect(await query(`SELECT count(*) FROM ${table}`)).toEqual([["1"]]);
  expect(await collect(stream(`TABLE ${table}`))).toEqual([["1"]]);
});

test("a momentary session sees the present, and keeps no lock", async () => {
  const table = await scratch.create("reloaded", { id: "bigint" }, [[1]]);
  const { query } = await open(url, { momentary: true });
  expect(await query(`TABLE ${table}`)).toEqual([["1"]]);
  await scratch.run("BEGIN", `LOCK ${table} NOWAIT`, `UPDATE ${table} SET id = 2`, "COMMIT");
  expect(await query(`TABLE ${table}`)).toEqual([["2"]]);
});

test("a query can neither lift the read-only mode, nor write through a function", async () => {
  const table = await scratch.create("guarded", { id: "bigint" }, [[1]]);
  await scratch.run(`CREATE FUNCTION ${table}_empty() RETURNS void LANGUAGE sql AS 'DELETE FROM ${table}'`);
  const { query } = await open();
  await expect(query("SELECT set_config('transaction_read_only', 'off', true)")).rejects.toThrow("read-write");
  await expect(query(`SELECT ${table}_empty()`)).rejects.toMatchObject({ trouble: "denied" });
  expect(await scratch.run(`TABLE ${table}`)).toEqual([["1"]]);
});

test("answers and streams run on parallel workers", async () => {
  const table = await scratch.create("wide", { id: "bigint" }, [[1]]);
  await scratch.run(
    `CREATE FUNCTION ${table}_pid() RETURNS int LANGUAGE plpgsql PARALLEL SAFE AS 'BEGIN RETURN pg_backend_pid(); END'`,
  );
  const eager = [
    "parallel_setup_cost",
    "parallel_tuple_cost",
    "min_parallel_table_scan_size",
    "parallel_leader_participation",
  ];
  const warehouse = await open(`${url}?options=${eager.map((name) => `-c ${name}=0`).join(" ")}`);
  const { pid } = await activityOf(warehouse);
  const byWorker = `SELECT id FROM ${table} WHERE ${table}_pid() <> ${pid}`;
  // Other tests may hold all of the server's workers for a moment.
  await expect.poll(() => warehouse.query(byWorker), { timeout: 60_000 }).toEqual([["1"]]);
  await expect.poll(() => collect(warehouse.stream(byWorker)), { timeout: 60_000 }).toEqual([["1"]]);
});

test("the server's own styles do not reach a cell", async () => {
  const styles = [
    "DateStyle=German",
    "TimeZone=Asia/Kathmandu",
    "extra_float_digits=-5",
    "standard_conforming_strings=off",
  ];
  const { query } = await open(`${url}?options=${styles.map((style) => `-c ${style}`).join(" ")}`, {
    timezone: "+02:00",
  });
  expect(
    await query("SELECT '2026-03-04 00:00Z'::timestamptz, 0.1::float8 + 0.2, '\\n', '0044-03-15 BC'::date"),
  ).toEqual([["2026-03-04T02:00:00+02:00", "0.30000000000000004", "\\n", "-0043-03-15"]]);
});

test("a value larger than a page keeps its place in a stream", async () => {
  const rows = await collect((await open()).stream("SELECT repeat('é', n) FROM unnest('{1,200000,2}'::int[]) AS n"));
  expect(rows.map(([text]) => text.length)).toEqual([1, 200_000, 2]);
});

test("a slow reader holds the server back, and its timeout still ends the query", async () => {
  const stopping = new AbortController();
  const warehouse = await open(url, { signal: stopping.signal });
  const { activity } = await activityOf(warehouse);
  const pages = warehouse.stream(ENDLESS)[Symbol.asyncIterator]();
  await pages.next();
  const before = process.memoryUsage().heapUsed;
  await activity.toEqual(["active", "ClientWrite"]);
  await sleep(500);
  expect(process.memoryUsage().heapUsed - before).toBeLessThan(20e6);
  stopping.abort(new Error("Too late."));
  await activity.toEqual(["idle in transaction", "ClientRead"]);
  await expect(pages.next()).rejects.toThrow("Too late.");
});

test("a session is usable after a timeout, and a network that goes silent is one too", async () => {
  const { connection, freeze } = await startRelay(connectionTo("postgresql"));
  const { query } = await open(connection.url, { timeoutMs: 1000 });
  await expect(query("SELECT pg_sleep(100)")).rejects.toMatchObject({ trouble: "timeout" });
  expect(await query("SELECT 1")).toEqual([["1"]]);
  freeze();
  await expect(query("SELECT 1")).rejects.toMatchObject({ trouble: "timeout" });
  await expect(query("SELECT 1")).rejects.toMatchObject({ trouble: "down" });
});

test("a backend that is ended while idle is an error of the next statement", async () => {
  const warehouse = await open();
  const { pid, activity } = await activityOf(warehouse);
  await scratch.run(`SELECT pg_terminate_backend(${pid})`);
  await activity.toBeUndefined();
  await expect(warehouse.query("SELECT 1")).rejects.toMatchObject({ trouble: "down" });
});

test("an error that a function raises is not quoted, whatever its code", async () => {
  const raising = "BEGIN RAISE insufficient_privilege USING message = 'ada@example.com'; END";
  await scratch.run(`CREATE FUNCTION ${scratch.schema}.complain() RETURNS int LANGUAGE plpgsql AS $$${raising}$$`);
  const { query } = await open();
  await expect(query(`SELECT ${scratch.schema}.complain()`)).rejects.toThrow(/^(?!.*ada).*42501/);
  await expect(query("SELECT email::regclass FROM lower('ADA') AS email")).rejects.toThrow(/^(?!.*ada).*42P01/);
});

test("a wrong password is named, and the machine's own is never sent", async () => {
  const { password } = new URL(url);
  await expect(open(url.replace(password, "wrong"))).rejects.toThrow(
    /^Connection "shop".*password authentication failed/,
  );
  vi.stubEnv("PGPASSWORD", password);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(open(url.replace(`:${password}`, ""))).rejects.toThrow("the URL has none");
});

test("TLS is verified, against a given authority, unless that is turned off, and a cancellation uses it too", async () => {
  const folder = temporaryFolder();
  onTestFinished(() => removeFolder(folder));
  writeFileSync(join(folder, "ca.pem"), (await scratch.run("SELECT pg_read_file('server.crt')"))[0][0]);
  const trusting = `${url}?sslrootcert=${join(folder, "ca.pem")}`;
  await expect(open(`${url}?sslmode=require`)).rejects.toThrow("not from a trusted authority");
  await expect(open(trusting.replace("127.0.0.1", "localhost"))).rejects.toThrow("another host name");
  await expect(open(`${trusting}x`)).rejects.toThrow("ca.pemx, cannot be read");
  for (const address of [trusting, `${url}?sslmode=no-verify`]) {
    const { query, stream } = await open(address);
    for await (const _ of stream(ENDLESS)) break;
    expect(await query("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")).toEqual([["true"]]);
  }
});
