import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AccountView } from "@/components/access/account-view";
import { currentActor } from "@/lib/pages/request";
import { readMe } from "@/lib/services/access/account/read";

export const metadata: Metadata = { title: "Account" };

export default async function AccountPage(): Promise<ReactNode> {
  return <AccountView me={await readMe(await currentActor())} />;
}
