import clsx from "clsx";
import type { ReactNode } from "react";
import { RunStrip } from "@/components/charts/run-strip";
import { Sparkline } from "@/components/charts/sparkline";
import { FlagBadges } from "@/components/monitors/badges";
import { Ago } from "@/components/ui/ago";
import { type Column, DataTable, NOTHING } from "@/components/ui/data-table";
import { DatasetName } from "@/components/ui/dataset-name";
import { Link } from "@/components/ui/link";
import { Badge, StateBadge } from "@/components/ui/status";
import { counted, formatRate } from "@/lib/model/format";
import { needsAttention } from "@/lib/model/health/tally";
import { isOverLimit } from "@/lib/model/ledger";
import { datasetLink, lineageLink } from "@/lib/model/links";
import { DATASET_SORTS, type DatasetSort, datasetsLink, RECENT_RUNS } from "@/lib/model/listing";
import type { DatasetFilter, ListedDataset } from "@/lib/model/views/dataset-list";

function Impact({ name, impact: { consumers, datasets } }: ListedDataset): ReactNode {
  if (consumers + datasets === 0) return NOTHING;
  return (
    <Link href={lineageLink(name)} className="hover:underline">
      {consumers > 0 && counted(consumers, "consumer")}
      {datasets > 0 && (
        <span
          className={clsx("text-muted", consumers > 0 && "@max-5xl:sr-only")}
        >{`${consumers > 0 ? ", " : ""}${counted(datasets, "dataset")}`}</span>
      )}
    </Link>
  );
}

function DropRate({ dropRate, dropLimit, activity }: ListedDataset): ReactNode {
  if (dropRate === null) return NOTHING;
  const isOver = isOverLimit(dropRate, dropLimit);
  return (
    <div className="flex items-center justify-end gap-1" title={`Its limit is ${formatRate(dropLimit)}`}>
      <span className="@max-5xl:hidden">
        <Sparkline rates={activity?.dailyRates ?? []} tone={isOver ? "bad" : "accent"} />
      </span>
      <span className={clsx("min-w-13", isOver && "font-semibold text-bad")}>{formatRate(dropRate)}</span>
    </div>
  );
}

function Named({ name, health, because, warnings, flags }: ListedDataset): ReactNode {
  return (
    <>
      <DatasetName name={name} /> {warnings > 0 && <Badge tone="warn">{counted(warnings, "warning")}</Badge>}{" "}
      <FlagBadges flags={flags} />
      {needsAttention(health, flags) && (
        <p title={because ?? undefined} className="line-clamp-2 text-xs text-muted wrap-anywhere">
          {because}
        </p>
      )}
    </>
  );
}

function RecentRuns({ name, activity }: ListedDataset): ReactNode {
  if (!activity?.runs.length) return NOTHING;
  return (
    <Link href={datasetLink(name, { tab: "runs" })} className="block">
      <RunStrip runs={activity.runs} slots={RECENT_RUNS} />
    </Link>
  );
}

export function DatasetTable({ datasets, query }: { datasets: ListedDataset[]; query: DatasetFilter }): ReactNode {
  const { sort: sorted = "health", order = DATASET_SORTS[sorted] } = query;

  function by(sort: DatasetSort): Column<ListedDataset>["sort"] {
    const reversed = sort === sorted && order === DATASET_SORTS[sort];
    const href = datasetsLink({ ...query, sort, order: reversed && (order === "asc" ? "desc" : "asc") });
    return { href, order: sort === sorted && order };
  }

  return (
    <DataTable
      label="Datasets"
      rows={datasets}
      keyOf={({ name }) => name}
      columns={[
        { heading: "Dataset", sort: by("name"), className: "w-full", cell: Named },
        { heading: "Health", sort: by("health"), cell: ({ health }) => <StateBadge state={health} /> },
        { heading: "Recent runs", from: "4xl", cell: RecentRuns },
        { heading: "Drop rate", sort: by("dropRate"), numeric: true, from: "md", cell: DropRate },
        {
          heading: "Last run",
          sort: by("lastRun"),
          numeric: true,
          from: "2xl",
          className: "text-muted",
          cell: ({ lastRunAt }) => <Ago time={lastRunAt} />,
        },
        {
          heading: "Owner",
          sort: by("owner"),
          from: "4xl",
          className: "max-w-44 truncate",
          cell: ({ owner }) =>
            owner ? (
              <Link href={datasetsLink({ ...query, owner })} className="hover:underline">
                {owner}
              </Link>
            ) : (
              NOTHING
            ),
        },
        { heading: "Downstream", sort: by("impact"), numeric: true, from: "4xl", cell: Impact },
      ]}
    />
  );
}
