import { Funnel } from "lucide-react";
import type { ReactNode } from "react";
import { OlderData } from "@/components/charts/older-data";
import { RangePicker } from "@/components/charts/range-picker";
import { ImportLink } from "@/components/import/import-link";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { PositionPager } from "@/components/ui/position-pager";
import { Tabs } from "@/components/ui/tabs";
import { TextFilter } from "@/components/ui/url-filter";
import { dropRatesLink, RANKINGS } from "@/lib/model/listing";
import { describeRange } from "@/lib/model/ranges";
import type { DropRateQuery, DropRates } from "@/lib/model/views/drop-rates";
import { Comparison } from "./comparison";
import { DropTable, RuleTable } from "./ranking-table";
import { TrendCard } from "./trend-card";
import { describeDrops } from "./wording";

interface DropRatesViewProps {
  rates: DropRates;
  query: DropRateQuery;
}

function RankingCard({ rates, query: { cursor, limit, ...query } }: DropRatesViewProps): ReactNode {
  const isRules = rates.by === "expectation";
  const hint = isRules
    ? "A row can break several rules, and a warning removes nothing, so these do not add up to the drop rate."
    : `Totals ${describeRange(rates.range)}. The rows of stopped loads are left out.`;
  return (
    <Card title="Ranking" hint={hint} actions={<TextFilter name="q" label={`Filter ${rates.by}s`} />} flush>
      {rates.total === 0 ? (
        <p className="border-t px-4 py-8 text-center text-muted">
          {query.q ? `No ${rates.by} matches.` : `Nothing to rank ${describeRange(rates.range)}.`}
        </p>
      ) : isRules ? (
        <RuleTable rates={rates} query={query} />
      ) : (
        <DropTable rates={rates} query={query} />
      )}
      <PositionPager
        cursor={cursor}
        limit={limit}
        total={rates.total}
        linkTo={(cursor) => dropRatesLink({ ...query, cursor })}
      />
    </Card>
  );
}

export function DropRatesView({ rates, query }: DropRatesViewProps): ReactNode {
  const { by, range, newest, compared, overall } = rates;
  if (newest === null && compared.length === 0) {
    return (
      <>
        <PageHeader
          title="Drop rates"
          lead="The share of rows that loads drop or quarantine, and the rules behind it."
        />
        <Card>
          <EmptyState
            icon={Funnel}
            title="No row counts yet"
            command="sluice import event-log.json"
            actions={<ImportLink />}
          >
            Drop rates come from loads that say how many rows they received and removed: a Lakeflow event log, or run
            records with <code>rows</code>.
          </EmptyState>
        </Card>
      </>
    );
  }
  const { limit: _limit, cursor, q: _q, sort: _sort, ...kept } = query;
  return (
    <Comparison
      parameter={by === "owner" ? "owners" : "datasets"}
      compared={compared}
      cursor={by === "expectation" ? 0 : cursor}
    >
      <PageHeader title="Drop rates" lead={describeDrops(overall, range)} actions={<RangePicker range={range} />} />
      <Tabs
        label="View"
        choices={RANKINGS.map((ranking) => ({
          label: `By ${ranking}`,
          href: dropRatesLink({ ...kept, by: ranking !== "dataset" && ranking }),
          current: ranking === by,
        }))}
      />
      <OlderData range={range} newest={newest} />
      <TrendCard rates={rates} environment={query.environment} />
      <RankingCard rates={rates} query={query} />
    </Comparison>
  );
}
