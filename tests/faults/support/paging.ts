// A lane that makes datasets fail and acknowledges their incidents, and the webhook receiver that must hear of both.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, vi } from "vitest";
import { groupBy } from "@/lib/model/collections";
import { addChannel, startReceiver } from "../../support/receivers";

/** A killed server's lease holds its channel up for half a minute, so there are several to turn to. */
const TEAMS = 12;
const ANSWER_MS = 200;

const idOf = ({ headers }) => headers["webhook-id"];
const subjectOf = ({ body }) => `${body.type} ${body.data.dataset}`;

export class Paging {
  receiver;
  /** The subjects of the alerts that must arrive. */
  private owed = [];
  private held = new Set();
  /** Requests whose sender lived to hear the answer. A receiver may well drop the others. */
  private taken = [];
  private failures = 0;

  constructor(private clients) {}

  async setUp(api) {
    this.receiver = await startReceiver();
    this.receiver.answer = async (request) => {
      this.held.add(request);
      await this.clients.doing("alert", () => sleep(ANSWER_MS));
      if (this.held.delete(request)) this.taken.push(request);
    };
    for (let team = 0; team < TEAMS; team++) await addChannel(api.ok, `team-${team}`, "webhook", this.receiver);
  }

  dropHeld() {
    this.held.clear();
  }

  /** Failures come in waves, since nobody is paged until none has arrived for a while. */
  start() {
    const { clients } = this;
    let wave = [];
    clients.addLane(async () => {
      await sleep(400);
      if (clients.isEnding) return;
      const paged = this.taken.filter(({ body }) => body.type === "incident.opened").map(({ body }) => body.data);
      if (wave.length === 0 || paged.some(({ dataset }) => wave.includes(dataset))) wave = await this.failWave();
      const next = paged.find(({ dataset }) => dataset.startsWith("paged.") && !this.isAcknowledged(dataset));
      if (!next) return;
      await clients.insist("acknowledge", "POST", `incidents/${next.incident}/acknowledge`, {});
      this.owed.push(`incident.acknowledged ${next.dataset}`);
    });
  }

  private isAcknowledged(dataset) {
    return this.owed.includes(`incident.acknowledged ${dataset}`);
  }

  private async failWave() {
    const runs = Array.from({ length: TEAMS }, (_, team) => ({
      dataset: `paged.table_${++this.failures}`,
      owner: `team-${team}`,
      id: "1",
      at: new Date().toISOString(),
      checks: [{ name: "unique_id", status: "fail" }],
    }));
    await this.clients.insist("runs", "POST", "runs", { runs });
    this.owed.push(...runs.map(({ dataset }) => `incident.opened ${dataset}`));
    return runs.map(({ dataset }) => dataset);
  }

  /** Each alert is taken in the end, and has one id however often it was sent. */
  async verify(api) {
    const missing = () => this.owed.filter((subject) => !this.taken.some((request) => subjectOf(request) === subject));
    const patiently = { timeout: 180_000, interval: 250 };
    await vi.waitFor(() => expect(missing()).toEqual([]), patiently);
    await vi.waitFor(async () => expect((await api.get("alerts?state=unsent")).items).toEqual([]), patiently);
    const sendings = [...groupBy(this.receiver.requests, idOf).values()];
    expect(sendings.map(([first]) => subjectOf(first)).sort()).toEqual(this.owed.toSorted());
    for (const [first, ...again] of sendings) expect(again.map(subjectOf)).toEqual(again.map(() => subjectOf(first)));
  }

  counts() {
    return { alerts: this.owed.length, "alerts sent again": this.receiver.requests.length - this.owed.length };
  }
}
