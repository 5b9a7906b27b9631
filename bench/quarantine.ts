import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { formatCount } from "@/lib/model/format";
import { withQuery } from "@/lib/model/links";
import { HOUR, isoTime } from "@/lib/model/time";
import { percentile, printTable, timed } from "./measure";
import { type Server, withServer } from "./server";

const API = "/api/v1/quarantine";
const ROWS_PER_REQUEST = 5000;
const REPEATS = 30;

function contractOf(dataset: string): string {
  return `dataset: ${dataset}
target: { path: ${dataset} }
key: [order_id]
columns: { order_id: bigint, at: timestamp, amount: "decimal(12,2)", currency: text, country: text, sku: text, email: { type: text, pii: true } }
expectations:
  - { name: known_currency, column: currency, allowed: [EUR, USD, GBP], action: quarantine }
  - { name: known_sku, column: sku, pattern: "S-.*", action: quarantine }
  - { name: has_email, condition: "email LIKE '%@%'", action: quarantine }
  - { name: not_negative, condition: amount >= 0, action: fail }
`;
}

/** Most rows have one of a few bad currencies, a tenth a bad code that no other has, and a few a bad address. */
function rowOf(index: number): object {
  const [badSku, badEmail] = [index % 10 === 3, index % 997 === 5];
  return {
    reasons: ["known_currency", ...(badSku ? ["known_sku"] : []), ...(badEmail ? ["has_email"] : [])],
    origin: `orders-${Math.floor(index / ROWS_PER_REQUEST)}.csv:${index % ROWS_PER_REQUEST}`,
    values: {
      order_id: String(7_000_000 + index),
      at: isoTime(1_790_000_000_000 + index * 1000),
      amount: (((index * 37) % 50_000) / 100).toFixed(2),
      currency: index % 5 === 0 ? "Euro" : "eur",
      country: ["DE", "FR", "NL", "ES", "IT", "PL", "SE"][index % 7],
      sku: `${badSku ? "X" : "S"}-${index}`,
      email: badEmail ? "none" : `customer${index}@example.com`,
    },
  };
}

/** Gives the time that the server took, without that of making the rows. */
async function fill(server: Server, folder: string, dataset: string, rows: number): Promise<number> {
  const [file, text] = [join(folder, `${dataset}.yml`), contractOf(dataset)];
  writeFileSync(file, text);
  await server.send("POST", "/api/v1/contracts", { text, file });
  let took = 0;
  for (let first = 0; first < rows; first += ROWS_PER_REQUEST) {
    const quarantine = Array.from({ length: ROWS_PER_REQUEST }, (_, offset) => rowOf(first + offset));
    const at = isoTime(Date.now() - (240 * HOUR * (rows - first)) / rows);
    const run = {
      dataset,
      id: `load-${first}`,
      delivery: `day-${first}`,
      at,
      rows: { received: 20 * ROWS_PER_REQUEST, quarantined: ROWS_PER_REQUEST },
      quarantine,
    };
    const body = JSON.stringify({ runs: [run] });
    took += await timed(() => server.send("POST", "/api/v1/runs", body));
  }
  return took;
}

async function casesFor(
  server: Server,
  dataset: string,
  rows: number,
): Promise<Record<string, () => Promise<unknown>>> {
  const post = (path: string, body: object) => () => server.send("POST", `${API}/${path}`, { dataset, ...body });
  const { next } = JSON.parse(await post("search", { filter: { run: "load-0" } })());
  return {
    "First page": post("search", {}),
    "A page near the end": post("search", { cursor: next }),
    "By a rare reason": post("search", { filter: { reason: "has_email" }, limit: 10 }),
    "By a common value": post("search", { filter: { values: { currency: "Euro" } } }),
    "By a value of another column": post("search", { filter: { values: { country: "SE" } } }),
    "By a value that one row has": post("search", {
      filter: { values: { order_id: String((7_000_000 + rows / 3) | 0) } },
    }),
    "By a value that no row has": post("search", { filter: { values: { sku: "nothing" } } }),
    "By run": post("search", { filter: { run: "load-5000" } }),
    "By origin": post("search", { filter: { origin: "orders-0.csv:17" } }),
    "By age": post("search", { filter: { olderThan: "7d" } }),
    "By state": post("search", { filter: { state: "released" } }),
    Groups: post("groups", {}),
    "Groups of one reason": post("groups", { filter: { reason: "known_currency" } }),
    "The queue's page": () => server.send("GET", withQuery("/quarantine", { dataset })),
  };
}

