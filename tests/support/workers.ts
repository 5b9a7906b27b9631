// Built servers and workers, and a table that holds a check up for as long as a test likes.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import pg from "pg";
import { expect, onTestFinished } from "vitest";
import { cleanEnvironment, ROOT, removeFolder, temporaryFolder } from "./server";

export const eventually = (read) => expect.poll(read, { timeout: 120_000, interval: 100 });

export async function query(url, statement) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

/** Gives its URL, and how to drop it. */
export async function newDatabase() {
  const [server, name] = [process.env.SLUICE_TEST_POSTGRES_URL, `test_${randomUUID().replaceAll("-", "")}`];
  if (!server) throw new Error("Run these tests with `npm run test:services`, which starts PostgreSQL.");
  await query(server, `CREATE DATABASE ${name}`);
  return { url: new URL(`/${name}`, server).href, drop: () => query(server, `DROP DATABASE ${name} WITH (FORCE)`) };
}

/** The settings of a server whose store is in the database at `url`, or in a new one. */
export async function newStoreOnPostgres(url = undefined) {
  return { SLUICE_DATABASE_URL: url ?? (await newDatabase()).url, SLUICE_SECRET_KEY: randomUUID() };
}

/** A database whose table `stock` has two rows. Reading it sleeps until `open`, and `readers` counts who is at it. */
export async function newSlowTable() {
  const { url, drop } = await newDatabase();
  onTestFinished(drop);
  await query(
    url,
    `CREATE SEQUENCE door;
    CREATE FUNCTION wait_for_door() RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
      WHILE NOT (SELECT is_called FROM door) LOOP PERFORM pg_sleep(0.1); END LOOP; RETURN true; END $$;
    CREATE VIEW stock AS SELECT id::bigint FROM generate_series(1, 2) id WHERE wait_for_door()`,
  );
  const asleep = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'";
  return {
    url,
    contract: { source: { connection: "shop", table: "stock" }, target: undefined, columns: { id: { min: 1 } } },
    readers: async () => (await query(url, asleep)).length,
    open: () => query(url, "SELECT nextval('door')"),
  };
}

/** Starts `sluice worker` with a data folder of its own, and waits until a server has heard from it. */
export async function startWorker(args, env) {
  const dataDir = temporaryFolder();
  const child = spawn(join(ROOT, "dist/sluice.js"), ["worker", ...args], {
    env: { ...cleanEnvironment(), SLUICE_DATA_DIR: dataDir, ...env },
  });
  const worker = { dataDir, pid: child.pid, log: "", ended: once(child, "exit").then(([code]) => code) };
  child.stderr.setEncoding("utf8").on("data", (text) => (worker.log += text));
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await worker.ended;
    removeFolder(dataDir);
  });
  await eventually(() => worker.log).toMatch(/Connected to|sluice: /);
  return worker;
}
