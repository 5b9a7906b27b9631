import type { ReactNode } from "react";
import { CountChart, type CountSeries } from "@/components/charts/count-chart";
import { RateChart, type RatePoint } from "@/components/charts/rate-chart";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { counted, formatCount, formatRate } from "@/lib/model/format";
import { DEFAULT_DROP_LIMIT } from "@/lib/model/health/checks";
import { describeRange } from "@/lib/model/ranges";
import type { DatasetHistory, DatasetView } from "@/lib/model/views/dataset";
import type { DatasetLinks } from "./links";

const CHARTED_EXPECTATIONS = 6;

interface TrendsProps {
  dataset: DatasetView;
  history: DatasetHistory;
  links: DatasetLinks;
}

function sharesOf(
  expectation: DatasetHistory["expectations"][number],
  days: DatasetHistory["days"],
  links: DatasetLinks,
): RatePoint[] {
  const failures = new Map(expectation.days.map(({ day, failed }) => [day, failed]));
  return days
    .filter(({ received }) => received > 0)
    .map(({ day, received }) => {
      const failed = failures.get(day) ?? 0;
      return { day, rate: failed / received, received, removed: failed, href: links.day(day) };
    });
}

/** Lines, since a stack would count a row once for each expectation that it broke. */
function Causes({ history: { range, days, expectations, rise }, links }: TrendsProps): ReactNode {
  const removing = expectations.filter(({ action }) => action !== "warn");
  if (removing.length === 0) return null;
  // The cause of a rise is charted even if others broke more rows over the whole range.
  const charted = removing
    .toSorted((a, b) => Number(b.name === rise?.expectation) - Number(a.name === rise?.expectation))
    .slice(0, CHARTED_EXPECTATIONS);
  const part =
    charted.length < removing.length ? `${charted.length} of ${formatCount(removing.length)} expectations. ` : "";
  return (
    <Card
      title="Rows that broke each expectation"
      hint={`${part}As a share of the rows received. A row can break several, and those known only to warn are left out.`}
      className="lg:col-span-2"
    >
      <div className="grid gap-3">
        {rise && (
          <Notice tone="warn">
            <strong className="font-semibold">Behind the rise:</strong> {rise.because}{" "}
            <Link href={links.check(rise.expectation)} className="link">
              See its history
            </Link>
          </Notice>
        )}
        <RateChart
          label="Rows that broke each expectation, by day"
          range={range}
          height={160}
          verb="broke it"
          named
          series={charted.map((expectation) => ({
            name: expectation.name,
            points: sharesOf(expectation, days, links),
          }))}
        />
      </div>
    </Card>
  );
}

export function Trends(props: TrendsProps): ReactNode {
  const { dataset, history, links } = props;
  const { range, totals } = history;
  if (totals.received === 0 && totals.stopped === 0) return null;
  const days = history.days.filter(({ runs }) => runs > 0).map((day) => ({ ...day, href: links.day(day.day) }));
  const outcome = (
    name: string,
    tone: CountSeries["tone"],
    field: "accepted" | "dropped" | "quarantined",
  ): CountSeries => ({
    name,
    tone,
    points: days.map(({ day, href, [field]: count }) => ({ day, count, href })),
  });
  const stops = totals.stopped > 0 ? `, not counting ${counted(totals.stopped, "stopped load")}` : "";
  return (
    <div className="grid gap-4 lg:grid-cols-2">
      <Card
        title="Drop rate"
        hint={
          totals.received > 0 &&
          `${formatRate(totals.dropRate)} of ${counted(totals.received, "row")} ${describeRange(range)}${stops}`
        }
      >
        <RateChart
          label="Drop rate by day"
          range={range}
          height={190}
          limit={dataset.dropLimit ?? DEFAULT_DROP_LIMIT}
          series={[
            {
              name: "Drop rate",
              points: days.map(({ day, dropRate, received, accepted, stopped, href }) => {
                return { day, rate: dropRate, received, removed: received - accepted, stopped, href };
              }),
            },
          ]}
        />
      </Card>
      <Card
        title="Rows by outcome"
        hint={`${formatCount(totals.accepted)} accepted, ${formatCount(totals.quarantined)} quarantined and ${formatCount(totals.dropped)} dropped`}
      >
        <CountChart
          label="Rows by outcome, by day"
          range={range}
          height={190}
          series={[
            outcome("Accepted", "neutral", "accepted"),
            outcome("Quarantined", "warn", "quarantined"),
            outcome("Dropped", "bad", "dropped"),
          ]}
        />
      </Card>
      <Causes {...props} />
    </div>
  );
}
