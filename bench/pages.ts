import { percentile, printTable, timed } from "./measure";
import { type Server, withServer } from "./server";
import { runNow, SIZES, withLiveStore } from "./stores";
import { datasetName, pipelineName } from "./workload";

const WARM_UP = 10;
const SAMPLES = 40;
const EMPTY_PAGE = "/import";

/** `{dataset}` and the others name another one in each request, from the first datasets (the widest impact) to the last. */
const PATHS = [
  "/",
  "/datasets",
  "/datasets?q=table_1&sort=dropRate",
  "/datasets/{dataset}",
  "/datasets/{dataset}?tab=runs",
  "/drop-rates",
  "/drop-rates?range=90d&by=expectation",
  "/drop-rates?by=owner",
  "/pipelines",
  "/pipelines?pipeline={pipeline}",
  "/quarantine",
  "/quarantine?dataset={dataset}",
  "/incidents",
  "/lineage",
  "/lineage?dataset={dataset}",
  "/api/v1/overview",
  "/api/v1/datasets",
  "/api/v1/datasets/{dataset}",
  "/api/v1/datasets/{dataset}/runs",
  "/api/v1/datasets/{dataset}/impact?limit=25",
  "/api/v1/drop-rates",
  "/api/v1/pipelines?limit=3",
  "/api/v1/quarantine/queues",
  "/api/v1/quarantine?dataset={dataset}",
  "/api/v1/incidents",
  "/api/v1/datasets/{dataset}/monitors",
  "/api/v1/search?q={word}",
];

interface Subject {
  server: Server;
  datasets: number;
}

async function request(
  { server, datasets }: Subject,
  path: string,
  turn: number,
  afterWrite: boolean,
): Promise<number> {
  const index = Math.floor(((turn * 0.618) % 1) * datasets);
  if (afterWrite) await server.send("POST", "/api/v1/runs", { runs: [runNow(index, true)] });
  const url = path
    .replace("{dataset}", datasetName(index))
    .replace("{pipeline}", pipelineName(index))
    .replace("{word}", `table_${index}`);
  return timed(() => server.send("GET", url));
}

/** The p95 on each store. They take turns, so that whatever else the machine does falls on both. */
async function compare(subjects: Subject[], path: string, afterWrite: boolean): Promise<number[]> {
  const times = subjects.map((): number[] => []);
  for (let turn = 0; turn < WARM_UP + SAMPLES; turn++) {
    for (const [position, subject] of subjects.entries())
      times[position]?.push(await request(subject, path, turn, afterWrite));
  }
  return times.map((each) => percentile(each.slice(WARM_UP), 0.95));
}

async function measure(small: Subject, large: Subject, only: string): Promise<void> {
  const paths = PATHS.filter((path) => path.includes(only));
  const first = new Map<string, number>();
  for (const path of paths) first.set(path, await request(large, path, 0, false));
  const [empty = 0] = await compare([large], EMPTY_PAGE, false);
  const rows: Record<string, string>[] = [];
  for (const path of paths) {
    const [onSmall = 0, onLarge = 0] = await compare([small, large], path, false);
    const [busySmall = 0, busyLarge = 0] = await compare([small, large], path, true);
    rows.push({
      Request: `\`${path}\``,
      Small: onSmall.toFixed(1),
      Large: onLarge.toFixed(1),
      "Large / small": `${(onLarge / onSmall).toFixed(1)}x`,
      "Large / empty page": `${(onLarge / empty).toFixed(1)}x`,
      "Large, after a write": busyLarge.toFixed(1),
      "Large / small, after a write": `${(busyLarge / busySmall).toFixed(1)}x`,
      "Large, first request": (first.get(path) ?? 0).toFixed(0),
    });
    console.error(Object.values(rows.at(-1) ?? {}).join("  "));
  }
  printTable(
    `Pages and lists: p95 of ${SAMPLES} requests, in ms. An empty signed-in page takes ${empty.toFixed(1)}.`,
    rows,
  );
  console.log(`\nPeak memory of the server on the large store: ${large.server.peakMib().toFixed(0)} MiB`);
}

export function benchPages(only = ""): Promise<void> {
  const serving = <Result>(size: "small" | "large", use: (subject: Subject) => Promise<Result>): Promise<Result> =>
    withLiveStore(size, (dataDir) => withServer(dataDir, (server) => use({ server, datasets: SIZES[size] })));
  return serving("small", (small) => serving("large", (large) => measure(small, large, only)));
}
