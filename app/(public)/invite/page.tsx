import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DeadLinkDoor, LinkDoor } from "@/components/access/link-door";
import { followLink, signInWays } from "@/lib/pages/doors";
import type { PageProps } from "@/lib/pages/request";

export const metadata: Metadata = { title: "Invitation" };

export default async function InvitePage({ searchParams }: PageProps): Promise<ReactNode> {
  const link = await followLink(await searchParams);
  return link ? <LinkDoor {...link} ways={signInWays()} /> : <DeadLinkDoor advice="Ask an admin for a new one." />;
}
