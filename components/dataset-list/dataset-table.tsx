import clsx from "clsx";
import type { ReactNode } from "react";
import { RunStrip } from "@/components/charts/run-strip";
import { Sparkline } from "@/components/charts/sparkline";
import { FlagBadges } from "@/components/monitors/badges";
import { Ago } from "@/components/ui/ago";
import { DatasetName } from "@/components/ui/dataset-name";
import { Link } from "@/components/ui/link";
import { SortHeader } from "@/components/ui/sort-header";
import { Badge, StateBadge } from "@/components/ui/status";
import { Table } from "@/components/ui/table";
import { counted, formatRate } from "@/lib/model/format";
import { needsAttention } from "@/lib/model/health/tally";
import { isOverLimit } from "@/lib/model/ledger";
import { datasetLink, lineageLink } from "@/lib/model/links";
import { DATASET_SORTS, type DatasetSort, datasetsLink, RECENT_RUNS } from "@/lib/model/listing";
import type { DatasetFilter, ListedDataset } from "@/lib/model/views/dataset-list";

const NOTHING = <span className="text-muted">–</span>;

function Impact({ name, impact: { consumers, datasets } }: ListedDataset): ReactNode {
  if (consumers + datasets === 0) return NOTHING;
  return (
    <Link href={lineageLink(name)} className="hover:underline">
      {consumers > 0 && counted(consumers, "consumer")}
      {datasets > 0 && (
        <span
          className={clsx("text-muted", consumers > 0 && "max-[1400px]:sr-only")}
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
      <Sparkline rates={activity?.dailyRates ?? []} tone={isOver ? "bad" : "accent"} />
      <span className={clsx("min-w-13", isOver && "font-semibold text-bad")}>{formatRate(dropRate)}</span>
    </div>
  );
}

function Row({ dataset, query }: { dataset: ListedDataset; query: DatasetFilter }): ReactNode {
  const { name, health, because, warnings, flags, owner, activity, lastRunAt } = dataset;
  return (
    <tr>
      <td className="w-full sm:min-w-56">
        <DatasetName name={name} /> {warnings > 0 && <Badge tone="warn">{counted(warnings, "warning")}</Badge>}{" "}
        <FlagBadges flags={flags} />
        {needsAttention(health, flags) && <p className="text-xs text-muted wrap-anywhere">{because}</p>}
      </td>
      <td>
        <StateBadge state={health} />
      </td>
      <td className="max-sm:hidden">
        {activity?.runs.length ? (
          <Link href={datasetLink(name, { tab: "runs" })} className="block">
            <RunStrip runs={activity.runs} slots={RECENT_RUNS} />
          </Link>
        ) : (
          NOTHING
        )}
      </td>
      <td className="numeric max-sm:hidden">
        <DropRate {...dataset} />
      </td>
      <td className="numeric text-muted max-sm:hidden">
        <Ago time={lastRunAt} />
      </td>
      <td className="max-w-44 truncate max-sm:hidden">
        {owner ? (
          <Link href={datasetsLink({ ...query, owner })} className="hover:underline">
            {owner}
          </Link>
        ) : (
          NOTHING
        )}
      </td>
      <td className="numeric max-sm:hidden">
        <Impact {...dataset} />
      </td>
    </tr>
  );
}

export function DatasetTable({ datasets, query }: { datasets: ListedDataset[]; query: DatasetFilter }): ReactNode {
  const { sort: sorted = "health", order = DATASET_SORTS[sorted] } = query;

  function header(sort: DatasetSort, label: string, className?: string): ReactNode {
    const reversed = sort === sorted && order === DATASET_SORTS[sort];
    const href = datasetsLink({ ...query, sort, order: reversed && (order === "asc" ? "desc" : "asc") });
    return (
      <SortHeader href={href} order={sort === sorted && order} className={className}>
        {label}
      </SortHeader>
    );
  }

  return (
    <Table label="Datasets">
      <thead>
        <tr>
          {header("name", "Dataset")}
          {header("health", "Health")}
          <th className="max-sm:hidden">Recent runs</th>
          {header("dropRate", "Drop rate", "numeric max-sm:hidden")}
          {header("lastRun", "Last run", "numeric max-sm:hidden")}
          {header("owner", "Owner", "max-sm:hidden")}
          {header("impact", "Downstream", "numeric max-sm:hidden")}
        </tr>
      </thead>
      <tbody>
        {datasets.map((dataset) => (
          <Row key={dataset.name} dataset={dataset} query={query} />
        ))}
      </tbody>
    </Table>
  );
}
