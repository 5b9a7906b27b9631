import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DataTable } from "@/components/ui/data-table";
import { counted, formatDate } from "@/lib/model/format";
import type { UserView } from "@/lib/model/views/access";
import { Person } from "./person";
import { RoleBadge } from "./role-badge";
import { EditUserDialog, InviteDialog, ResetPasswordDialog } from "./user-dialogs";

interface UsersViewProps {
  users: UserView[];
  teams: string[];
  myId: number | undefined;
  passwords: boolean;
  /** The provider's groups set roles, and overrule a change made here. */
  rolesFromGroups: boolean;
}

function RemoveButton({ id, name, tokens }: UserView): ReactNode {
  return (
    <ConfirmButton
      label="Remove"
      variant="quiet"
      question={`Remove ${name}?`}
      method="DELETE"
      path={`/api/v1/users/${id}`}
    >
      They are signed out at once.{" "}
      {tokens > 0 && `Anything that uses their ${counted(tokens, "API token")} stops working. `}
      Their entries in the audit log stay.
    </ConfirmButton>
  );
}

export function UsersView({ users, teams, myId, passwords, rolesFromGroups }: UsersViewProps): ReactNode {
  return (
    <Card
      flush
      title={counted(users.length, "user")}
      hint={
        rolesFromGroups
          ? "Each single sign-on sets the role again, from the provider's groups."
          : "People join by a one-time link. A change of role applies at once."
      }
      actions={<InviteDialog teams={teams} />}
    >
      <DataTable
        label="Users"
        rows={users}
        keyOf={({ id }) => id}
        // In a narrow table the three buttons go below the name.
        className="@max-2xl:[&_thead]:sr-only"
        rowClass={() => "grid-cols-[1fr_auto] items-center @max-2xl:grid"}
        columns={[
          {
            heading: "Name",
            cell: ({ id, name, email }) => <Person name={name} email={email} note={id === myId ? "you" : undefined} />,
          },
          { heading: "Role", cell: ({ role }) => <RoleBadge role={role} /> },
          {
            heading: "Teams",
            from: "2xl",
            className: "wrap-anywhere",
            cell: (user) => user.teams.join(", ") || <span className="text-muted">None</span>,
          },
          {
            heading: "Joined",
            from: "4xl",
            className: "whitespace-nowrap text-muted",
            cell: ({ createdAt }) => formatDate(createdAt),
          },
          {
            heading: "Actions",
            unlabelled: true,
            className: "col-span-2 @max-2xl:pt-0 @max-2xl:pl-11.5 @2xl:w-0",
            cell: (user) => (
              <div className="flex">
                <EditUserDialog user={user} teams={teams} />
                {user.id !== myId && passwords && <ResetPasswordDialog user={user} />}
                {user.id !== myId && <RemoveButton {...user} />}
              </div>
            ),
          },
        ]}
      />
    </Card>
  );
}
