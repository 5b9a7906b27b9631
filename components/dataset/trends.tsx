import type { ReactNode } from "react";
import { CountChart, type CountSeries } from "@/components/charts/count-chart";
import { RateChart, type RatePoint } from "@/components/charts/rate-chart";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { formatCount } from "@/lib/model/format";
import type { DatasetHistory } from "@/lib/model/views/dataset";
import type { DatasetLinks } from "./links";

const CHARTED_EXPECTATIONS = 6;

interface TrendsProps {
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
export function Causes({ history: { range, days, expectations, rise }, links }: TrendsProps): ReactNode {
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

export function Outcomes({ history, links }: TrendsProps): ReactNode {
  const { range, totals } = history;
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
  return (
    <Card
      title="Rows by outcome"
      hint={`${formatCount(totals.accepted)} accepted, ${formatCount(totals.quarantined)} quarantined and ${formatCount(totals.dropped)} dropped`}
    >
      <CountChart
        label="Rows by outcome, by day"
        range={range}
        height={218}
        series={[
          outcome("Accepted", "neutral", "accepted"),
          outcome("Quarantined", "warn", "quarantined"),
          outcome("Dropped", "bad", "dropped"),
        ]}
      />
    </Card>
  );
}
