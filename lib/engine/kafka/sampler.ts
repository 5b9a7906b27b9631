// Reads a share of a topic by seeking: it takes a run of offsets, and passes over as many as keep to that share.
// A run's length is set before it is fetched, and batches are cut to it. A seek lands more often in a large batch, so
// taking batches whole would all but hide a producer that sends small ones.
import { sumBy } from "@/lib/model/collections";
import { batchesIn } from "./batches";
import type { Cluster, Topic } from "./cluster";
import { narrow, type Stretch, stretchOf } from "./stretch";

/** A backlog is sampled in at least this many places. */
const PLACES = 16;
const MOST_BYTES = 64 * 1024;

/** The offsets that a partition has yet to pass over, and then to take. They carry on into messages still to come. */
interface Plan {
  skip: number;
  take: number;
}

export class Sampler {
  private readonly plans = new Map<number, Plan>();
  private bytesPerOffset = 0;
  /** A moving average. Kafka hands out whole batches, so a shorter run would waste most of what is fetched. */
  private offsetsPerBatch = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly share: number,
  ) {}

  private nextPlan(backlog: number): Plan {
    const spread = Math.min((backlog * this.share) / PLACES, MOST_BYTES / this.bytesPerOffset);
    const take = Math.ceil(Math.max(this.offsetsPerBatch, spread));
    // At random, so that a producer with a rhythm is not always met on the same beat.
    return { skip: Math.round(take * (1 / this.share - 1) * (0.5 + Math.random())), take };
  }

  private async look(topic: Topic, partition: number, from: number, end: number): Promise<Stretch[]> {
    const plan = this.plans.get(partition);
    const offset = from + (plan?.skip ?? 0);
    if (plan && offset >= end) {
      plan.skip = offset - end;
      return [stretchOf({ partition, from, to: end }, [], end)];
    }
    const bytes = Math.min(MOST_BYTES, Math.ceil((plan?.take ?? 0) * this.bytesPerOffset) || 1);
    // A request of its own, since only the first partition of one is sure to get a batch.
    const [fetched] = await this.cluster.fetch(topic, [{ partition, offset, bytes }]);
    const batches = fetched ? [...batchesIn(fetched)] : [];
    const [first, last] = [batches[0], batches.at(-1)];
    if (!first || !last) return [];
    const length = first.end - first.offset;
    this.offsetsPerBatch = (3 * (this.offsetsPerBatch || length) + length) / 4;
    this.bytesPerOffset = sumBy(batches, (batch) => batch.bytes) / (last.end - first.offset);
    const runEnd = plan ? offset + plan.take : first.end;
    const to = Math.min(last.end, runEnd);
    this.plans.set(partition, to < runEnd ? { skip: 0, take: runEnd - to } : this.nextPlan(end - to));
    return [{ ...narrow(stretchOf({ partition, from: offset, to: last.end }, batches), offset, to), from }];
  }

  async readOn(topic: Topic, cursors: ReadonlyMap<number, number>): Promise<Stretch[]> {
    const looks = Array.from(cursors, ([partition, from]) => {
      const { first = 0, end = 0 } = topic.extents[partition] ?? {};
      return from >= first && from < end ? this.look(topic, partition, from, end) : [];
    });
    return (await Promise.all(looks)).flat();
  }
}
