// Reads a topic's partitions onwards from given offsets: all of each, or a sample.
import { setTimeout as sleep } from "node:timers/promises";
import { isSluiceError } from "@/lib/model/errors";
import { batchesIn, type RecordBatch } from "./batches";
import type { Cluster, Topic } from "./cluster";
import { Sampler } from "./sampler";
import { bytesIn, messagesIn, type Stretch, stretchOf } from "./stretch";

const PARTITION_BYTES = 2 * 1024 * 1024;
/** A window that holds this much is closed early, which bounds memory while catching up. */
const FULL = { bytes: 48 * 1024 * 1024, messages: 500_000 };
const POLL_MS = 100;
const RETRY_MS = 1000;
const SURVEY_MS = { whole: 1000, sample: 250 };

export interface Gathered {
  topic: Topic;
  stretches: Stretch[];
  /** Nothing more was there to be read. */
  isCaughtUp: boolean;
  /** Why reading failed, if its last attempt did. */
  problem?: string;
}

export interface Gathering {
  until: number;
  /** Ends the window at once, with what has been read. */
  signal: AbortSignal;
  stopsWhenCaughtUp: boolean;
}

export class TopicReader {
  /** The next offset of each partition that is read. */
  cursors = new Map<number, number>();
  private readonly sampler: Sampler | undefined;
  private surveyedAt = Date.now();
  private turn = 0;

  constructor(
    private readonly cluster: Cluster,
    public topic: Topic,
    sample: number | undefined,
  ) {
    this.sampler = sample ? new Sampler(cluster, sample) : undefined;
  }

  async survey(): Promise<void> {
    const topic = await this.cluster.survey(this.topic.name);
    if (topic.id !== this.topic.id) this.cursors.clear();
    [this.topic, this.surveyedAt] = [topic, Date.now()];
  }

  /** Stops once `room` bytes are unpacked, since a small answer can hold gigabytes. The rest is fetched again. */
  private async readOn(room: number): Promise<Stretch[]> {
    let left = room;
    const wanted = Array.from(this.cursors, ([partition, offset]) => ({ partition, offset, bytes: PARTITION_BYTES }));
    // An answer fills up in the order asked, so each partition takes its turn at the front.
    wanted.push(...wanted.splice(0, this.turn++ % wanted.length));
    return (await this.cluster.fetch(this.topic, wanted)).flatMap((fetched) => {
      const { partition, end } = fetched;
      const [from = 0, extent] = [this.cursors.get(partition), this.topic.extents[partition]];
      if (extent) extent.end = Math.max(extent.end, end);
      const batches: RecordBatch[] = [];
      for (const batch of left > 0 ? batchesIn(fetched) : []) {
        batches.push(batch);
        left -= batch.records.length;
        if (left <= 0) break;
      }
      const to = batches.at(-1)?.end ?? from;
      return to > from ? stretchOf({ partition, from, to }, batches) : [];
    });
  }

  private isCaughtUp(): boolean {
    return [...this.cursors].every(([partition, next]) => next >= (this.topic.extents[partition]?.end ?? 0));
  }

  /** Reads until the window ends or is full. A failure is tried again, and never thrown. */
  async gather({ until, signal, stopsWhenCaughtUp }: Gathering): Promise<Gathered> {
    const { id } = this.topic;
    let stretches: Stretch[] = [];
    let problem: string | undefined;
    let [bytes, messages] = [0, 0];
    const pause = (ms: number): Promise<void> =>
      sleep(Math.max(0, Math.min(ms, until - Date.now())), undefined, { signal }).catch(() => undefined);
    do {
      try {
        if (problem || Date.now() - this.surveyedAt >= SURVEY_MS[this.sampler ? "sample" : "whole"])
          await this.survey();
        problem = undefined;
        if (this.topic.id !== id) {
          stretches = [];
          break;
        }
        const more =
          this.cursors.size === 0
            ? []
            : await (this.sampler?.readOn(this.topic, this.cursors) ?? this.readOn(FULL.bytes - bytes));
        for (const stretch of more) {
          this.cursors.set(stretch.partition, stretch.to);
          stretches.push(stretch);
          bytes += bytesIn(stretch);
        }
        messages += messagesIn(more);
        if (bytes >= FULL.bytes || messages >= FULL.messages) break;
        if (stopsWhenCaughtUp && this.cursors.size > 0 && this.isCaughtUp()) break;
        if (more.length === 0 || this.isCaughtUp()) await pause(POLL_MS);
      } catch (error) {
        if (!isSluiceError(error)) throw error;
        problem = error.message;
        await pause(RETRY_MS);
      }
    } while (Date.now() < until && !signal.aborted);
    return { topic: this.topic, stretches, problem, isCaughtUp: !problem && this.isCaughtUp() };
  }
}
