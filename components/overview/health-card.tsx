import type { ReactNode } from "react";
import { RateChart } from "@/components/charts/rate-chart";
import { HealthBar } from "@/components/dataset-list/health-bar";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Stat } from "@/components/ui/stat";
import { STATES, StateIcon } from "@/components/ui/status";
import { counted, formatCount, formatRate, formatShortDate } from "@/lib/model/format";
import { asRate, monitoredIn } from "@/lib/model/health/tally";
import { datasetsLink } from "@/lib/model/listing";
import type { HealthDay, Overview } from "@/lib/model/views/overview";
import { HEALTHS } from "@/lib/model/vocabulary";

/** Where the axis may start and still have round ticks. */
const AXIS_STARTS = [95, 90, 80, 50];

function describeChange(trend: HealthDay[]): string {
  const [first] = trend;
  const last = trend.at(-1);
  if (!first || !last || first === last) return "";
  const before = formatRate(asRate(first.percentHealthy));
  const change = (last.percentHealthy ?? 0) - (first.percentHealthy ?? 0);
  return `${change === 0 ? "Also" : change > 0 ? "Up from" : "Down from"} ${before} on ${formatShortDate(first.day)}`;
}

function Trend({ trend, range }: Overview): ReactNode {
  const lowest = Math.min(...trend.map(({ percentHealthy }) => percentHealthy ?? 0));
  const points = trend.map((day) => ({
    day: day.day,
    rate: asRate(day.percentHealthy),
    note: `${formatCount(day.healthy)} healthy, ${formatCount(day.unhealthy)} unhealthy, ${formatCount(day.unknown)} unknown`,
  }));
  return (
    <div className="min-w-0 lg:col-span-2">
      <div className="mb-1 flex justify-between gap-4 text-xs text-muted">
        <h2 className="font-medium">Percent healthy by day</h2>
        <p>{describeChange(trend)}</p>
      </div>
      <RateChart
        label="Percent healthy by day"
        series={[{ name: "Healthy", points }]}
        range={range}
        scale={[(AXIS_STARTS.find((start) => start < lowest) ?? 0) / 100, 1]}
        empty="Nothing was monitored in this range."
        height={150}
      />
    </div>
  );
}

export function HealthCard({ overview }: { overview: Overview }): ReactNode {
  const { healthy, unmonitored, percentHealthy, coverage } = overview;
  const monitored = monitoredIn(overview);
  return (
    <Card>
      <div className="grid gap-x-8 gap-y-5 lg:grid-cols-3">
        <div className="grid content-between gap-3">
          <dl className="grid grid-cols-2 gap-4">
            <Stat label="Percent healthy" value={formatRate(asRate(percentHealthy))}>
              {formatCount(healthy)} of {formatCount(monitored)} monitored
            </Stat>
            <Stat label="Coverage" value={formatRate(asRate(coverage))}>
              {formatCount(monitored)} of {counted(monitored + unmonitored, "dataset")}
            </Stat>
          </dl>
          <HealthBar counts={overview} className="h-2" />
          <div className="-mx-2 grid grid-cols-2">
            {HEALTHS.map((health) => (
              <Link
                key={health}
                href={datasetsLink({ health })}
                className="flex items-center gap-1.5 rounded-md px-2 py-1.5 hover:bg-sunken"
              >
                <StateIcon state={health} />
                <span className="font-semibold tabular-nums">{formatCount(overview[health])}</span>{" "}
                <span className="text-muted">{STATES[health].label.toLowerCase()}</span>
              </Link>
            ))}
          </div>
        </div>
        <Trend {...overview} />
      </div>
    </Card>
  );
}
