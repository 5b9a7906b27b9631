// Lanes that send OpenLineage events side by side, so that several requests share a transaction.
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { pagesOf, pathOf } from "../../support/datasets";

const SENDERS = 4;
const SOURCE = "jobs.public.source";

const table = (name) => ({ namespace: "postgres://db:5432", name });

export class Lineage {
  /** By dataset, the rows that each of its acknowledged runs wrote. */
  private written = new Map();

  constructor(
    private clients,
    private random,
  ) {}

  start() {
    const outputs = Array.from({ length: SENDERS }, (_, sender) => `jobs.public.table_${sender}`);
    for (const output of outputs) this.written.set(output, {});
    this.clients.addLane(async () => {
      await Promise.all(outputs.map((output) => this.runJob(output)));
      await sleep(this.random() * 500);
    });
  }

  /** Only the first event names the input and counts the rows, and only the second ends the run, so a loss of either shows. */
  private async runJob(output) {
    const runs = this.written.get(output);
    const rowCount = 1000 + Object.keys(runs).length;
    const runId = `${output}-${rowCount}`;
    const send = (eventType, datasets) => {
      const job = { namespace: "jobs", name: output };
      const event = { eventType, eventTime: new Date().toISOString(), run: { runId }, job, ...datasets };
      return this.clients.doing("lineage", () => this.clients.insist("lineage", "POST", "lineage", event));
    };
    await send("RUNNING", {
      inputs: [table(SOURCE)],
      outputs: [{ ...table(output), outputFacets: { outputStatistics: { rowCount } } }],
    });
    await send("COMPLETE", {});
    runs[runId] = rowCount;
  }

  /** Each run is there once, with what both of its events said. */
  async verify(api) {
    for (const [dataset, runs] of this.written) {
      const pages = await pagesOf((cursor) => api.get(pathOf(dataset, `/runs?limit=500&cursor=${cursor}`)));
      const stored = pages.flat().map(({ id, written, status }) => [id, written, status]);
      const expected = Object.entries(runs).map(([id, rows]) => [id, rows, "pass"]);
      expect(stored.sort(), `runs of ${dataset}`).toEqual(expected.sort());
    }
    const { items } = await api.get(pathOf(SOURCE, "/impact"));
    expect(items.map(({ name }) => name).sort()).toEqual([...this.written.keys()]);
  }

  counts() {
    return { "lineage events": 2 * [...this.written.values()].flatMap(Object.keys).length };
  }
}
