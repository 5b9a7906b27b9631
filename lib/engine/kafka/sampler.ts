// Reads a share of a topic by seeking. Kafka hands out whole batches, so it reads one or a few, and then passes over
// as many offsets as keep the bytes fetched at that share.
import { batchesIn } from "./batches";
import type { Cluster, Topic } from "./cluster";
import { type Stretch, stretchOf } from "./stretch";

/** A backlog is sampled in at least this many places. */
const PLACES = 16;
const MOST_BYTES = 64 * 1024;

export class Sampler {
  /** The offsets that each partition has yet to pass over. They carry on into the messages that are still to come. */
  private readonly owed = new Map<number, number>();
  private bytesPerOffset = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly share: number,
  ) {}

  private async look(topic: Topic, partition: number, from: number, end: number): Promise<Stretch[]> {
    const offset = from + (this.owed.get(partition) ?? 0);
    if (offset >= end) {
      this.owed.set(partition, offset - end);
      return [stretchOf({ partition, from, to: end }, [], end)];
    }
    const bytes = Math.ceil(((end - from) * this.share * this.bytesPerOffset) / PLACES);
    // A request of its own, since only the first partition of one is sure to get a batch.
    const [fetched] = await this.cluster.fetch(topic, [
      { partition, offset, bytes: Math.min(MOST_BYTES, Math.max(1, bytes)) },
    ]);
    const batches = fetched ? [...batchesIn(fetched)] : [];
    const [first, last] = [batches[0], batches.at(-1)];
    if (!fetched || !first || !last) return [];
    const readFrom = Math.max(from, first.offset);
    const stretch = stretchOf({ partition, from, to: last.end }, batches, readFrom);
    const used = batches.reduce((sum, batch) => sum + batch.bytes, 0);
    const covered = last.end - readFrom;
    this.bytesPerOffset = used / (last.end - first.offset);
    // At random, so that a producer with a rhythm is not always met on the same beat. The next batch will mostly
    // begin before the offset that is sought, by half its length.
    const gap = covered * (1 / this.share - 1) * (0.5 + Math.random()) + (last.end - last.offset - 1) / 2;
    // A transaction's marker, or an aborted batch, is no sample of anything.
    this.owed.set(partition, stretch.offsets.length + stretch.tombstones.length > 0 ? Math.round(gap) : 0);
    return [stretch];
  }

  async readOn(topic: Topic, cursors: ReadonlyMap<number, number>): Promise<Stretch[]> {
    const looks = Array.from(cursors, ([partition, from]) => {
      const { first = 0, end = 0 } = topic.extents[partition] ?? {};
      return from >= first && from < end ? this.look(topic, partition, from, end) : [];
    });
    return (await Promise.all(looks)).flat();
  }
}
