import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AdminsOnly } from "@/components/access/admins-only";
import { OpenLinks } from "@/components/access/open-links";
import { UsersView } from "@/components/access/users-view";
import { currentActor } from "@/lib/pages/request";
import { passwordsAreOn, readSsoSettings } from "@/lib/platform/sign-in-settings";
import { managesAccess } from "@/lib/services/access/caller";
import { listInvitations } from "@/lib/services/access/invitations/read";
import { listTeams } from "@/lib/services/access/teams/list";
import { listUsers } from "@/lib/services/access/users/list";

export const metadata: Metadata = { title: "Users" };

export default async function UsersPage(): Promise<ReactNode> {
  const actor = await currentActor();
  if (!managesAccess(actor)) return <AdminsOnly />;
  const [users, teams, invitations] = await Promise.all([listUsers(actor), listTeams(actor), listInvitations(actor)]);
  return (
    <>
      <UsersView
        users={users.items}
        teams={teams.items.map(({ name }) => name)}
        myId={actor.userId}
        passwords={passwordsAreOn()}
        rolesFromGroups={Boolean(readSsoSettings()?.roles.length)}
      />
      <OpenLinks invitations={invitations.items} />
    </>
  );
}
