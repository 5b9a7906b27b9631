import type { ReactNode } from "react";
import { BandChart, type BandPoint } from "@/components/charts/band-chart";
import { Causes, Outcomes } from "@/components/dataset/trends";
import { counted, formatCount, formatRate } from "@/lib/model/format";
import { DEFAULT_DROP_LIMIT } from "@/lib/model/health/checks";
import type { Measure } from "@/lib/model/monitors";
import { describeRange } from "@/lib/model/ranges";
import type { DatasetHistory } from "@/lib/model/views/dataset";
import type { MonitorPoint } from "@/lib/model/views/monitors";
import { CalendarSettings, MonitorSettings } from "./forms";
import { MonitorCard, type MonitorsProps } from "./monitor-card";

type Props = MonitorsProps & { history: DatasetHistory };

const MEASURE_NAMES: Record<Measure, string> = {
  loaded: "Rows received",
  growth: "Rows added",
  size: "Rows in the table",
};

function DayMonitor({
  monitor,
  name,
  ...props
}: Props & { monitor: "freshness" | "completeness"; name: string }): ReactNode {
  const { status, points } = props.monitors[monitor];
  const isFault = ({ flagged, value, band }: MonitorPoint): boolean =>
    flagged && (monitor === "freshness" || value < (band?.low ?? 0));
  return (
    <MonitorCard {...props} monitor={monitor}>
      {status !== "none" && status !== "off" && (
        <BandChart
          label={`${name} by day`}
          name={name}
          unit={monitor === "freshness" ? "hours" : "rows"}
          points={points.map((point) => ({ ...point, href: props.links.day(point.day) }))}
          range={props.monitors.range}
          tone={points.some(isFault) ? "bad" : "warn"}
          empty={status === "learning" ? "Too few runs to draw." : "No runs in this range."}
        />
      )}
    </MonitorCard>
  );
}

function DropRate(props: Props): ReactNode {
  const { dataset, monitors, history, links } = props;
  const { range, totals } = history;
  const judged = new Map(monitors.dropRate.points.map((point) => [point.day, point]));
  const points = history.days
    .filter(({ runs }) => runs > 0)
    .map(({ day, dropRate, received, accepted, stopped }): BandPoint => {
      const note = `${formatCount(received - accepted)} of ${counted(received, "row")} removed`;
      return { ...judged.get(day), day, value: dropRate, stopped, note, href: links.day(day) };
    });
  const stops = totals.stopped > 0 ? `, not counting ${counted(totals.stopped, "stopped load")}` : "";
  const hint =
    totals.received > 0 &&
    `${formatRate(totals.dropRate)} of ${counted(totals.received, "row")} ${describeRange(range)}${stops}`;
  return (
    <MonitorCard {...props} monitor="dropRate" hint={hint}>
      <BandChart
        label="Drop rate by day"
        name="Drop rate"
        unit="rate"
        points={points}
        range={range}
        tone="warn"
        limit={dataset.dropLimit ?? DEFAULT_DROP_LIMIT}
        empty="No row counts in this range."
      />
    </MonitorCard>
  );
}

/** The dataset's days against what was expected of them, and where its rows went. */
export function Monitors(props: Props): ReactNode {
  const { dataset, monitors, history, mayEdit } = props;
  const { calendar, settings, completeness } = monitors;
  const hasLedger = history.totals.received > 0 || history.totals.stopped > 0;
  const place = [
    calendar?.country && `holidays of ${calendar.country}`,
    calendar?.timezone && `days in ${calendar.timezone}`,
  ];
  return (
    <section id="monitors" aria-label="Monitors" className="grid scroll-mt-4 gap-2">
      <header className="flex min-h-8 flex-wrap items-center gap-x-2">
        <h2 className="font-semibold">Monitors</h2>
        <p className="flex-1 text-xs text-muted max-sm:order-last max-sm:basis-full">
          {["Learned from its own history", ...place].filter(Boolean).join(", ")}
        </p>
        {mayEdit && (
          <div className="ml-auto flex">
            {calendar && <CalendarSettings {...calendar} />}
            <MonitorSettings name={dataset.key} environment={dataset.environment} settings={settings} />
          </div>
        )}
      </header>
      <div className="grid gap-4 lg:grid-cols-2">
        <DayMonitor {...props} monitor="freshness" name="Wait for an update" />
        <DayMonitor {...props} monitor="completeness" name={MEASURE_NAMES[completeness.measure ?? "loaded"]} />
        {hasLedger && (
          <>
            <DropRate {...props} />
            <Outcomes {...props} />
            <Causes {...props} />
          </>
        )}
      </div>
    </section>
  );
}
