// @module-tag long
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, test } from "vitest";
import { newSite } from "../support/engine";
import { runSluice, startServer } from "../support/server";
import { newStoreOnPostgres, query } from "../support/workers";
import { startWorkload } from "./support/workload";

test("a second server on a SQLite folder is refused, and the first goes on undisturbed", async (context) => {
  const { clients, server, verify } = await startWorkload(context, {});
  const announced = () => readFileSync(join(server.dataDir, "server.json"), "utf8");
  const before = announced();
  // The first then has scratch files, which a server that starts would clear away.
  await clients.until(() => clients.kindsUnderWay().includes("repair"), "a repair");
  expect(await server.sluice(["serve", "--port", "0"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`Another Sluice is using ${server.dataDir}.`),
  });
  await verify();
  expect([clients.refusals, announced(), server.output.stderr]).toEqual([[], before, ""]);
});

async function onSqlite(dataDir, statement) {
  const database = new Database(join(dataDir, "sluice.db"));
  const rows = database.prepare(statement).all();
  database.close();
  return rows;
}

test.for(["SQLite", "PostgreSQL"])("on %s, a store written by a newer version is refused unchanged", async (store) => {
  const dataDir = newSite().path("data");
  const env = { SLUICE_DATA_DIR: dataDir, ...(store === "PostgreSQL" && (await newStoreOnPostgres())) };
  const { SLUICE_DATABASE_URL: url } = env;
  const ask = (statement) => (url ? query(url, statement) : onSqlite(dataDir, statement));
  async function contents() {
    const tables = await ask(
      url
        ? "SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public' ORDER BY 1"
        : "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY 1",
    );
    const rows = {};
    for (const { name } of tables) rows[name] = await ask(`SELECT * FROM "${name}"`);
    return rows;
  }
  const older = await startServer({ dataDir, env });
  const checks = [{ name: "unique_id", status: "pass" }];
  await older.api.sendRuns({ dataset: "sales.orders", id: "1", at: new Date().toISOString(), checks });
  await older.stop();
  await ask(`INSERT INTO "Migration" VALUES ('9999_future') RETURNING name`);
  const before = await contents();
  expect(before.Run).toHaveLength(1);

  expect(await runSluice(["serve", "--port", "0"], { env })).toMatchObject({
    code: 2,
    stderr: "sluice: This store was written by a newer Sluice (migration 9999_future). Upgrade to open it.\n",
  });
  expect(await contents()).toEqual(before);
});
