import { Users } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DataTable } from "@/components/ui/data-table";
import { EmptyState } from "@/components/ui/empty-state";
import { NameLink } from "@/components/ui/link";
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

function Named({ name, members }: TeamView): ReactNode {
  return (
    <>
      <NameLink href={withQuery("/datasets", { owner: name })}>{name}</NameLink>
      <p className="text-xs text-muted @md:hidden">
        <Names of={members} none="No members" />
      </p>
    </>
  );
}

function RemoveButton({ id, name }: TeamView): ReactNode {
  return (
    <ConfirmButton
      label="Remove"
      variant="quiet"
      question={`Remove ${name}?`}
      method="DELETE"
      path={`/api/v1/teams/${id}`}
    >
      Its stewards stop seeing its quarantined rows. Its members keep their accounts, and its datasets their owner.
    </ConfirmButton>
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
        <DataTable
          label="Teams"
          rows={teams}
          keyOf={({ id }) => id}
          columns={[
            { heading: "Team", className: "wrap-anywhere", cell: (team) => <Named {...team} /> },
            { heading: "Members", from: "md", cell: ({ members }) => <Names of={members} none="No members" /> },
            {
              heading: "Stewards",
              from: "2xl",
              cell: ({ members }) => (
                <Names of={members.filter((member) => may(member, "steward"))} none="None: only admins see its rows" />
              ),
            },
            {
              heading: "Actions",
              unlabelled: true,
              className: "w-0",
              cell: (team) => (
                <div className="flex">
                  <TeamDialog team={team} users={users} />
                  <RemoveButton {...team} />
                </div>
              ),
            },
          ]}
        />
      )}
    </Card>
  );
}
