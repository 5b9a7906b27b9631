import type { ReactNode } from "react";
import type { CountSeries } from "@/components/charts/count-chart";
import { ROW_STATES } from "@/components/quarantine/states";
import { Card } from "@/components/ui/card";
import { sumBy } from "@/lib/model/collections";
import { counted, formatCount, formatDuration } from "@/lib/model/format";
import { HOUR } from "@/lib/model/time";
import type { BacklogView } from "@/lib/model/views/quarantine-ledger";
import { CLOSED_STATES } from "@/lib/model/vocabulary";
import { LazyCountChart } from "./lazy-count-chart";

const HEIGHT = 150;
const CLOSED_TONES = { released: "good", superseded: "unsure", discarded: "neutral", expired: "bad" } as const;

type Day = BacklogView["days"][number];

export function BacklogCharts({ backlog }: { backlog: BacklogView }): ReactNode {
  const { range, days } = backlog;
  const points = (countOf: (day: Day) => number | null): CountSeries["points"] =>
    days.flatMap((day) => {
      const count = countOf(day);
      return count === null ? [] : { day: day.day, count };
    });
  const total = (countOf: (day: Day) => number): number => sumBy(days, (day) => countOf(day));
  const closed = CLOSED_STATES.filter((state) => total((day) => day[state]) > 0);
  const [unit, perHour] = days.some(({ medianHours }) => (medianHours ?? 0) > 3) ? ["hours", 1] : ["minutes", 60];
  const arrived = total((day) => day.arrived);
  const chart = { range, height: HEIGHT };
  return (
    <div className="grid gap-4 lg:grid-cols-3">
      <Card title="Backlog" hint={`${counted(arrived, "row")} arrived.`}>
        <LazyCountChart
          {...chart}
          label="Backlog by day"
          empty="No day ended with a row open."
          series={[{ name: "Rows still open at the day's end", tone: "warn", points: points((day) => day.backlog) }]}
        />
      </Card>
      <Card
        title="Rows closed"
        hint={
          closed.map((state) => `${formatCount(total((day) => day[state]))} ${state}`).join(", ") ||
          "None in this range."
        }
      >
        <LazyCountChart
          {...chart}
          label="Rows closed by day"
          empty="No row was closed in this range."
          series={closed.map((state) => ({
            name: ROW_STATES[state].label,
            tone: CLOSED_TONES[state],
            points: points((day) => day[state]),
          }))}
        />
      </Card>
      <Card
        title="Time to resolve"
        hint={
          backlog.medianHours === null
            ? "From a row's load to its closing."
            : `Median ${formatDuration(backlog.medianHours * HOUR)}, longest ${formatDuration((backlog.longestHours ?? 0) * HOUR)}.`
        }
      >
        <LazyCountChart
          {...chart}
          label="Time to resolve by day"
          unit={unit}
          empty="No row was closed in this range."
          series={[
            {
              name: `Median ${unit} to close, rounded up`,
              // So that a day of quick work still has a bar.
              points: points(({ medianHours }) =>
                medianHours === null ? null : Math.max(1, Math.ceil(medianHours * perHour)),
              ),
            },
          ]}
        />
      </Card>
    </div>
  );
}
