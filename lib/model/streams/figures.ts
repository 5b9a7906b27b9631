import { share } from "@/lib/model/ledger";
import type { StreamFigures } from "@/lib/model/views/streams";
import { type Counts, delayAt } from "./counts";

/** What sampling passed over is taken to be like what it read. */
export function figuresOf({ messages: read, unread, tombstones, checks, delays, ...removed }: Counts): StreamFigures {
  const scale = read + tombstones > 0 ? 1 + unread / (read + tombstones) : 0;
  const scaled = (count: number): number => Math.round(count * scale);
  return {
    messages: scale > 0 ? scaled(read) : unread,
    read,
    dropped: scaled(removed.dropped),
    quarantined: scaled(removed.quarantined),
    tombstones: scaled(tombstones),
    failures: checks
      .filter(({ failed }) => failed > 0)
      .sort((a, b) => b.failed - a.failed)
      .map(({ name, judged, failed }) => ({ check: name, failed: scaled(failed), rate: share(failed, judged) })),
    delay: { median: delayAt(delays, 0.5), p99: delayAt(delays, 0.99) },
  };
}
