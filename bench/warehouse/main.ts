// `sluice check` against other tools on one PostgreSQL table, as whole processes on the same server and checks.
// `npm run bench -- warehouse 1M,text` runs the cases that hold all those words. BENCH_PEERS=none leaves only Sluice.
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { from as copyFrom } from "pg-copy-streams";
import { startPostgres } from "@/scripts/postgres";
import { type Case, choose, nameOf } from "../checks/cases";
import type { Entrant, Lap } from "../checks/entrant";
import { type Job, jobOf } from "../checks/job";
import { type Peer, peerEntrants } from "../checks/peers";
import { fastestOf, medianOf, type Standing, verifyCounts } from "../checks/race";
import { sluiceCounts, sluiceEntrant } from "../checks/sluice";
import { printTable } from "../measure";

const CAP_SECONDS = 400;
/** A peer that is this slow is run only once. */
const SLOW_SECONDS = 40;
const TURNS = 3;

const CASES: Case[] = [
  { rows: 10_000, key: "integer" },
  { rows: 1_000_000, key: "integer" },
  { rows: 1_000_000, key: "text" },
  { rows: 10_000_000, key: "integer" },
].map((size) => ({ ...size, width: "30 checks", format: "csv", work: "count" }) as Case);

const PEERS: Peer[] = [
  {
    tool: "Soda Core",
    script: "run_soda",
    packages: ["soda-core==4.28.0", "soda-postgres==4.28.0"],
    setUps: () => ["postgresql"],
  },
  {
    tool: "Great Expectations",
    script: "run_gx",
    packages: ["great-expectations[postgresql]==1.25.0", "pyarrow==27.0.0"],
    setUps: () => ["postgresql"],
  },
];

async function fill(client: pg.Client, { file, types }: Job): Promise<void> {
  console.error("  Filling the table…");
  const columns = Object.entries(types).map(([name, type]) => `${name} ${type.replace("double", "float8")}`);
  await client.query(`BEGIN; DROP TABLE IF EXISTS data; CREATE UNLOGGED TABLE data (${columns.join(", ")})`);
  await pipeline(createReadStream(file), client.query(copyFrom("COPY data FROM STDIN (FORMAT csv, HEADER, FREEZE)")));
  await client.query("COMMIT; ANALYZE data");
}

/** A session's figures reach the server's statistics when it ends. */
async function rowsRead(client: pg.Client): Promise<number> {
  await sleep(1100);
  return Number(
    (await client.query("SELECT seq_tup_read FROM pg_stat_user_tables WHERE relname = 'data'")).rows[0].seq_tup_read,
  );
}

async function race(client: pg.Client, job: Job, peers: Peer[]): Promise<Record<string, string>> {
  const { counts } = sluiceCounts(job);
  const entrants: Entrant[] = [sluiceEntrant(job), ...peers.flatMap((peer) => peerEntrants(peer, job, CAP_SECONDS))];
  const standings = entrants.map((entrant) => ({ ...entrant, laps: [] as Lap[], scans: 0 }));
  for (let turn = 0; turn < TURNS; turn++) {
    for (const standing of standings.filter((each) => turn === 0 || medianOf(each) < SLOW_SECONDS)) {
      const before = await rowsRead(client);
      const lap = standing.run();
      console.error(`  ${standing.tool}: ${lap.seconds.toFixed(2)} s`);
      standing.laps.push(lap);
      standing.scans = ((await rowsRead(client)) - before) / job.rows;
      verifyCounts(job, standing.tool, lap, counts);
    }
  }
  const sluice = standings[0] as Standing;
  const fastest = fastestOf(standings.slice(1));
  return {
    ...Object.fromEntries(
      standings.map((each) => [each.tool, `${medianOf(each).toFixed(2)} s, ${Number(each.scans.toFixed(1))} scans`]),
    ),
    "Sluice's peak, MiB": Math.max(...sluice.laps.map(({ peakMib = 0 }) => peakMib)).toFixed(0),
    ...(fastest && { "Fastest peer / Sluice": `${(medianOf(fastest) / medianOf(sluice)).toFixed(2)}x` }),
  };
}

export async function benchWarehouse(words = ""): Promise<void> {
  const postgres = await startPostgres();
  const client = new pg.Client(postgres.url);
  try {
    await client.connect();
    const rows: Record<string, string>[] = [];
    for (const subject of choose(CASES, words, 1)) {
      console.error(nameOf(subject));
      const job = { ...(await jobOf(subject)), url: postgres.url };
      await fill(client, job);
      const name = nameOf(subject).replace(/30 checks csv | count/g, "");
      rows.push({ "Rows, key": name, ...(await race(client, job, process.env.BENCH_PEERS === "none" ? [] : PEERS)) });
    }
    const { server_version: version } = (await client.query("SHOW server_version")).rows[0];
    printTable(`30 checks on PostgreSQL ${version}: median, whole process`, rows);
  } finally {
    await client.end();
    postgres.stop();
  }
}
