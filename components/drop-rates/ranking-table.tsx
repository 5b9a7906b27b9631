import clsx from "clsx";
import type { ReactNode } from "react";
import { DatasetName } from "@/components/ui/dataset-name";
import { Link } from "@/components/ui/link";
import { SortHeader } from "@/components/ui/sort-header";
import { Badge, StateBadge } from "@/components/ui/status";
import { Table } from "@/components/ui/table";
import { formatCount, formatRate } from "@/lib/model/format";
import { isOverLimit } from "@/lib/model/ledger";
import { datasetLink, type Query } from "@/lib/model/links";
import { datasetsLink, dropRatesLink, joinNames } from "@/lib/model/listing";
import type { DropRanking, DropRateQuery, RankedDrops, RuleRanking } from "@/lib/model/views/drop-rates";
import { CompareTick } from "./comparison";
import { ownerLabel } from "./wording";

/** The page's URL, on the ranking's first page. */
export type RankingQuery = Omit<DropRateQuery, "limit" | "cursor">;

const WIDE_ONLY = "numeric max-sm:hidden";

function rangeOf({ environment, range, from, to }: RankingQuery): Query {
  return { environment, range, from, to };
}

function header(query: RankingQuery, sort: RankingQuery["sort"], label: string, className = WIDE_ONLY): ReactNode {
  return (
    <SortHeader
      href={dropRatesLink({ ...query, sort })}
      order={(sort ?? "rate") === (query.sort ?? "rate") && "desc"}
      className={className}
    >
      {label}
    </SortHeader>
  );
}

function Rate({ rate, highest, isOver }: { rate: number | null; highest: number; isOver?: boolean }): ReactNode {
  return (
    <td className="numeric">
      <div className="flex items-center justify-end gap-2">
        <div aria-hidden className="h-1.5 w-24 rounded-full bg-sunken max-lg:hidden">
          <div
            className={clsx("h-full rounded-full", isOver ? "bg-bad-mark" : "bg-accent")}
            style={{ width: `${Math.ceil((100 * (rate ?? 0)) / (highest || 1))}%` }}
          />
        </div>
        <span className={clsx("min-w-14 font-medium", isOver && "text-bad")}>{formatRate(rate)}</span>
      </div>
    </td>
  );
}

function highestOf(items: { rate: number | null }[]): number {
  return Math.max(...items.map(({ rate }) => rate ?? 0));
}

function DatasetCells({ item, query }: { item: RankedDrops; query: RankingQuery }): ReactNode {
  return (
    <>
      <td>
        <DatasetName name={item.name} href={datasetLink(item.name, rangeOf(query))} />{" "}
        {isOverLimit(item.rate, item.limit ?? Infinity) && <Badge tone="bad">Over its limit</Badge>}{" "}
        {item.retired && <StateBadge state="retired" />}
      </td>
      <td className="max-w-44 truncate text-muted max-sm:hidden">{item.owner ?? "–"}</td>
    </>
  );
}

export function DropTable({ rates: { by, items }, query }: { rates: DropRanking; query: RankingQuery }): ReactNode {
  const ofDatasets = by === "dataset";
  const highest = highestOf(items);
  return (
    <Table label={`Drop rates by ${by}`}>
      <thead>
        <tr>
          <th className="w-0 pr-0">
            <span className="sr-only">Compare</span>
          </th>
          <th>{ofDatasets ? "Dataset" : "Owner"}</th>
          {ofDatasets && <th className="max-sm:hidden">Owner</th>}
          {header(query, "received", "Rows received")}
          {header(query, "removed", "Removed")}
          {header(query, undefined, "Drop rate", "numeric")}
          {ofDatasets && <th className={WIDE_ONLY}>Limit</th>}
          {header(query, "stopped", "Stopped loads")}
        </tr>
      </thead>
      <tbody>
        {items.map((item) => (
          <tr key={item.name}>
            <td className="pr-0">
              <CompareTick name={item.name} />
            </td>
            {ofDatasets ? (
              <DatasetCells item={item} query={query} />
            ) : (
              <td>
                <Link
                  href={datasetsLink({ owner: item.name, sort: "dropRate" })}
                  className="font-medium wrap-anywhere hover:underline"
                >
                  {ownerLabel(item.name)}
                </Link>
              </td>
            )}
            <td className={WIDE_ONLY}>{formatCount(item.received)}</td>
            <td className={WIDE_ONLY}>
              {ofDatasets && item.removed > 0 ? (
                <Link
                  href={dropRatesLink({ ...rangeOf(query), by: "expectation", datasets: joinNames([item.name]) })}
                  className="link"
                >
                  {formatCount(item.removed)}
                </Link>
              ) : (
                formatCount(item.removed)
              )}
            </td>
            <Rate rate={item.rate} highest={highest} isOver={isOverLimit(item.rate, item.limit ?? Infinity)} />
            {ofDatasets && <td className={`${WIDE_ONLY} text-muted`}>{formatRate(item.limit ?? null)}</td>}
            <td className={clsx(WIDE_ONLY, item.stopped > 0 ? "font-medium text-bad" : "text-muted")}>
              {formatCount(item.stopped)}
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

const EFFECTS = { warn: "rows kept", drop: "rows removed", quarantine: "rows held", fail: "stops the load" };

export function RuleTable({ rates: { items }, query }: { rates: RuleRanking; query: RankingQuery }): ReactNode {
  const highest = highestOf(items);
  return (
    <Table label="Broken rows by expectation" className="max-sm:[&_:is(td,th)]:not-first:pl-0">
      <thead>
        <tr>
          <th>Expectation</th>
          <th className="max-sm:hidden">Dataset</th>
          <th>Action</th>
          {header(query, "received", "Rows received")}
          {header(query, "removed", "Broke it")}
          {header(query, undefined, "Share", "numeric")}
        </tr>
      </thead>
      <tbody>
        {items.map(({ name, dataset, action, received, failed, rate }) => (
          <tr key={`${dataset} ${name}`}>
            <td>
              <Link
                href={datasetLink(dataset, { ...rangeOf(query), check: name })}
                className="font-medium wrap-anywhere hover:underline"
              >
                {name}
              </Link>
              <p className="text-xs text-muted wrap-anywhere sm:hidden">{dataset}</p>
            </td>
            <td className="text-muted wrap-anywhere max-sm:hidden">{dataset}</td>
            <td className="text-xs whitespace-nowrap text-muted">
              {action ? (
                <>
                  <Badge>{action}</Badge> <span className="ml-1 max-lg:hidden">{EFFECTS[action]}</span>
                </>
              ) : (
                "not stated"
              )}
            </td>
            <td className={WIDE_ONLY}>{formatCount(received)}</td>
            <td className={WIDE_ONLY}>{formatCount(failed)}</td>
            <Rate rate={rate} highest={highest} />
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
