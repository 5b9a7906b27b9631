// One contract's dealings with the server, which alone knows how far each partition has been counted.
import { setTimeout as sleep } from "node:timers/promises";
import type { Gathered } from "@/lib/engine/kafka/reader";
import type { StreamContract } from "@/lib/engine/stream/judge";
import { isSluiceError } from "@/lib/model/errors";
import { LIMITS } from "@/lib/model/limits";
import type { SentWindow, WatcherOrders, WatcherReport } from "@/lib/model/streams/report";

const RETRY_MS = { first: 250, longest: 4000 };
/** One lost answer must not spoil an orderly end, and a server that is down must not put it off. */
const FAILURES_WHEN_STOPPING = 3;

export interface Watched extends StreamContract {
  /** What is sent of its file. */
  sent: { text: string; table?: string; file: string };
}

export interface Line {
  watcher: WatcherReport["watcher"];
  post<Answer>(door: "contracts" | "windows", body: object): Promise<Answer>;
  /** Asks for an orderly end. */
  stopping: AbortSignal;
  /** Said once each, until the subject has something else to say. */
  onNews(subject: string, text: string | undefined): void;
  onCounted(watched: Watched, window: SentWindow, orders: WatcherOrders): void;
}

export class Reporter {
  /** The partitions that are its to read, of the topic with `topicId`. */
  next = new Map<number, number>();
  topicId: string | undefined;
  orders: WatcherOrders | undefined;

  constructor(
    readonly watched: Watched,
    private readonly line: Line,
  ) {}

  async introduce(): Promise<void> {
    const { notice } = await this.line.post<{ notice?: string | null }>("contracts", this.watched.sent);
    this.line.onNews(`${this.watched.contract.dataset} notice`, notice ?? undefined);
  }

  /** A report whose answer was lost is sent again, which is harmless. Meanwhile the messages wait in Kafka. */
  private async deliver(report: WatcherReport): Promise<WatcherOrders> {
    const { post, stopping, onNews } = this.line;
    let isUnknown = false;
    let failuresLeft = FAILURES_WHEN_STOPPING;
    for (let attempt = 0; ; attempt++) {
      try {
        if (isUnknown) await this.introduce();
        const orders = await post<WatcherOrders>("windows", report);
        onNews("server", attempt > 0 ? "The server answers again." : undefined);
        return orders;
      } catch (error) {
        if (!isSluiceError(error)) throw error;
        // Its dataset has been deleted, or the store replaced.
        isUnknown = error.code === "not_found";
        const isFinal = ["invalid", "forbidden", "conflict", "too_large"].includes(error.code);
        // A server on this machine has a new token after a restart, which the second attempt brings.
        if (isFinal || (error.code === "unauthenticated" && attempt > 0)) throw error;
        if (stopping.aborted && --failuresLeft === 0) throw error;
        if (!isUnknown) onNews("server", `${error.message} Reading waits for the server, and nothing is lost.`);
        const ms = Math.min(RETRY_MS.longest, RETRY_MS.first * 2 ** attempt);
        await sleep(ms, undefined, { signal: stopping }).catch(() => undefined);
      }
    }
  }

  async report(
    { topic, problem }: Pick<Gathered, "topic" | "problem">,
    window?: SentWindow,
    isLeaving?: true,
  ): Promise<void> {
    const { watched, line } = this;
    const { dataset } = watched.contract;
    const orders = await this.deliver({
      ...{ dataset, contract: watched.version, watcher: line.watcher, window, isLeaving },
      topicId: topic.id ?? topic.name,
      extents: topic.extents,
      problem: problem?.slice(0, LIMITS.textLength),
    });
    [this.orders, this.topicId] = [orders, topic.id];
    this.next = new Map(orders.partitions.map(({ partition, next }) => [partition, next]));
    if (window && orders.counted) line.onCounted(watched, window, orders);
    if (isLeaving) return;
    const share = `reading ${this.next.size} of the ${topic.extents.length} partitions of ${topic.name}`;
    const doing = orders.isSuperseded ? "standing by, as a newer watcher has another version of the contract" : share;
    line.onNews(dataset, `${dataset}: ${doing.replace("1 of the 1 partitions of ", "")}.`);
  }
}
