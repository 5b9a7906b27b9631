"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Copyable } from "@/components/ui/copyable";
import { Field, Input, Select } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { may, type Permission, TOKEN_ROLES } from "@/lib/model/actor";
import type { NewToken } from "@/lib/model/views/access";
import { RoleChoices } from "./choices";

function toBody(fields: FormData): object {
  return {
    name: fields.get("name"),
    role: fields.get("role"),
    environment: String(fields.get("environment")).trim() || undefined,
    expiresInDays: Number(fields.get("expiresInDays")) || undefined,
  };
}

function ShownOnce({ token, role }: NewToken): ReactNode {
  const command = role === "worker" ? "sluice worker --allow-folder /srv/contracts" : "sluice import target/";
  const example =
    role === "worker" || may({ role }, "ingest")
      ? `export SLUICE_URL=${location.origin}\n${command}`
      : `curl -H "Authorization: Bearer $SLUICE_TOKEN" ${location.origin}/api/v1/overview`;
  return (
    <>
      <Notice tone="warn">Copy it now. Sluice keeps only its hash, and cannot show it again.</Notice>
      <Copyable text={token} />
      <div className="grid gap-1">
        <p className="text-muted">
          Keep it in <code className="font-mono text-xs">SLUICE_TOKEN</code>, then:
        </p>
        <Copyable text={example} />
      </div>
    </>
  );
}

export function TokenDialog({ role }: { role: Permission }): ReactNode {
  const roles = TOKEN_ROLES.filter((each) => may({ role }, each));
  return (
    <FormDialog<NewToken>
      label={
        <>
          <Plus />
          New token
        </>
      }
      variant="primary"
      title="New API token"
      method="POST"
      path="/api/v1/tokens"
      toBody={toBody}
      submit="Create token"
      showAnswer={(created) => <ShownOnce {...created} />}
    >
      <Field label="Name">
        <Input name="name" required maxLength={100} placeholder="What will use it, such as nightly dbt job" />
      </Field>
      <RoleChoices roles={roles} chosen={roles[0] ?? "viewer"} />
      <div className="grid grid-cols-2 gap-3">
        <Field label="Environment">
          <Input name="environment" maxLength={63} placeholder="Any" />
        </Field>
        <Field label="Expires">
          <Select name="expiresInDays" defaultValue="365">
            <option value="7">In 7 days</option>
            <option value="30">In 30 days</option>
            <option value="90">In 90 days</option>
            <option value="365">In a year</option>
            <option value="">Never</option>
          </Select>
        </Field>
      </div>
    </FormDialog>
  );
}
