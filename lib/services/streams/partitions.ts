// Offsets, and who reads which partition. Only the offsets keep counts right: sharing out just saves work.
import type { Extent, Span } from "@/lib/model/streams/report";
import type { Pulse } from "@/lib/model/streams/staleness";
import { insertRows, onConflict } from "@/lib/platform/store/bulk";
import type { Db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import type { Watcher } from "./state";

export interface Partition {
  partition: number;
  next: number;
  end: number;
  holder: string | null;
}

const COLUMNS = {
  datasetId: "int",
  topicId: "text",
  partition: "int",
  next: "float",
  end: "float",
  holder: "text",
} as const;
const REPLACE = onConflict("StreamPartition", ["datasetId", "topicId", "partition"], ["next", "end", "holder"]);

export function findPartitions(db: Db, datasetId: number, topicId: string): Promise<Partition[]> {
  return db.query<Partition>(sql`
    SELECT "partition", "next", "end", holder FROM "StreamPartition"
    WHERE "datasetId" = ${datasetId} AND "topicId" = ${topicId} ORDER BY "partition"`);
}

export function lagOf({ next, end }: Partition): number {
  return Math.max(0, end - next);
}

/** One topic's partitions within a transaction. Writers queue, so nothing changes them between the read and `save`. */
export class Partitions {
  private readonly byNumber: Map<number, Partition>;

  private constructor(
    private readonly key: { datasetId: number; topicId: string },
    private readonly stored: Partition[],
  ) {
    this.byNumber = new Map(stored.map((each) => [each.partition, { ...each }]));
  }

  static async load(db: Db, datasetId: number, topicId: string): Promise<Partitions> {
    return new Partitions({ datasetId, topicId }, await findPartitions(db, datasetId, topicId));
  }

  get all(): Partition[] {
    return [...this.byNumber.values()];
  }

  /** The compare-and-set: all of a window's offsets move on, or none. */
  advance(spans: Span[]): boolean {
    if (!spans.every(({ partition, from }) => this.byNumber.get(partition)?.next === from)) return false;
    for (const { partition, from, to } of spans) {
      const moved = this.byNumber.get(partition) as Partition;
      Object.assign(moved, { next: to, end: to < from ? to : Math.max(moved.end, to) });
    }
    return true;
  }

  /** How long messages wait to be read is timed by the ends that the partitions had at one moment. */
  backlogAfter(before: Pulse["backlog"], limitMs: number, now: number): Pulse["backlog"] {
    const lagging = new Map(this.all.flatMap((each) => (lagOf(each) > 0 ? [[each.partition, each] as const] : [])));
    if (before?.ends.some(([partition, end]) => (lagging.get(partition)?.next ?? end) < end)) return before;
    if (lagging.size === 0) return undefined;
    const isLate = before !== undefined && now - before.at > limitMs;
    return { at: now, ends: Array.from(lagging.values(), ({ partition, end }) => [partition, end]), isLate };
  }

  /** Takes note of new partitions and messages. */
  learn(extents: Extent[], startsAtEnd: boolean): void {
    for (const { partition, first, end } of extents) {
      const known = this.byNumber.get(partition) ?? { partition, next: startsAtEnd ? end : first, end, holder: null };
      this.byNumber.set(partition, { ...known, end: Math.max(known.end, end) });
    }
  }

  /** Gives how many offsets Kafka has deleted unread. Only a holder can tell, as it may have read them already. */
  skipDeleted(extents: Extent[], holder: string): number {
    let missed = 0;
    for (const { partition, first } of extents) {
      const known = this.byNumber.get(partition);
      if (known?.holder !== holder || known.next >= first) continue;
      missed += first - known.next;
      known.next = first;
    }
    return missed;
  }

  /**
   * Deals the partitions among the watchers. One that changes hands is let go at its holder's next report, and so just
   * after that one's window was counted.
   */
  deal(watchers: Watcher[], reporter: string): void {
    const ids = watchers.map(({ id }) => id).sort();
    for (const each of this.byNumber.values()) {
      if (each.holder === reporter || !ids.includes(each.holder ?? "")) each.holder = null;
      if (ids[each.partition % ids.length] === reporter) each.holder ??= reporter;
    }
  }

  async save(db: Db): Promise<void> {
    const before = new Set(this.stored.map((each) => JSON.stringify(each)));
    const changed = this.all.filter((each) => !before.has(JSON.stringify(each)));
    await insertRows(
      db,
      "StreamPartition",
      COLUMNS,
      changed.map((each) => ({ ...this.key, ...each })),
      REPLACE,
    );
  }
}
