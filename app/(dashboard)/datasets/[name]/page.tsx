import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { DatasetHeader } from "@/components/dataset/dataset-header";
import { linksOf } from "@/components/dataset/links";
import { Settings } from "@/components/dataset/settings";
import { may } from "@/lib/model/actor";
import { DatasetName } from "@/lib/model/fields";
import { DatasetPageQuery } from "@/lib/model/views/dataset-page";
import { viewRange } from "@/lib/model/views/range";
import { currentActor, orNotFound, type PageProps, readQuery } from "@/lib/pages/request";
import { readDataset } from "@/lib/services/datasets/read";
import { GateSection } from "./gate";
import { ProfileTab } from "./profile";
import { RunNowAction } from "./schedule";
import type { TabProps } from "./tab-props";
import { CheckTab, ContractTab, OverviewTab, RunsTab } from "./tabs";

type Props = PageProps<{ name: string }>;

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: (await params).name };
}

function tabOf(props: TabProps): ReactNode {
  const { dataset, query, links } = props;
  if (query.tab === "settings") return <Settings dataset={dataset} start={query.checksFrom ?? 0} links={links} />;
  if (dataset.type !== "dataset") return <GateSection {...props} />;
  if (query.tab === "runs") return <RunsTab {...props} />;
  if (query.tab === "profile") return <ProfileTab {...props} />;
  if (query.tab === "contract") return <ContractTab {...props} />;
  return query.check ? <CheckTab {...props} /> : <OverviewTab {...props} />;
}

export default async function DatasetPage(props: Props): Promise<ReactNode> {
  const actor = await currentActor();
  const searchParams = await props.searchParams;
  const query = readQuery(DatasetPageQuery, searchParams);
  const mayEdit = may(actor, "editor");
  if (query.tab === "settings" && !mayEdit) query.tab = undefined;
  // Next decodes parameters for metadata, but not for a page.
  const name = DatasetName.safeParse(decodeURIComponent((await props.params).name)).data ?? notFound();
  const dataset = await orNotFound(readDataset(actor, { name, environment: query.environment }));
  const links = linksOf(dataset.key, query);
  const tabProps = { actor, dataset, query, searchParams, links };
  return (
    <>
      <DatasetHeader
        dataset={dataset}
        links={links}
        tab={query.tab}
        range={viewRange(query)}
        mayEdit={mayEdit}
        action={<RunNowAction {...tabProps} />}
      />
      {tabOf(tabProps)}
    </>
  );
}
