import { parseRunsRequest } from "@/lib/importers/run-records";
import { formatCount } from "@/lib/model/format";
import type { RunRecordInput } from "@/lib/model/run-record";
import { DAY, HOUR, isoTime } from "@/lib/model/time";
import { db } from "@/lib/platform/store/current";
import { closeStore, openStore } from "@/lib/platform/store/open";
import { printTable, timed } from "./measure";
import { LAST_NIGHT, record, SIZES, type Size, withStore } from "./stores";
import { CHECKS, runOf } from "./workload";

const BATCH_RUNS = 1000;
const BATCHES = 20;
/** Far above any real run's id, so that the baseline's rows are appended like ours. */
const BASELINE_RUN_ID = 1_000_000_000;

const CASES: [store: Size, datasetsInBatch: number][] = [
  ["empty", 50],
  ["empty", 1000],
  ["large", 50],
  ["large", 1000],
  ["huge", 1000],
];

/** Batch after batch of newer runs, each spread over `width` of the first `datasets`. */
function batchOf(number: number, width: number, datasets: number): RunRecordInput[] {
  const depth = BATCH_RUNS / width;
  return Array.from({ length: BATCH_RUNS }, (_, position) => {
    const index = (number * width + (position % width)) % datasets;
    const turn = Math.floor((number * width) / datasets) * depth + Math.floor(position / width);
    const turns = Math.ceil((BATCHES * width) / datasets) * depth;
    const at = (LAST_NIGHT + 1) * DAY + HOUR + Math.floor((turn / turns) * 3.9 * DAY);
    return { ...runOf(index, LAST_NIGHT + turn, false), id: `new-${turn}`, at: isoTime(at), update: `new-${turn}` };
  });
}

async function compare(size: Size, width: number, datasets: number): Promise<Record<string, string>> {
  let sluice = 0;
  let baseline = 0;
  await withStore(size, async (dataDir) => {
    await openStore({ dataDir, allowedFolders: [] });
    const before = await db().prisma.result.count();
    for (let number = 0; number < BATCHES; number++) {
      const runs = batchOf(number, width, datasets);
      const body = JSON.stringify({ runs });
      const data = runs.flatMap(({ checks }, position) =>
        (checks ?? []).map(({ action, passed, failed }, checkId) => ({
          runId: BASELINE_RUN_ID + number * BATCH_RUNS + position,
          checkId,
          status: "pass",
          action,
          passed: Number(passed),
          failed: Number(failed),
        })),
      );
      sluice += await timed(() => record(parseRunsRequest(body)));
      baseline += await timed(() => db().prisma.result.createMany({ data }));
    }
    const stored = (await db().prisma.result.count()) - before;
    if (stored !== 2 * BATCHES * BATCH_RUNS * CHECKS) throw new Error(`Only ${stored} results were stored`);
    await closeStore();
  });
  const rate = (ms: number): string => formatCount((BATCHES * BATCH_RUNS * CHECKS * 1000) / ms);
  return {
    Store: size,
    "A batch covers": `${formatCount(width)} datasets`,
    "Sluice, results/s": rate(sluice),
    "createMany, rows/s": rate(baseline),
    Ratio: `${(baseline / sluice).toFixed(1)}x`,
  };
}

/** From the request's text to health and rollups, against Prisma inserting only the results, turn by turn. */
export async function benchIngest(only = ""): Promise<void> {
  const rows: Record<string, string>[] = [];
  for (const [size, width] of CASES)
    if (size.includes(only)) rows.push(await compare(size, width, SIZES[size] || width));
  printTable(`Ingest: ${BATCHES} batches of ${formatCount(BATCH_RUNS * CHECKS)} results`, rows);
}
