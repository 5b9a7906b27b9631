import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { percentile, printTable, timed } from "./measure";
import { type Server, withServer } from "./server";
import { LAST_NIGHT, runNow, SIZES, withLiveStore } from "./stores";
import { datasetName, runOf } from "./workload";

const WARM_UP = 15;
const SAMPLES = 100;
const RUNS_PER_REQUEST = 500;
const CALLS = ["", "/gate", "/gate?inputs=true&since=30d"];

/** The calls take turns, so that whatever else the machine does falls on all of them. */
async function compare(server: Server, store: string, datasets: number): Promise<Record<string, string>[]> {
  const rows: Record<string, string>[] = [];
  for (const isBusy of [false, true]) {
    const times = CALLS.map((): number[] => []);
    for (let turn = 0; turn < WARM_UP + SAMPLES; turn++) {
      // The later half, which has the most upstream. The write goes to one of the first, which are upstream of most.
      const name = datasetName(Math.floor((1 + ((turn * 0.618) % 1)) * (datasets / 2)));
      for (const [position, call] of CALLS.entries()) {
        if (isBusy) await server.send("POST", "/api/v1/runs", { runs: [runNow(turn % 10, false)] });
        times[position]?.push(await timed(() => server.send("GET", `/api/v1/datasets/${name}${call}`)));
      }
    }
    for (const share of [0.5, 0.95]) {
      const [dataset = 0, gate = 0, since = 0] = times.map((each) => percentile(each.slice(WARM_UP), share));
      rows.push({
        Store: `${store}${isBusy ? ", after a write" : ""}`,
        Percentile: `p${share * 100}`,
        Dataset: dataset.toFixed(1),
        Gate: gate.toFixed(1),
        "Gate / dataset": `${(gate / dataset).toFixed(1)}x`,
        "With `--inputs --since`": `${(since / dataset).toFixed(1)}x`,
      });
    }
  }
  return rows;
}

/** The worst lineage for the gate: one chain, in which every fifth load was stopped. */
async function withChain<Result>(use: (server: Server) => Promise<Result>): Promise<Result> {
  const dataDir = mkdtempSync(join(tmpdir(), "sluice-bench-"));
  return withServer(dataDir, async (server) => {
    for (let first = 0; first < SIZES.large; first += RUNS_PER_REQUEST) {
      const runs = Array.from({ length: RUNS_PER_REQUEST }, (_, offset) => first + offset).map((index) => ({
        ...runOf(index, LAST_NIGHT, false),
        delivery: String(LAST_NIGHT),
        stopped: index % 5 === 0,
        inputs: index > 0 ? [datasetName(index - 1)] : [],
      }));
      await server.send("POST", "/api/v1/runs", { runs });
    }
    return use(server);
  }).finally(() => rmSync(dataDir, { recursive: true }));
}

export async function benchGate(only = ""): Promise<void> {
  const rows: Record<string, string>[] = [];
  for (const size of (["small", "large"] as const).filter((name) => name.includes(only)))
    rows.push(...(await withLiveStore(size, (dir) => withServer(dir, (server) => compare(server, size, SIZES[size])))));
  if ("chain".includes(only)) rows.push(...(await withChain((server) => compare(server, "chain", SIZES.large))));
  printTable(`A gate call against a dataset call: ${SAMPLES} requests each, in ms.`, rows);
}
