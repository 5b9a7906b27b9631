// Well-behaved clients of a server that fails: what got no answer is sent again, and what was acknowledged never is.
import { setTimeout as sleep } from "node:timers/promises";

export class Clients {
  /** `{ kind, message }` of each call that was answered 503. */
  refusals = [];
  /** How long work of each kind last took, in milliseconds. */
  durations = new Map();
  /** Counts the calls of `resume`. */
  round = 0;
  isEnding = false;
  private api;
  private underWay = new Set<{ kind: string; round: number }>();
  private waiting = [];
  private lanes = [];
  private failure;
  private afterAnswer = new Map();

  /** Repeats `cycle` until `finish`. */
  addLane(cycle) {
    const lane = async () => {
      while (!this.isEnding) await cycle();
    };
    this.lanes.push(lane().catch((error) => (this.failure ??= error)));
  }

  /** Lets the lanes call this server. Each does so until a call of its own fails, and then waits for the next round. */
  resume(api) {
    this.api = api;
    this.round += 1;
    for (const wake of this.waiting.splice(0)) wake();
  }

  /** Gives the answer's body once the call is acknowledged. Only an outage may stand in the way. */
  async insist(kind, method, path, body?) {
    for (let failedIn = 0; ; ) {
      if (this.round === failedIn) await new Promise((wake) => this.waiting.push(wake));
      failedIn = this.round;
      const answer = await this.api.call(method, path, body).catch(() => undefined);
      if (answer?.status === 200) {
        const listener = this.afterAnswer.get(kind);
        this.afterAnswer.delete(kind);
        listener?.();
        return answer.body;
      }
      if (answer?.status === 503) this.refusals.push({ kind, message: answer.body.error.message });
      else if (answer) throw new Error(`${method} ${path} answered ${answer.status}: ${answer.text}`);
    }
  }

  /** Calls `listener` the moment that a call of this kind is next acknowledged. */
  onNextAnswer(kind, listener) {
    this.afterAnswer.set(kind, listener);
  }

  /** Notes that work of this kind is under way. */
  async doing(kind, work) {
    const [entry, start] = [{ kind, round: this.round }, performance.now()];
    this.underWay.add(entry);
    const result = await work().finally(() => this.underWay.delete(entry));
    if (entry.round === this.round) this.durations.set(kind, performance.now() - start);
    return result;
  }

  /** Work from an earlier round is left out, since it may only be waiting for a dead server's lease. */
  kindsUnderWay() {
    return [...new Set([...this.underWay].filter(({ round }) => round === this.round).map(({ kind }) => kind))];
  }

  /** Throws as soon as a lane has. */
  async until(isMet, what) {
    for (const deadline = Date.now() + 180_000; !this.failure; await sleep(2)) {
      if (await isMet()) return;
      if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    }
    throw this.failure;
  }

  /** Lets each lane complete its cycle. */
  async finish(api) {
    this.isEnding = true;
    this.resume(api);
    let isOver = false;
    Promise.all(this.lanes).then(() => (isOver = true));
    await this.until(() => isOver, "the clients to finish");
  }
}
