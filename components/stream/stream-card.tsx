"use client";

import { CircleAlert, CircleDashed, Radio } from "lucide-react";
import type { ReactNode } from "react";
import { linksOf } from "@/components/dataset/links";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { IconBadge, type Look } from "@/components/ui/status";
import { Segmented } from "@/components/ui/tabs";
import { counted, formatCount } from "@/lib/model/format";
import { datasetApiPath, withQuery } from "@/lib/model/links";
import { describeEstimate, formatSpan } from "@/lib/model/streams/words";
import type { DatasetPageQuery } from "@/lib/model/views/dataset-page";
import { STREAM_RANGES, type StreamView } from "@/lib/model/views/streams";
import { StreamCharts } from "./stream-charts";
import { StreamFigures } from "./stream-figures";
import { FailureTable, PartitionTable, WatcherTable } from "./stream-tables";
import { useStream } from "./use-stream";

const fault = (label: string): Look => ({ label, tone: "bad", Icon: CircleAlert });
const LOOKS: Record<StreamView["state"], Look> = {
  live: { label: "Receiving", tone: "good", Icon: Radio },
  waiting: { label: "Waiting for messages", tone: "neutral", Icon: CircleDashed },
  unwatched: fault("No watcher"),
  unreadable: fault("Cannot be read"),
  behind: fault("Behind"),
  silent: fault("Silent"),
  old: fault("Old messages"),
};
const CUT_OFF: Look = { label: "Not updating", tone: "warn", Icon: CircleAlert };

const RANGE_LABELS = { live: "Live", day: "24h", week: "7d" };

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
      <IconBadge {...(error ? CUT_OFF : LOOKS[state])} />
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
        <StreamFigures stream={stream} links={links} />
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
