import type { Metadata } from "next";
import type { ReactNode } from "react";
import { OverviewView } from "@/components/overview/overview-view";
import { Welcome } from "@/components/welcome/welcome";
import { may } from "@/lib/model/actor";
import { OverviewQuery } from "@/lib/model/views/overview";
import { currentActor, type PageProps, readQuery } from "@/lib/pages/request";
import { readDropRates } from "@/lib/services/drop-rates/read";
import { readOverview } from "@/lib/services/overview/read";
import { BrokenChannels } from "./overview-channels";
import { OpenIncidents } from "./overview-incidents";
import { FailingPulls } from "./overview-pulls";

export const metadata: Metadata = { title: "Overview" };

export default async function OverviewPage({ searchParams }: PageProps): Promise<ReactNode> {
  const actor = await currentActor();
  const query = readQuery(OverviewQuery, await searchParams);
  const overview = await readOverview(actor, query);
  const isEmpty = overview.coverage === null && overview.retired === 0;
  if (isEmpty) return <Welcome canImport={may(actor, "editor")} isAdmin={may(actor, "admin")} />;
  const { drops } = overview;
  const lastCounted =
    drops.days.length === 0 ? (await readDropRates(actor, { ...query, cursor: 0, limit: 1 })).newest : null;
  const asked = { actor, environment: query.environment };
  return (
    <OverviewView
      overview={overview}
      query={query}
      lastCounted={lastCounted}
      notices={
        <>
          <BrokenChannels {...asked} />
          <FailingPulls {...asked} />
        </>
      }
      incidents={<OpenIncidents {...asked} />}
    />
  );
}
