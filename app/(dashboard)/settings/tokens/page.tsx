import type { Metadata } from "next";
import type { ReactNode } from "react";
import { TokensView } from "@/components/access/tokens-view";
import { currentActor } from "@/lib/pages/request";
import { listTokens } from "@/lib/services/access/tokens/list";

export const metadata: Metadata = { title: "API tokens" };

export default async function TokensPage(): Promise<ReactNode> {
  const actor = await currentActor();
  return <TokensView tokens={(await listTokens(actor)).items} role={actor.role} />;
}
