import type { ReactNode } from "react";
import type { DatasetLinks } from "@/components/dataset/links";
import { Ago } from "@/components/ui/ago";
import { Link } from "@/components/ui/link";
import { Stat, StatRow } from "@/components/ui/stat";
import { counted, formatCount, formatRate } from "@/lib/model/format";
import { dropRate } from "@/lib/model/ledger";
import { formatDelay, formatSpan } from "@/lib/model/streams/words";
import type { StreamView } from "@/lib/model/views/streams";

export function StreamFigures({ stream, links }: { stream: StreamView; links: DatasetLinks }): ReactNode {
  const { totals, estimated, range, lag, partitions, eventTime, lastMessageAt } = stream;
  const { messages, dropped, quarantined, delay } = totals;
  const about = (figure: string): string => (estimated && figure !== "–" ? `≈ ${figure}` : figure);
  const span = { live: formatSpan(120_000 * range.stepSeconds), day: "24 hours", week: "7 days" }[range.name];
  return (
    <StatRow>
      <Stat label={`Messages in ${span}`} value={about(formatCount(messages))}>
        {lastMessageAt ? (
          <>
            The last came <Ago time={lastMessageAt} />
          </>
        ) : (
          "None has come yet"
        )}
        {totals.tombstones > 0 && `; ${about(counted(totals.tombstones, "tombstone"))} besides`}
      </Stat>
      <Stat label="Drop rate" value={about(formatRate(dropRate({ received: messages, dropped, quarantined })))}>
        {stream.sample ? (
          "A sample quarantines nothing"
        ) : (
          <>
            <Link href={links.queue()} className="link">
              {about(formatCount(quarantined))} quarantined
            </Link>
            , {about(formatCount(dropped))} dropped
          </>
        )}
      </Stat>
      <Stat label="Median delay" value={about(formatDelay(delay.median))}>
        {delay.p99 !== null && `p99 ${about(formatDelay(delay.p99))}, `}from {eventTime ?? "Kafka's timestamp"}
      </Stat>
      <Stat label="Lag" value={stream.watchers.length > 0 ? formatCount(lag) : "–"}>
        {stream.watchers.length > 0
          ? `Offsets not yet judged, in ${counted(partitions.length, "partition")}`
          : "Unknown without a watcher"}
      </Stat>
    </StatRow>
  );
}
