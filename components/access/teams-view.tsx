import { Users } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import { may } from "@/lib/model/actor";
import { formatList } from "@/lib/model/format";
import { withQuery } from "@/lib/model/links";
import type { TeamView, UserView } from "@/lib/model/views/access";
import { TeamDialog } from "./team-dialog";

function Names({ of, none }: { of: TeamView["members"]; none: string }): ReactNode {
  return (
    formatList(
      of.map(({ name }) => name),
      4,
    ) || <span className="text-muted">{none}</span>
  );
}

export function TeamsView({ teams, users }: { teams: TeamView[]; users: UserView[] }): ReactNode {
  return (
    <Card
      flush
      title="Teams"
      hint="A team owns the datasets whose owner is its name. Its stewards see their quarantined rows."
      actions={<TeamDialog users={users} />}
    >
      {teams.length === 0 ? (
        <EmptyState icon={Users} title="No teams yet">
          Until a dataset's owner has a team with a steward, only admins see its quarantined rows.
        </EmptyState>
      ) : (
        <Table label="Teams">
          <thead>
            <tr>
              <th>Team</th>
              <th className="max-sm:hidden">Members</th>
              <th className="max-lg:hidden">Stewards</th>
              <th>
                <span className="sr-only">Actions</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {teams.map((team) => (
              <tr key={team.id}>
                <td className="wrap-anywhere">
                  <Link href={withQuery("/datasets", { owner: team.name })} className="font-medium hover:underline">
                    {team.name}
                  </Link>
                  <p className="text-xs text-muted sm:hidden">
                    <Names of={team.members} none="No members" />
                  </p>
                </td>
                <td className="max-sm:hidden">
                  <Names of={team.members} none="No members" />
                </td>
                <td className="max-lg:hidden">
                  <Names
                    of={team.members.filter((member) => may(member, "steward"))}
                    none="None: only admins see its rows"
                  />
                </td>
                <td className="w-0">
                  <div className="flex">
                    <TeamDialog team={team} users={users} />
                    <ConfirmButton
                      label="Remove"
                      variant="quiet"
                      question={`Remove ${team.name}?`}
                      method="DELETE"
                      path={`/api/v1/teams/${team.id}`}
                    >
                      Its stewards stop seeing its quarantined rows. Its members keep their accounts, and its datasets
                      their owner.
                    </ConfirmButton>
                  </div>
                </td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
    </Card>
  );
}
