import clsx from "clsx";
import type { ReactNode } from "react";
import { type Column, DataTable, NOTHING } from "@/components/ui/data-table";
import { DatasetName } from "@/components/ui/dataset-name";
import { Link, NameLink } from "@/components/ui/link";
import { Meter } from "@/components/ui/meter";
import { Badge, StateBadge } from "@/components/ui/status";
import { formatCount, formatRate } from "@/lib/model/format";
import { isOverLimit } from "@/lib/model/ledger";
import { datasetLink, type Query } from "@/lib/model/links";
import { datasetsLink, dropRatesLink, joinNames } from "@/lib/model/listing";
import type { DropRanking, DropRateQuery, RankedDrops, RuleRanking } from "@/lib/model/views/drop-rates";
import { CompareTick } from "./comparison";
import { ownerLabel } from "./wording";

/** The page's URL, on the ranking's first page. */
export type RankingQuery = Omit<DropRateQuery, "limit" | "cursor">;

function rangeOf({ environment, range, from, to }: RankingQuery): Query {
  return { environment, range, from, to };
}

function sortBy(query: RankingQuery, sort?: RankingQuery["sort"]): Column<unknown>["sort"] {
  return { href: dropRatesLink({ ...query, sort }), order: (sort ?? "rate") === (query.sort ?? "rate") && "desc" };
}

function Rate({ rate, highest, isOver }: { rate: number | null; highest: number; isOver?: boolean }): ReactNode {
  return (
    <div className="flex items-center justify-end gap-2">
      <Meter share={(rate ?? 0) / (highest || 1)} tone={isOver ? "bad" : "accent"} className="w-24 @max-4xl:hidden" />
      <span className={clsx("min-w-14 font-medium", isOver && "text-bad")}>{formatRate(rate)}</span>
    </div>
  );
}

function highestOf(items: { rate: number | null }[]): number {
  return Math.max(...items.map(({ rate }) => rate ?? 0));
}

function isOver({ rate, limit }: RankedDrops): boolean {
  return isOverLimit(rate, limit ?? Infinity);
}

function RankedDataset({ item, query }: { item: RankedDrops; query: RankingQuery }): ReactNode {
  return (
    <>
      <DatasetName name={item.name} href={datasetLink(item.name, rangeOf(query))} />{" "}
      {isOver(item) && <Badge tone="bad">Over its limit</Badge>} {item.retired && <StateBadge state="retired" />}
    </>
  );
}

export function DropTable({ rates: { by, items }, query }: { rates: DropRanking; query: RankingQuery }): ReactNode {
  const ofDatasets = by === "dataset";
  const highest = highestOf(items);
  return (
    <DataTable<RankedDrops>
      label={`Drop rates by ${by}`}
      rows={items}
      keyOf={({ name }) => name}
      columns={[
        {
          heading: "Compare",
          unlabelled: true,
          className: "w-0 pr-0",
          cell: ({ name }) => <CompareTick name={name} />,
        },
        ofDatasets
          ? { heading: "Dataset", cell: (item) => <RankedDataset item={item} query={query} /> }
          : {
              heading: "Owner",
              cell: ({ name }) => (
                <NameLink href={datasetsLink({ owner: name, sort: "dropRate" })}>{ownerLabel(name)}</NameLink>
              ),
            },
        ofDatasets && {
          heading: "Owner",
          from: "5xl",
          className: "max-w-44 truncate text-muted",
          cell: ({ owner }) => owner ?? NOTHING,
        },
        {
          heading: "Rows received",
          sort: sortBy(query, "received"),
          numeric: true,
          from: "2xl",
          cell: ({ received }) => formatCount(received),
        },
        {
          heading: "Removed",
          sort: sortBy(query, "removed"),
          numeric: true,
          from: "md",
          cell: ({ name, removed }) =>
            ofDatasets && removed > 0 ? (
              <Link
                href={dropRatesLink({ ...rangeOf(query), by: "expectation", datasets: joinNames([name]) })}
                className="link"
              >
                {formatCount(removed)}
              </Link>
            ) : (
              formatCount(removed)
            ),
        },
        {
          heading: "Drop rate",
          sort: sortBy(query),
          numeric: true,
          cell: (item) => <Rate rate={item.rate} highest={highest} isOver={isOver(item)} />,
        },
        ofDatasets && {
          heading: "Limit",
          numeric: true,
          from: "2xl",
          className: "text-muted",
          cell: ({ limit }) => formatRate(limit ?? null),
        },
        {
          heading: "Stopped loads",
          sort: sortBy(query, "stopped"),
          numeric: true,
          from: "2xl",
          cell: ({ stopped }) => (
            <span className={stopped > 0 ? "font-medium text-bad" : "text-muted"}>{formatCount(stopped)}</span>
          ),
        },
      ]}
    />
  );
}

const EFFECTS = { warn: "rows kept", drop: "rows removed", quarantine: "rows held", fail: "stops the load" };

export function RuleTable({ rates: { items }, query }: { rates: RuleRanking; query: RankingQuery }): ReactNode {
  const highest = highestOf(items);
  return (
    <DataTable
      label="Broken rows by expectation"
      className="@max-md:[&_:is(td,th)]:not-first:pl-0"
      rows={items}
      keyOf={({ dataset, name }) => `${dataset} ${name}`}
      columns={[
        {
          heading: "Expectation",
          cell: ({ name, dataset }) => (
            <>
              <NameLink href={datasetLink(dataset, { ...rangeOf(query), check: name })}>{name}</NameLink>
              <p className="text-xs text-muted wrap-anywhere @2xl:hidden">{dataset}</p>
            </>
          ),
        },
        { heading: "Dataset", from: "2xl", className: "text-muted wrap-anywhere", cell: ({ dataset }) => dataset },
        {
          heading: "Action",
          className: "text-xs whitespace-nowrap text-muted",
          cell: ({ action }) =>
            action ? (
              <>
                <Badge>{action}</Badge> <span className="ml-1 @max-5xl:hidden">{EFFECTS[action]}</span>
              </>
            ) : (
              "not stated"
            ),
        },
        {
          heading: "Rows received",
          sort: sortBy(query, "received"),
          numeric: true,
          from: "2xl",
          cell: ({ received }) => formatCount(received),
        },
        {
          heading: "Broke it",
          sort: sortBy(query, "removed"),
          numeric: true,
          from: "md",
          cell: ({ failed }) => formatCount(failed),
        },
        {
          heading: "Share",
          sort: sortBy(query),
          numeric: true,
          cell: ({ rate }) => <Rate rate={rate} highest={highest} />,
        },
      ]}
    />
  );
}
