import { Layers } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PositionPager } from "@/components/ui/position-pager";
import { datasetsLink, type Grouping, PAGE_ROWS } from "@/lib/model/listing";
import type { DatasetsPageQuery, HealthGroups } from "@/lib/model/views/dataset-list";
import { GroupTable } from "./group-table";
import { DatasetsHeader } from "./header";

interface GroupsViewProps {
  by: Grouping;
  groups: HealthGroups;
  query: DatasetsPageQuery;
}

export function GroupsView({ by, groups, query }: GroupsViewProps): ReactNode {
  const coverage = by === "kind" ? "have a check of that kind" : "are monitored";
  return (
    <>
      <DatasetsHeader query={query} lead={`Worst first. Coverage is the share of datasets that ${coverage}.`} />
      <Card flush>
        {groups.total > 0 ? (
          <GroupTable by={by} groups={groups.items} wide />
        ) : (
          <EmptyState icon={Layers} title="Nothing to group yet" command="sluice import FILE">
            {by === "kind" ? "No live check states its kind." : "Datasets appear when their results are imported."}
          </EmptyState>
        )}
        <PositionPager
          cursor={query.cursor}
          limit={PAGE_ROWS}
          total={groups.total}
          linkTo={(cursor) => datasetsLink({ ...query, cursor })}
        />
      </Card>
    </>
  );
}
