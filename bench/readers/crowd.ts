// Readers that never pause, beside a writer that never pauses.
import { isoTime } from "@/lib/model/time";
import type { Client } from "../client";
import { spread, timed } from "../measure";
import { datasetName, runOf } from "../workload";

export const READERS = 50;
export const BATCH_RUNS = 50;

const PAGES = [
  ...["/", "/datasets", "/datasets/{name}", "/datasets/{name}?tab=runs", "/drop-rates", "/pipelines", "/incidents"],
  ...["/quarantine", "/quarantine?dataset={name}", "/lineage?dataset={name}"],
];
const CALLS = [
  ...["overview", "datasets", "datasets/{name}", "datasets/{name}/runs", "datasets/{name}/gate", "incidents"],
  ...["datasets/{name}/impact?limit=25", "drop-rates", "quarantine?dataset={name}", "search?q={name}"],
].map((path) => `/api/v1/${path}`);

/** How long each success took, in ms. */
export interface Outcome {
  pages: number[];
  calls: number[];
  batches: number[];
  errors: string[];
}

/** A page's status is sent before its end, so a late failure shows only in its text. */
function checkPage(path: string, html: string): void {
  if (!html.endsWith("</html>") || /data-dgst|:E\{\\"digest/.test(html)) throw new Error(`${path} broke off`);
}

/** Health changes from batch to batch, and each brings a new dataset and edge, so no cache stays whole. */
function batchOf(number: number, datasets: number): object {
  const [id, at] = [`busy-${number}`, isoTime(Date.now())];
  const indexes = Array.from({ length: BATCH_RUNS - 1 }, (_, position) => (number * BATCH_RUNS + position) % datasets);
  const newcomer = { ...runOf(0, number, true), dataset: `warehouse.new.t${number}`, inputs: [datasetName(0)] };
  const runs = [...indexes.map((index) => runOf(index, number, true)), newcomer];
  return { runs: runs.map((run) => ({ ...run, id, at, update: id })) };
}

/** Half the readers open pages and half call the API. The store must hold the workload's first `datasets`. */
export async function readDuringIngest(
  client: Client,
  datasets: number,
  isEnough: (soFar: Outcome) => boolean,
): Promise<Outcome> {
  const outcome: Outcome = { pages: [], calls: [], batches: [], errors: [] };
  const turns = { pages: 0, calls: 0, batches: 0 };
  const pathAt = (paths: string[], turn: number): string =>
    (paths[turn % paths.length] as string).replace("{name}", datasetName(spread(turn, datasets)));
  const requests = {
    pages: async (turn: number) => checkPage(pathAt(PAGES, turn), await client.send("GET", pathAt(PAGES, turn))),
    calls: async (turn: number) => JSON.parse(await client.send("GET", pathAt(CALLS, turn))),
    batches: (turn: number) => client.send("POST", "/api/v1/runs", batchOf(turn, datasets)),
  };
  async function repeat(kind: keyof typeof requests): Promise<void> {
    while (!isEnough(outcome)) {
      await timed(() => requests[kind](turns[kind]++)).then(
        (ms) => outcome[kind].push(ms),
        (error) => outcome.errors.push(String(error)),
      );
    }
  }
  const readers = Array.from({ length: READERS }, (_, reader) => repeat(reader % 2 ? "pages" : "calls"));
  await Promise.all([repeat("batches"), ...readers]);
  return outcome;
}

/** Background jobs fail where no request sees it. Next's own errors are plain text, and Sluice's are JSON. */
export function errorsIn(log: string): string[] {
  return log.split("\n").filter((line) => /"level":[56]0|⨯/.test(line));
}
