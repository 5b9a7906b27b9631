import { setTimeout as sleep } from "node:timers/promises";
import { chunksOf } from "@/lib/model/collections";
import { formatCount } from "@/lib/model/format";
import { dayOf, isoTime } from "@/lib/model/time";
import { db } from "@/lib/platform/store/current";
import { closeStore, openStore } from "@/lib/platform/store/open";
import { notifyOfIncidents } from "@/lib/services/incidents/notify";
import { judgeDue } from "@/lib/services/monitors/run";
import { percentile, printTable, spread, timed } from "./measure";
import { type Server, withServer } from "./server";
import { SIZES, type Size, withStore } from "./stores";
import { datasetName, NIGHTS, runOf } from "./workload";

const QUIET_SAMPLES = 100;
const BETWEEN_REQUESTS_MS = 100;
const STALE = "/api/v1/datasets?kind=freshness&kindHealth=unhealthy&checks=false&limit=1";

/** The job's own pass over every dataset, with the changes since `from` owed. */
async function timePass(from: number): Promise<string> {
  await db().prisma.dataset.updateMany({
    where: { type: "dataset" },
    data: { monitorFrom: from, monitorAt: Date.now() },
  });
  const ms = await timed(() => judgeDue(new AbortController().signal));
  if (await db().prisma.dataset.count({ where: { monitorFrom: { not: null } } }))
    throw new Error("Some were not judged");
  return `${(ms / 1000).toFixed(1)} s`;
}

function timePage(server: Server, datasets: number, turn: number): Promise<number> {
  return timed(() => server.send("GET", `/datasets/${datasetName(spread(turn, datasets))}`));
}

function describe(times: number[]): string {
  return [0.5, 0.95, 1].map((share) => percentile(times, share).toFixed(0)).join(" / ");
}

/** The stores end some nights ago, so every dataset is stale, and a load for each has all of them judged and cured. */
async function timeCure(server: Server, datasets: number): Promise<Record<string, string>> {
  const countStale = async (): Promise<number> => JSON.parse(await server.send("GET", STALE)).total;
  if ((await countStale()) !== datasets) throw new Error("Not every dataset is stale");
  const quiet: number[] = [];
  for (let turn = 0; turn < 2 * QUIET_SAMPLES; turn++) quiet.push(await timePage(server, datasets, turn));
  const runs = Array.from({ length: datasets }, (_, index) => ({
    ...runOf(index, dayOf(Date.now()), false),
    at: isoTime(Date.now()),
  }));
  const busy: number[] = [];
  const ms = await timed(async () => {
    for (const chunk of chunksOf(runs, 1000)) await server.send("POST", "/api/v1/runs", { runs: chunk });
    while (busy.length % 10 !== 0 || (await countStale()) > 0) {
      busy.push(await timePage(server, datasets, busy.length));
      await sleep(BETWEEN_REQUESTS_MS);
    }
  });
  return {
    "A load for each, until none is stale": `${(ms / 1000).toFixed(1)} s`,
    "Page meanwhile": describe(busy),
    "Page at rest": describe(quiet.slice(QUIET_SAMPLES)),
  };
}

function measure(size: Size): Promise<Record<string, string>> {
  return withStore(size, async (dataDir) => {
    await openStore({ dataDir, allowedFolders: [] });
    const passes = {
      "A pass over all history": await timePass(0),
      "A pass over the newest run": await timePass(Date.now()),
    };
    await notifyOfIncidents();
    await closeStore();
    return {
      Datasets: formatCount(SIZES[size]),
      ...passes,
      ...(await withServer(dataDir, (server) => timeCure(server, SIZES[size]))),
    };
  });
}

/** `npm run bench -- monitors small` runs one size. */
export async function benchMonitors(only = ""): Promise<void> {
  const rows: Record<string, string>[] = [];
  for (const size of ["small", "large"] as const) if (size.includes(only)) rows.push(await measure(size));
  printTable(
    `Monitors: ${NIGHTS} nights for each dataset. Pages are a dataset's, as median / p95 / slowest in ms.`,
    rows,
  );
}
