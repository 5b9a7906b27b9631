import type { ReactNode } from "react";
import { RateChart, type RateSeries } from "@/components/charts/rate-chart";
import { Card } from "@/components/ui/card";
import { counted } from "@/lib/model/format";
import { datasetLink } from "@/lib/model/links";
import type { DropRanking, DropRates, RuleRanking } from "@/lib/model/views/drop-rates";
import { AddDataset } from "./add-dataset";
import { ChosenList } from "./chosen-list";
import { ownerLabel } from "./wording";

/** With several datasets on a chart, a day leads to no single dataset's runs. */
function linkToRuns(dataset: string | false | undefined, day: string): string | undefined {
  return dataset ? datasetLink(dataset, { tab: "runs", day }) : undefined;
}

function dropSeries({ by, series, compared, overall }: DropRanking): RateSeries[] {
  const lines = series.map(({ name, days }) => ({
    name: ownerLabel(name),
    points: days.map((day) => ({ ...day, href: linkToRuns(by === "dataset" && series.length === 1 && name, day.day) })),
  }));
  if (compared.length > 0 || lines.length < 2) return lines;
  // Each stopped load is marked on its own line, not again on the sum.
  return [
    ...lines,
    { name: "All datasets", tone: "neutral", points: overall.days.map((day) => ({ ...day, stopped: 0 })) },
  ];
}

function ruleSeries({ series, datasets }: RuleRanking): RateSeries[] {
  const only = datasets.length === 1 && datasets[0];
  return series.map(({ name, dataset, action, days }) => ({
    name: `${name}${action ? ` (${action})` : ""}${only ? "" : ` in ${dataset}`}`,
    points: days.map(({ failed, ...day }) => ({ ...day, removed: failed, href: linkToRuns(only, day.day) })),
  }));
}

/** One line can stand for the limit only when they all have the same. */
function sharedLimit({ series }: DropRanking): number | undefined {
  const limits = new Set(series.map(({ limit }) => limit));
  return limits.size === 1 ? series[0]?.limit : undefined;
}

function describeChart(rates: DropRates): string {
  if (rates.by === "expectation") {
    const whose =
      rates.compared.length > 0
        ? "the chosen datasets"
        : `the ${counted(rates.datasets.length, "dataset")} with the highest drop rate`;
    return `The share of rows that broke each rule, in ${whose}.`;
  }
  return rates.compared.length > 0
    ? "Rows dropped or quarantined, of those received each UTC day."
    : `The top of the ranking. Tick ${rates.by}s below to choose what to compare.`;
}

export function TrendCard({ rates, environment }: { rates: DropRates; environment?: string }): ReactNode {
  const isRules = rates.by === "expectation";
  const title = isRules ? "Broken rows by day" : "Drop rate by day";
  return (
    <Card title={title} hint={describeChart(rates)}>
      <ChosenList>{rates.by !== "owner" && <AddDataset environment={environment} />}</ChosenList>
      <RateChart
        label={title}
        range={rates.range}
        height={280}
        named
        {...(isRules
          ? { series: ruleSeries(rates), verb: "broke it", empty: "No counted row broke a rule in this range." }
          : { series: dropSeries(rates), limit: sharedLimit(rates) })}
      />
    </Card>
  );
}
