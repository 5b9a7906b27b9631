import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DatasetsView } from "@/components/dataset-list/datasets-view";
import { GroupsView } from "@/components/dataset-list/groups-view";
import { PAGE_ROWS } from "@/lib/model/listing";
import { DatasetsPageQuery } from "@/lib/model/views/dataset-list";
import { currentActor, type PageProps, readQuery } from "@/lib/pages/request";
import { listDatasets } from "@/lib/services/datasets/list";
import { listHealthGroups } from "@/lib/services/datasets/list-groups";
import { listMerges } from "@/lib/services/namesakes/list";

export const metadata: Metadata = { title: "Datasets" };

/** The filters offer this many schemas and owners. The tabs list them all. */
const OPTIONS = 100;

export default async function DatasetsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const actor = await currentActor();
  const query = readQuery(DatasetsPageQuery, await searchParams);
  const { environment, by } = query;
  if (by) {
    return (
      <GroupsView by={by} groups={await listHealthGroups(actor, { ...query, by, limit: PAGE_ROWS })} query={query} />
    );
  }
  const options = { environment, limit: OPTIONS, cursor: 0 };
  const [list, schemas, owners, merges] = await Promise.all([
    listDatasets(actor, { ...query, limit: PAGE_ROWS, checks: false, activity: true }),
    listHealthGroups(actor, { ...options, by: "schema" }),
    listHealthGroups(actor, { ...options, by: "owner" }),
    listMerges(actor, { environment, cursor: 0, limit: 1 }),
  ]);
  return <DatasetsView list={list} query={query} schemas={schemas} owners={owners} merges={merges.total} />;
}
