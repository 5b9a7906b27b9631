import type { ReactNode } from "react";
import { seriesColor } from "@/components/charts/style";
import { formatCompact, formatCount, formatRate } from "@/lib/model/format";
import { delayUnitOf, formatDelay, formatSpan } from "@/lib/model/streams/words";
import type { StreamView } from "@/lib/model/views/streams";
import { WindowChart, type WindowSeries } from "./window-chart";

const CHECKS_CHARTED = 4;

export function StreamCharts({ stream }: { stream: StreamView }): ReactNode {
  const { totals, range, estimated } = stream;
  const labelled = (label: string): string => (estimated ? `${label}, estimated` : label);
  const removals = (["dropped", "quarantined"] as const).filter((how) => totals[how] > 0);
  const volume: WindowSeries[] = [
    {
      name: "Accepted",
      color: seriesColor(0),
      valueIn: ({ messages, dropped, quarantined }) => messages - dropped - quarantined,
    },
    ...removals.map((how) => ({
      name: estimated ? `Would be ${how}` : how === "dropped" ? "Dropped" : "Quarantined",
      color: seriesColor(0, how === "dropped" ? "bad" : "warn"),
      valueIn: (window: StreamView["totals"]) => window[how],
    })),
  ];
  // By name, so that a check keeps its colour when another overtakes it.
  const charted = totals.failures
    .slice(0, CHECKS_CHARTED)
    .map(({ check }) => check)
    .sort();
  const failures = charted.map(
    (name, index): WindowSeries => ({
      name,
      color: seriesColor(index + 1),
      valueIn: ({ read, failures }) => (read > 0 ? (failures.find(({ check }) => check === name)?.rate ?? 0) : null),
    }),
  );
  const delays: WindowSeries[] = [
    { name: "Median", color: seriesColor(0), valueIn: ({ delay }) => delay.median },
    { name: "99th percentile", color: seriesColor(1), valueIn: ({ delay }) => delay.p99 },
  ];
  const none = "No messages in this range.";
  const step = formatSpan(range.stepSeconds * 1000).replace(/^1 /, "");
  return (
    <div className="grid gap-x-6 gap-y-4 lg:grid-cols-3">
      <WindowChart
        label={labelled(`Messages per ${step}`)}
        shape="bars"
        series={volume}
        format={formatCount}
        formatTick={(tick) => (Number.isInteger(tick) ? formatCompact(tick) : "")}
        empty={none}
        stream={stream}
      />
      <WindowChart
        label={labelled("Failure rate by expectation")}
        shape="lines"
        series={failures}
        format={formatRate}
        empty={totals.read > 0 ? "No message broke an expectation." : none}
        stream={stream}
      />
      <WindowChart
        label={labelled("Delay")}
        shape="lines"
        series={delays}
        format={formatDelay}
        formatTick={(tick) => (tick === 0 ? "0" : formatDelay(tick))}
        unitOf={delayUnitOf}
        empty={totals.read > 0 ? `No message has a time in ${stream.eventTime ?? "its timestamp"}.` : none}
        stream={stream}
      />
    </div>
  );
}
