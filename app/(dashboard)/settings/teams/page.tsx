import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AdminsOnly } from "@/components/access/admins-only";
import { TeamsView } from "@/components/access/teams-view";
import { currentActor } from "@/lib/pages/request";
import { managesAccess } from "@/lib/services/access/caller";
import { listTeams } from "@/lib/services/access/teams/list";
import { listUsers } from "@/lib/services/access/users/list";

export const metadata: Metadata = { title: "Teams" };

export default async function TeamsPage(): Promise<ReactNode> {
  const actor = await currentActor();
  if (!managesAccess(actor)) return <AdminsOnly />;
  const [teams, users] = await Promise.all([listTeams(actor), listUsers(actor)]);
  return <TeamsView teams={teams.items} users={users.items} />;
}
