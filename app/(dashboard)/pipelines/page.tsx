import type { Metadata } from "next";
import type { ReactNode } from "react";
import { GridView } from "@/components/pipelines/grid-view";
import { ListView } from "@/components/pipelines/list-view";
import { GridQuery, PipelinesPageQuery } from "@/lib/model/views/pipelines";
import { currentActor, orNotFound, type PageProps, readQuery } from "@/lib/pages/request";
import { readGrid } from "@/lib/services/pipelines/grid";
import { listPipelines } from "@/lib/services/pipelines/list";

export const metadata: Metadata = { title: "Pipelines" };

export default async function PipelinesPage({ searchParams }: PageProps): Promise<ReactNode> {
  const actor = await currentActor();
  const query = { ...readQuery(PipelinesPageQuery, await searchParams), limit: 25 };
  if (!query.pipeline) return <ListView list={await listPipelines(actor, query)} query={query} />;
  const input = GridQuery.parse({ ...query, name: query.pipeline });
  return <GridView grid={await orNotFound(readGrid(actor, input))} query={input} />;
}
