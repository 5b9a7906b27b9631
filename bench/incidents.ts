// One failure with 500 failing datasets below it, from the reports to the teams' webhooks, on the built server.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { TIMING } from "@/lib/model/incidents/vocabulary";
import type { Incidents } from "@/lib/model/views/incidents";
import { closeStore, openStore } from "@/lib/platform/store/open";
import { percentile, printTable, timed } from "./measure";
import { type Server, withServer } from "./server";
import { record, type Size, withStore } from "./stores";

const BELOW = 500;
const TEAMS = 20;
const READS = 30;
/** Long enough for a second message to show itself. */
const LISTEN_MS = 2 * TIMING.groupWait;

const nameOf = (index: number): string => `storm.table_${index}`;
const teamOf = (index: number): string => `storm-${index % TEAMS}`;
const ALL = Array.from({ length: BELOW + 1 }, (_, index) => index);

/** Each inner list is a request. The cause is dataset 0. */
const ORDERS: Record<string, number[][]> = {
  "one request": [ALL],
  "501 requests, cause first": ALL.map((index) => [index]),
  "501 requests, cause last": ALL.map((index) => [BELOW - index]),
};

async function declareTree(dataDir: string): Promise<void> {
  await openStore({ dataDir, allowedFolders: [] });
  const definition = {
    at: Date.now(),
    datasets: ALL.map((index) => ({ name: nameOf(index), owner: teamOf(index) })),
    edges: ALL.slice(1).map((index) => ({ from: nameOf(Math.floor((index - 1) / 4)), to: nameOf(index) })),
  };
  const batch = { runs: [], events: [], lookups: [], definitions: [definition] };
  await record({ format: "", unit: "", skipped: [], notes: [], batches: [batch] });
  await closeStore();
}

async function report({ send }: Server, requests: number[][]): Promise<void> {
  const at = new Date().toISOString();
  const checks = [{ name: "unique_id", status: "fail", passed: 990, failed: 10 }];
  for (const indexes of requests)
    await send("POST", "/api/v1/runs", {
      runs: indexes.map((index) => ({ dataset: nameOf(index), id: "1", at, checks })),
    });
}

async function p95Of({ send }: Server, path: string): Promise<string> {
  // The first read loads the page's code.
  await send("GET", path);
  const times: number[] = [];
  for (let read = 0; read < READS; read++) times.push(await timed(() => send("GET", path)));
  return percentile(times, 0.95).toFixed(0);
}

async function storm(server: Server, requests: number[][]): Promise<Record<string, string>> {
  const heard = new Map<string | undefined, number>();
  let lastHeardAt = Number.NaN;
  const receiver = createServer((request, response) => {
    heard.set(request.url, (heard.get(request.url) ?? 0) + 1);
    lastHeardAt = performance.now();
    request.resume();
    response.end();
  }).listen(0, "127.0.0.1");
  await once(receiver, "listening");
  try {
    const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
    for (const team of new Set(ALL.map(teamOf)))
      await server.send("POST", "/api/v1/channels", { team, type: "webhook", url: `${url}/${team}` });
    const list = "/api/v1/incidents?search=storm.";
    await server.send("GET", list);
    await report(server, requests);
    const reportedAt = performance.now();
    const { items, total }: Incidents = JSON.parse(await server.send("GET", list));
    const shownMs = performance.now() - reportedAt;
    await sleep(LISTEN_MS);
    return {
      Incidents: `${total}, of ${items[0]?.datasets} datasets`,
      "Teams told": `${heard.size} of ${TEAMS}`,
      "Most messages to one": String(Math.max(0, ...heard.values())),
      "In the API after (ms)": shownMs.toFixed(0),
      "All told after (s)": ((lastHeardAt - reportedAt) / 1000).toFixed(1),
      "List page p95 (ms)": await p95Of(server, "/incidents"),
      "Incident page p95 (ms)": await p95Of(server, `/incidents/${items[0]?.id}`),
    };
  } finally {
    receiver.close();
  }
}

export async function benchIncidents(only = ""): Promise<void> {
  const rows: Record<string, string>[] = [];
  for (const size of ["empty", "large"] satisfies Size[]) {
    for (const [order, requests] of Object.entries(ORDERS)) {
      if (!`${size} ${order}`.includes(only)) continue;
      await withStore(size, async (dataDir) => {
        await declareTree(dataDir);
        rows.push({ Store: size, Reports: order, ...(await withServer(dataDir, (server) => storm(server, requests))) });
      });
    }
  }
  printTable(`One failure above ${BELOW} failing datasets. Times count from the last report.`, rows);
}
