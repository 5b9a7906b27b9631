"use client";

import { CircleAlert, CircleDashed, Radio } from "lucide-react";
import type { ReactNode } from "react";
import { type DatasetLinks, linksOf } from "@/components/dataset/links";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Stat } from "@/components/ui/stat";
import { Badge, type Tone } from "@/components/ui/status";
import { Segmented } from "@/components/ui/tabs";
import { counted, formatCount, formatRate } from "@/lib/model/format";
import { dropRate } from "@/lib/model/ledger";
import { datasetApiPath, withQuery } from "@/lib/model/links";
import { describeEstimate, formatDelay, formatSpan } from "@/lib/model/streams/words";
import type { DatasetPageQuery } from "@/lib/model/views/dataset-page";
import { STREAM_RANGES, type StreamView } from "@/lib/model/views/streams";
import { StreamCharts } from "./stream-charts";
import { FailureTable, PartitionTable, WatcherTable } from "./stream-tables";
import { useStream } from "./use-stream";

const STATES: Record<StreamView["state"], [label: string, tone: Tone]> = {
  live: ["Receiving", "good"],
  waiting: ["Waiting for messages", "neutral"],
  unwatched: ["No watcher", "bad"],
  unreadable: ["Cannot be read", "bad"],
  behind: ["Behind", "bad"],
  silent: ["Silent", "bad"],
  old: ["Old messages", "bad"],
};

const RANGE_LABELS = { live: "Live", day: "24h", week: "7d" };

function StateBadge({ state, isCutOff }: { state: StreamView["state"]; isCutOff: boolean }): ReactNode {
  const [label, tone] = isCutOff ? (["Not updating", "warn"] as const) : STATES[state];
  const Icon = tone === "good" ? Radio : tone === "neutral" ? CircleDashed : CircleAlert;
  return (
    <Badge tone={tone}>
      <Icon />
      {label}
    </Badge>
  );
}

function Figures({ stream, links }: { stream: StreamView; links: DatasetLinks }): ReactNode {
  const { totals, estimated, range, lag, partitions, eventTime, lastMessageAt } = stream;
  const { messages, dropped, quarantined, delay } = totals;
  const about = (figure: string): string => (estimated && figure !== "–" ? `≈ ${figure}` : figure);
  const span = { live: formatSpan(120_000 * range.stepSeconds), day: "24 hours", week: "7 days" }[range.name];
  return (
    <dl className="grid grid-cols-2 gap-4 lg:grid-cols-4">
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
            <Link href={links.queue()} className="text-accent hover:underline">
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
    </dl>
  );
}

interface StreamCardProps {
  name: string;
  query: DatasetPageQuery;
  /** What the page was rendered with. */
  first: StreamView;
}

export function StreamCard({ name, query, first }: StreamCardProps): ReactNode {
  const path = withQuery(datasetApiPath(name, "/stream"), { environment: query.environment, range: first.range.name });
  const { stream, error } = useStream(path, first);
  const { topic, connection, windowSeconds, state, because, sample, missed } = stream;
  const links = linksOf(name, query);
  const hint = `The topic ${topic} on ${connection}, judged every ${formatSpan(windowSeconds * 1000).replace(/^1 /, "")}. Times are UTC.`;
  if (stream.partitions.length === 0) {
    return (
      <Card title="Stream" hint={hint}>
        <EmptyState icon={Radio} title="No watcher has read this topic yet" command="sluice watch CONTRACT.yml">
          Start one where it can reach Kafka and this server. Its windows show here as they are judged.
        </EmptyState>
      </Card>
    );
  }
  const ranges = STREAM_RANGES.map((range) => ({
    label: RANGE_LABELS[range],
    href: links.here({ stream: range !== "live" && range }),
    current: range === stream.range.name,
  }));
  const actions = (
    <div className="flex flex-wrap items-center gap-2">
      <StateBadge state={state} isCutOff={error !== undefined} />
      <Segmented label="Stream range" choices={ranges} />
    </div>
  );
  return (
    <Card flush title="Stream" hint={hint} actions={actions}>
      <div className="flex flex-col gap-4 px-4 pb-4">
        {error && <Notice tone="warn">{error}</Notice>}
        {because && <Notice tone="warn">{because.replaceAll("`", "")}</Notice>}
        {stream.estimated && (
          <Notice>
            {sample ? describeEstimate(sample) : "Partly estimated from a sample"}: {formatCount(stream.totals.read)} of
            these messages were read. Estimates are in no ledger.
          </Notice>
        )}
        <Figures stream={stream} links={links} />
        <StreamCharts stream={stream} />
        {missed > 0 && (
          <p className="text-xs text-muted">
            In all, Kafka has deleted {counted(missed, "offset")} before a watcher read them.
          </p>
        )}
      </div>
      <div className="grid items-start gap-y-2 border-t lg:grid-cols-3 lg:gap-x-6">
        <FailureTable stream={stream} links={links} />
        <PartitionTable stream={stream} />
        <WatcherTable stream={stream} />
      </div>
    </Card>
  );
}
