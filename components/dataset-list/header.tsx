import type { ReactNode } from "react";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";
import { datasetsLink, GROUPINGS } from "@/lib/model/listing";
import type { DatasetsPageQuery } from "@/lib/model/views/dataset-list";
import { GROUP_LABELS } from "./group-table";

interface DatasetsHeaderProps {
  query: DatasetsPageQuery;
  lead: string;
  actions?: ReactNode;
}

export function DatasetsHeader({ query, lead, actions }: DatasetsHeaderProps): ReactNode {
  return (
    <>
      <PageHeader title="Datasets" lead={lead} actions={actions} />
      <Tabs
        label="View"
        choices={[undefined, ...GROUPINGS].map((by) => ({
          label: by ? `By ${GROUP_LABELS[by].toLowerCase()}` : "List",
          href: datasetsLink({ environment: query.environment, by }),
          current: by === query.by,
        }))}
      />
    </>
  );
}
