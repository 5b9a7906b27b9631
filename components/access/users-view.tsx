import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Table } from "@/components/ui/table";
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
      <Table label="Users">
        <thead className="max-lg:sr-only">
          <tr>
            <th>Name</th>
            <th>Role</th>
            <th className="max-lg:hidden">Teams</th>
            <th className="max-xl:hidden">Joined</th>
            <th>
              <span className="sr-only">Actions</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {users.map((user) => (
            <tr key={user.id} className="grid-cols-[1fr_auto] items-center max-lg:grid">
              <td>
                <Person name={user.name} email={user.email} note={user.id === myId ? "you" : undefined} />
              </td>
              <td>
                <RoleBadge role={user.role} />
              </td>
              <td className="wrap-anywhere max-lg:hidden">
                {user.teams.join(", ") || <span className="text-muted">None</span>}
              </td>
              <td className="whitespace-nowrap text-muted max-xl:hidden">{formatDate(user.createdAt)}</td>
              <td className="col-span-2 w-0 max-lg:w-auto max-lg:pt-0 max-lg:pl-11.5">
                <div className="flex">
                  <EditUserDialog user={user} teams={teams} />
                  {user.id !== myId && (
                    <>
                      {passwords && <ResetPasswordDialog user={user} />}
                      <ConfirmButton
                        label="Remove"
                        variant="quiet"
                        question={`Remove ${user.name}?`}
                        method="DELETE"
                        path={`/api/v1/users/${user.id}`}
                      >
                        They are signed out at once.{" "}
                        {user.tokens > 0 &&
                          `Anything that uses their ${counted(user.tokens, "API token")} stops working. `}
                        Their entries in the audit log stay.
                      </ConfirmButton>
                    </>
                  )}
                </div>
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}
