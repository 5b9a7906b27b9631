import type { Metadata } from "next";
import type { ReactNode } from "react";
import { OverviewView } from "@/components/overview/overview-view";
import { Welcome } from "@/components/welcome/welcome";
import { may } from "@/lib/model/actor";
import { OverviewQuery } from "@/lib/model/views/overview";
import { currentActor, type PageProps, readQuery } from "@/lib/pages/request";
import { readOverview } from "@/lib/services/overview/read";

export const metadata: Metadata = { title: "Overview" };

export default async function OverviewPage({ searchParams }: PageProps): Promise<ReactNode> {
  const actor = await currentActor();
  const query = readQuery(OverviewQuery, await searchParams);
  const overview = await readOverview(actor, query);
  const isEmpty = overview.coverage === null && overview.retired === 0;
  return isEmpty ? <Welcome canImport={may(actor, "editor")} /> : <OverviewView overview={overview} query={query} />;
}
