import type { ReactNode } from "react";
import { PullsCard } from "@/components/pulls/pulls-card";
import { listTeams } from "@/lib/services/access/teams/list";
import { listPulls } from "@/lib/services/pulls/read";
import type { SectionProps } from "./section-props";

export async function PullsSection({ actor, connection: { name } }: SectionProps): Promise<ReactNode> {
  const pulls = await listPulls(actor, { name });
  const teams = await listTeams(actor);
  return <PullsCard connection={name} pulls={pulls.items} teams={teams.items.map((team) => team.name)} />;
}