async function compareQueues(server: Server, folder: string, large: number): Promise<void> {
  const sizes = [10_000, large];
  const queues: Record<string, () => Promise<unknown>>[] = [];
  for (const rows of sizes) {
    await fill(server, folder, `q.rows_${rows}`, rows);
    queues.push(await casesFor(server, `q.rows_${rows}`, rows));
  }
  const table: Record<string, string>[] = [];
  for (const name of Object.keys(queues[0] ?? {})) {
    const times: number[][] = [[], []];
    for (let turn = 0; turn <= REPEATS; turn++)
      for (const [size, cases] of queues.entries())
        times[size]?.push(await timed(cases[name] as () => Promise<unknown>));
    const [small = 0, big = 0] = times.map((each) => percentile(each.slice(1), 0.5));
    table.push({
      Request: name,
      "10,000 rows, ms": small.toFixed(1),
      [`${formatCount(large)} rows, ms`]: big.toFixed(1),
      Ratio: `${(big / small).toFixed(1)}x`,
      "First time, ms": (times[1]?.[0] ?? 0).toFixed(0),
    });
  }
  printTable(`Quarantine: the median of ${REPEATS} requests`, table);
}

async function workQueue(
  server: Server,
  folder: string,
  name: string,
  repair: object,
  rows: number,
): Promise<Record<string, string>> {
  const dataset = `work.${name.replaceAll(" ", "_").toLowerCase()}`;
  const ingest = await fill(server, folder, dataset, rows);
  const waits: number[] = [];
  let isWorking = true;
  const reading = (async (): Promise<void> => {
    while (isWorking) {
      waits.push(await timed(() => server.send("GET", "/api/v1/overview")));
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  })();
  const repaired = await timed(() => server.send("POST", `${API}/repair`, { dataset, filter: {}, ...repair }));
  const released = await timed(() => server.send("POST", `${API}/release`, { dataset }));
  isWorking = false;
  await reading;
  const { totals } = JSON.parse(await server.send("GET", withQuery(`${API}/ledger`, { dataset })));
  if (totals.released < 0.99 * rows) throw new Error(`Only ${totals.released} rows were released`);
  const seconds = (ms: number): string => (ms / 1000).toFixed(2);
  return {
    Repair: name,
    "Ingest, s": seconds(ingest),
    "Repair, s": seconds(repaired),
    "Release, s": seconds(released),
    "Both / ingest": `${((repaired + released) / ingest).toFixed(1)}x`,
    "Overview meanwhile, p95 and worst ms": `${percentile(waits, 0.95).toFixed(0)}, ${percentile(waits, 1).toFixed(0)}`,
  };
}

/** `quarantine work` runs only the repairs, and `quarantine queue` only the reads. */
export async function benchQuarantine(only?: string): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), "sluice-bench-"));
  const folder = join(root, "files");
  mkdirSync(folder);
  process.env.SLUICE_ALLOWED_FOLDERS = folder;
  try {
    await withServer(join(root, "data"), async (server) => {
      if (only !== "queue") {
        // So that ingest is not timed while the server is still warming up.
        await fill(server, folder, "work.warm_up", 20_000);
        printTable("Quarantine: repairing and releasing 100,000 rows", [
          await workQueue(server, folder, "Set a value", { set: { currency: "EUR", sku: "S-0" } }, 100_000),
          await workQueue(
            server,
            folder,
            "SQL expressions",
            { expression: { currency: "upper(currency[:3])", sku: "'S' || sku[2:]" } },
            100_000,
          ),
        ]);
      }
      if (only !== "work") await compareQueues(server, folder, 1_000_000);
      console.log(`\nThe server's peak memory: ${server.peakMib().toFixed(0)} MiB`);
    });
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
