import type { Metadata } from "next";
import type { ReactNode } from "react";
import { OwningTeamsCard } from "@/components/owners/owning-teams-card";
import { RulesCard } from "@/components/owners/rules-card";
import { UnownedCard } from "@/components/owners/unowned-card";
import { may } from "@/lib/model/actor";
import { currentActor } from "@/lib/pages/request";
import { managesAccess } from "@/lib/services/access/caller";
import { readOwners } from "@/lib/services/owners/read";

export const metadata: Metadata = { title: "Owners" };

export default async function OwnersPage(): Promise<ReactNode> {
  const actor = await currentActor();
  const owners = await readOwners(actor, {});
  return (
    <div className="grid items-start gap-4 lg:grid-cols-2">
      <div className="grid min-w-0 gap-4">
        <UnownedCard
          unowned={owners.unowned}
          teams={owners.teams.map(({ name }) => name)}
          environment={actor.environment}
          canAssign={may(actor, "editor")}
        />
        <RulesCard owners={owners} canEdit={managesAccess(actor)} />
      </div>
      <OwningTeamsCard teams={owners.teams} />
    </div>
  );
}
