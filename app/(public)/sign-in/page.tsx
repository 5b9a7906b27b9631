import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AwaitingSetupDoor, SignInDoor } from "@/components/access/sign-in-door";
import { SignInQuery } from "@/lib/model/views/access";
import { leaveIfSignedIn, signInWays } from "@/lib/pages/doors";
import { type PageProps, readQuery } from "@/lib/pages/request";
import { awaitsSetup } from "@/lib/services/access/invitations/read";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage({ searchParams }: PageProps): Promise<ReactNode> {
  const query = readQuery(SignInQuery, await searchParams);
  await leaveIfSignedIn(query.next);
  const Door = (await awaitsSetup()) ? AwaitingSetupDoor : SignInDoor;
  return <Door {...query} ways={signInWays()} />;
}
