import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DropRatesView } from "@/components/drop-rates/drop-rates-view";
import { PAGE_ROWS } from "@/lib/model/listing";
import { DropRateQuery } from "@/lib/model/views/drop-rates";
import { currentActor, orNotFound, type PageProps, readQuery } from "@/lib/pages/request";
import { readDropRates } from "@/lib/services/drop-rates/read";

export const metadata: Metadata = { title: "Drop rates" };

export default async function DropRatesPage({ searchParams }: PageProps): Promise<ReactNode> {
  const actor = await currentActor();
  const query = { ...readQuery(DropRateQuery, await searchParams), limit: PAGE_ROWS };
  return <DropRatesView rates={await orNotFound(readDropRates(actor, query))} query={query} />;
}
