// OpenLineage ingest and lineage queries beside Marquez, each with a database of its own on one PostgreSQL.
import { deepStrictEqual } from "node:assert";
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { DAY, isoTime } from "@/lib/model/time";
import { startPostgres } from "@/scripts/postgres";
import type { Client } from "../client";
import { lineageEventOf, NAMESPACE } from "../lineage-events";
import { percentile, printTable, timed } from "../measure";
import { withServer } from "../server";
import { datasetName } from "../workload";
import { MARQUEZ_VERSION, startMarquez } from "./server";

/** Graphs that do not touch. Marquez answers with all that is near, so only at a root do both give the same datasets. */
const GRAPHS = [
  { root: 0, size: 25 },
  { root: 25, size: 475 },
];
const SENDERS = [1, 8];
const WARM_UP_NIGHTS = 2;
const NIGHTS = 2;
const QUERIES = { warmUp: 10, timed: 20 };
const MARQUEZ_DEPTH = 20;

type Pair<Each> = [sluice: Each, marquez: Each];

/** Each dataset is built from its parent in a binary tree, and from the one before that. */
function inputsOf(root: number, position: number): number[] {
  const parent = Math.floor((position - 1) / 2);
  return [parent, parent - 1].filter((input) => input >= 0).map((input) => root + input);
}

/** A run's two events are sent in order, by one sender. */
function runsOf(night: number): string[][] {
  const start = Date.now() - (30 - night) * DAY;
  return GRAPHS.flatMap(({ root, size }) =>
    Array.from({ length: size }, (_, position) => {
      const runId = randomUUID();
      return (["START", "COMPLETE"] as const).map((type, step) => {
        const at = isoTime(start + position * 2000 + step * 1000);
        return JSON.stringify(lineageEventOf(root + position, inputsOf(root, position), type, runId, at));
      });
    }),
  );
}

async function sendAll(client: Client, runs: string[][], senders: number): Promise<void> {
  const waiting = runs.values();
  const sender = async (): Promise<void> => {
    for (const events of waiting) for (const event of events) await client.send("POST", "/api/v1/lineage", event);
  };
  await Promise.all(Array.from({ length: senders }, sender));
}

function rowOf(work: string, [sluice, marquez]: Pair<number>): Record<string, string> {
  return {
    Work: work,
    "Sluice, ms": sluice.toFixed(2),
    [`Marquez ${MARQUEZ_VERSION}, ms`]: marquez.toFixed(2),
    Ratio: `${(marquez / sluice).toFixed(1)}x`,
  };
}

async function timeIngest([sluice, marquez]: Pair<Client>): Promise<Record<string, string>[]> {
  let night = 0;
  async function perEvent(nights: number, senders: number): Promise<Pair<number>> {
    const times: Pair<number> = [0, 0];
    for (const runs of Array.from({ length: nights }, () => runsOf(night++))) {
      const events = runs.flat().length * nights;
      times[0] += (await timed(() => sendAll(sluice, runs, senders))) / events;
      times[1] += (await timed(() => sendAll(marquez, runs, senders))) / events;
    }
    return times;
  }
  const rows = [rowOf("An event, 1 sender, just after start", await perEvent(WARM_UP_NIGHTS, 1))];
  for (const senders of SENDERS)
    rows.push(rowOf(`An event, ${senders} sender${senders > 1 ? "s" : ""}`, await perEvent(NIGHTS, senders)));
  return rows;
}

async function timeQuery([sluice, marquez]: Pair<Client>, root: number, size: number): Promise<Record<string, string>> {
  const name = datasetName(root);
  const node = encodeURIComponent(`dataset:${NAMESPACE}:${name}`);
  const asks: Pair<() => Promise<string>> = [
    () => sluice.send("GET", `/api/v1/datasets/${name}/impact`),
    () => marquez.send("GET", `/api/v1/lineage?nodeId=${node}&depth=${MARQUEZ_DEPTH}`),
  ];
  const { items }: { items: { name: string }[] } = JSON.parse(await asks[0]());
  const { graph }: { graph: { type: string; data: { name: string } }[] } = JSON.parse(await asks[1]());
  deepStrictEqual(
    new Set([name, ...items.map((item) => item.name)]),
    new Set(graph.filter(({ type }) => type === "DATASET").map(({ data }) => data.name)),
  );
  const times: Pair<number[]> = [[], []];
  for (let turn = 0; turn < QUERIES.warmUp + QUERIES.timed; turn++)
    for (const tool of [0, 1] as const) times[tool].push(await timed(asks[tool]));
  const median = (each: number[]): number => percentile(each.slice(QUERIES.warmUp), 0.5);
  return rowOf(`The lineage of ${size} datasets`, [median(times[0]), median(times[1])]);
}

async function execute(url: string, sql: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

export async function benchMarquez(): Promise<void> {
  const postgres = await startPostgres({ fsync: true });
  const folder = mkdtempSync(join(tmpdir(), "sluice-marquez-"));
  const urlOf = (database: string): string => new URL(database, postgres.url).href;
  // Compiling a query takes PostgreSQL longer than running any of these.
  await execute(postgres.url, "ALTER ROLE CURRENT_USER SET jit = off");
  for (const database of ["sluice", "marquez"]) await execute(postgres.url, `CREATE DATABASE ${database}`);
  const marquez = await startMarquez(urlOf("marquez"), folder);
  try {
    await withServer(
      folder,
      async (sluice) => {
        const rows = await timeIngest([sluice, marquez]);
        for (const database of ["sluice", "marquez"]) await execute(urlOf(database), "VACUUM ANALYZE");
        for (const { root, size } of GRAPHS) rows.push(await timeQuery([sluice, marquez], root, size));
        printTable("OpenLineage", rows);
        console.log(`\nPeak MiB: Sluice ${sluice.peakMib().toFixed(0)}, Marquez ${marquez.peakMib().toFixed(0)}.`);
      },
      { databaseUrl: urlOf("sluice") },
    );
  } finally {
    marquez.close();
    postgres.stop();
    rmSync(folder, { recursive: true });
  }
}
