import { formatCount } from "@/lib/model/format";
import { percentile, printTable } from "../measure";
import { type Server, withServer } from "../server";
import { SIZES, withLiveStore, withPostgresStore } from "../stores";
import { CHECKS } from "../workload";
import { BATCH_RUNS, errorsIn, READERS, readDuringIngest } from "./crowd";

const SECONDS = 15;
const POSTGRES_DATASETS = 1000;

type Row = Record<string, string>;

function describe(times: number[]): string {
  return [0.5, 0.95, 1].map((share) => formatCount(percentile(times, share))).join(" / ");
}

async function measure(server: Server, datasets: number): Promise<Row> {
  const start = performance.now();
  const elapsed = (): number => (performance.now() - start) / 1000;
  const { pages, calls, batches, errors } = await readDuringIngest(server, datasets, () => elapsed() > SECONDS);
  const failures = [...errors, ...errorsIn(server.log())];
  for (const failure of new Set(failures)) console.error(failure);
  if (failures.length > 0) process.exitCode = 1;
  return {
    Datasets: formatCount(datasets),
    Reads: formatCount(pages.length + calls.length),
    Errors: formatCount(failures.length),
    Page: describe(pages),
    "API call": describe(calls),
    "Results stored/s": formatCount((batches.length * BATCH_RUNS * CHECKS) / elapsed()),
    "Peak, MiB": formatCount(server.peakMib()),
  };
}

const STORES: Record<string, () => Promise<Row>> = {
  ...Object.fromEntries(
    (["small", "large", "huge"] as const).map((size) => [
      `SQLite, ${size}`,
      () => withLiveStore(size, (dataDir) => withServer(dataDir, (server) => measure(server, SIZES[size]))),
    ]),
  ),
  PostgreSQL: () =>
    withPostgresStore(POSTGRES_DATASETS, ({ dataDir, databaseUrl }) =>
      withServer(dataDir, (server) => measure(server, POSTGRES_DATASETS), { databaseUrl }),
    ),
};

/** `npm run bench -- readers large` runs one store. */
export async function benchReaders(only = ""): Promise<void> {
  const rows: Row[] = [];
  for (const [name, run] of Object.entries(STORES))
    if (name.includes(only)) rows.push({ Store: name, ...(await run()) });
  printTable(
    `${READERS} readers during ingest, for ${SECONDS} s from a cold start: median / p95 / slowest in ms.`,
    rows,
  );
}
