import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AwaitingSetupDoor, SignInDoor } from "@/components/access/sign-in-door";
import { SignInQuery } from "@/lib/model/views/access";
import { leaveIfSignedIn } from "@/lib/pages/doors";
import { type PageProps, readQuery } from "@/lib/pages/request";
import { awaitsSetup } from "@/lib/services/access/invitations/read";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage({ searchParams }: PageProps): Promise<ReactNode> {
  await leaveIfSignedIn(readQuery(SignInQuery, await searchParams).next);
  return (await awaitsSetup()) ? <AwaitingSetupDoor /> : <SignInDoor />;
}
