import { Download, Merge, SearchX, Table2 } from "lucide-react";
import type { ReactNode } from "react";
import { ImportLink } from "@/components/import/import-link";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { PositionPager } from "@/components/ui/position-pager";
import { counted } from "@/lib/model/format";
import { withQuery } from "@/lib/model/links";
import { datasetsLink, PAGE_ROWS } from "@/lib/model/listing";
import type { DatasetFilter, DatasetList, DatasetsPageQuery } from "@/lib/model/views/dataset-list";
import { DatasetTable } from "./dataset-table";
import { ClearFilters, DatasetFilters, type Facets, isFiltered } from "./filters";
import { DatasetsHeader } from "./header";

function NoDatasets({ filter }: { filter: DatasetFilter }): ReactNode {
  if (isFiltered(filter)) {
    return <EmptyState icon={SearchX} title="No dataset matches" actions={<ClearFilters query={filter} />} />;
  }
  return (
    <EmptyState icon={Table2} title="No datasets yet" command="sluice import target/" actions={<ImportLink />}>
      They appear when results arrive from dbt, Databricks, OpenLineage, Great Expectations, Soda or your own code.
    </EmptyState>
  );
}

export function DatasetsView({
  list,
  query,
  merges,
  ...facets
}: Facets & { list: DatasetList; query: DatasetsPageQuery; merges: number }): ReactNode {
  const { cursor, ...filter } = query;
  const matches = isFiltered(filter) ? ` ${list.total === 1 ? "matches" : "match"}` : "";
  const exportLink = (
    <a href={withQuery("/api/v1/datasets.csv", filter)} download className={buttonClass()}>
      <Download />
      Export CSV
    </a>
  );
  const mergesLink = (
    <Link href={withQuery("/merges", { environment: query.environment })} className={buttonClass()}>
      <Merge />
      {counted(merges, "suggested merge")}
    </Link>
  );
  return (
    <>
      <DatasetsHeader
        query={query}
        lead={
          list.total === 0 && !isFiltered(filter)
            ? "Every table and file that Sluice has heard of, worst first."
            : `${counted(list.total, "dataset")}${matches}${filter.sort || filter.order || list.total < 2 ? "" : ", worst first"}.`
        }
        actions={
          <>
            {merges > 0 && mergesLink}
            {list.total > 0 && exportLink}
          </>
        }
      />
      <DatasetFilters query={filter} {...facets} />
      <Card flush>
        {list.total > 0 ? <DatasetTable datasets={list.items} query={filter} /> : <NoDatasets filter={filter} />}
        <PositionPager
          cursor={cursor}
          limit={PAGE_ROWS}
          total={list.total}
          linkTo={(cursor) => datasetsLink({ ...filter, cursor })}
        />
      </Card>
    </>
  );
}
