import { randomUUID } from "node:crypto";
import pg from "pg";
import { expect, test } from "vitest";
import { connect } from "@/bench/client";
import { errorsIn, readDuringIngest } from "@/bench/readers/crowd";
import { ADMIN } from "@/bench/server";
import { runOf } from "@/bench/workload";
import { dayOf } from "@/lib/model/time";
import { startServer } from "../support/server";

const DATASETS = 50;

async function newDatabase() {
  const [url, name] = [process.env.SLUICE_TEST_POSTGRES_URL, `readers_${randomUUID().replaceAll("-", "")}`];
  if (!url) throw new Error("Run these tests with `npm run test:services`, which starts PostgreSQL.");
  const client = new pg.Client(url);
  await client.connect();
  await client.query(`CREATE DATABASE ${name}`).finally(() => client.end());
  return new URL(`/${name}`, url).href;
}

test.concurrent.for(["SQLite", "PostgreSQL"])(
  "on %s, 50 readers of pages and the API meet no error during ingest, and no run is lost",
  async (store, { onTestFinished }) => {
    const server = await startServer({ env: store === "SQLite" ? {} : { SLUICE_DATABASE_URL: await newDatabase() } });
    const client = connect(server.url);
    onTestFinished(() => server.stop().finally(client.close));
    const token = new URL(server.setupLink).searchParams.get("token");
    await client.send("POST", "/api/v1/invitations/accept", { token, ...ADMIN });
    const yesterday = dayOf(Date.now()) - 1;
    await server.api.sendRuns(...Array.from({ length: DATASETS }, (_, index) => runOf(index, yesterday, true)));

    // Each reader and the writer then finish the request that they have open.
    const isEnough = ({ pages, errors }) => errors.length > 0 || pages.length >= 10;
    const { batches, errors } = await readDuringIngest(client, DATASETS, isEnough);

    expect(errors).toEqual([]);
    expect(errorsIn(server.output.stderr)).toEqual([]);
    expect(batches.length).toBeGreaterThan(0);
    const { totals } = await server.api.get("quarantine/queues");
    expect(totals).toMatchObject({ queues: DATASETS + batches.length, pending: DATASETS * (1 + batches.length) });
  },
);
