import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DeadLinkDoor, LinkDoor } from "@/components/access/link-door";
import { followLink, signInWays } from "@/lib/pages/doors";
import type { PageProps } from "@/lib/pages/request";

export const metadata: Metadata = { title: "Set up" };

export default async function SetupPage({ searchParams }: PageProps): Promise<ReactNode> {
  const link = await followLink(await searchParams);
  return link ? (
    <LinkDoor {...link} ways={signInWays()} />
  ) : (
    <DeadLinkDoor advice="Until there is an admin, Sluice prints a new one each time it starts." />
  );
}
