"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Field, Input } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { TeamView, UserView } from "@/lib/model/views/access";
import { Choices } from "./choices";

/** Edits `team`, or creates one. */
export function TeamDialog({ team, users }: { team?: TeamView; users: UserView[] }): ReactNode {
  return (
    <FormDialog
      label={
        team ? (
          "Edit"
        ) : (
          <>
            <Plus />
            New team
          </>
        )
      }
      variant={team ? "quiet" : "primary"}
      title={team ? `Edit ${team.name}` : "New team"}
      method={team ? "PATCH" : "POST"}
      path={team ? `/api/v1/teams/${team.id}` : "/api/v1/teams"}
      toBody={(fields) => ({ name: fields.get("name"), members: fields.getAll("members") })}
      submit={team ? "Save" : "Create team"}
    >
      <Field label="Name" hint="The owner on its datasets, such as sales-data. Case does not matter.">
        <Input name="name" required maxLength={100} defaultValue={team?.name} autoComplete="off" />
      </Field>
      <Choices
        legend="Members"
        name="members"
        type="checkbox"
        options={users.map(({ email, name, role }) => ({ value: email, label: name, hint: `${email} · ${role}` }))}
        chosen={team?.members.map(({ email }) => email) ?? []}
        empty="There are no users yet."
      />
    </FormDialog>
  );
}
