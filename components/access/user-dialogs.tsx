"use client";

import { UserPlus } from "lucide-react";
import type { ReactNode } from "react";
import { Copyable } from "@/components/ui/copyable";
import { Field, Input } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { formatTime } from "@/lib/model/format";
import type { OneTimeLink, UserView } from "@/lib/model/views/access";
import { ROLES } from "@/lib/model/vocabulary";
import { RoleChoices, TeamChoices } from "./choices";

function withTeams(fields: FormData): object {
  return { ...Object.fromEntries(fields), teams: fields.getAll("teams") };
}

function showLink({ link, expiresAt }: OneTimeLink): ReactNode {
  return (
    <>
      <p className="text-muted">
        Send them this link privately. It works once, until {formatTime(expiresAt)}, and is not shown again.
      </p>
      <Copyable text={link} />
    </>
  );
}

export function InviteDialog({ teams }: { teams: string[] }): ReactNode {
  return (
    <FormDialog<OneTimeLink>
      label={
        <>
          <UserPlus />
          Invite
        </>
      }
      variant="primary"
      title="Invite someone"
      method="POST"
      path="/api/v1/invitations"
      toBody={withTeams}
      submit="Create link"
      showAnswer={showLink}
    >
      <Field label="Email">
        <Input name="email" type="email" required autoComplete="off" />
      </Field>
      <RoleChoices roles={ROLES} chosen="viewer" />
      <TeamChoices teams={teams} chosen={[]} />
    </FormDialog>
  );
}

export function EditUserDialog({ user, teams }: { user: UserView; teams: string[] }): ReactNode {
  return (
    <FormDialog
      label="Edit"
      variant="quiet"
      title={`Access for ${user.name}`}
      method="PATCH"
      path={`/api/v1/users/${user.id}`}
      toBody={withTeams}
      submit="Save"
    >
      <RoleChoices roles={ROLES} chosen={user.role} />
      <TeamChoices teams={teams} chosen={user.teams} />
    </FormDialog>
  );
}

export function ResetPasswordDialog({ user }: { user: UserView }): ReactNode {
  return (
    <FormDialog<OneTimeLink>
      label="Reset password"
      variant="quiet"
      title={`Reset the password of ${user.name}`}
      method="POST"
      path="/api/v1/password-resets"
      toBody={() => ({ email: user.email })}
      submit="Create link"
      showAnswer={showLink}
    >
      <p className="text-muted">You get a link where they choose a new password. The old one works until they do.</p>
    </FormDialog>
  );
}
