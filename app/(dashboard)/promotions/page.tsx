import type { Metadata } from "next";
import type { ReactNode } from "react";
import { PromotionsView } from "@/components/promotion/promotions-view";
import { PromotionsQuery } from "@/lib/model/views/promotions";
import { currentActor, orNotFound, type PageProps, readQuery } from "@/lib/pages/request";
import { listPromotions } from "@/lib/services/promotions/list";

export const metadata: Metadata = { title: "Promotions" };

export default async function PromotionsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const actor = await currentActor();
  const query = { ...readQuery(PromotionsQuery, await searchParams), limit: 25 };
  return <PromotionsView page={await orNotFound(listPromotions(actor, query))} query={query} />;
}
