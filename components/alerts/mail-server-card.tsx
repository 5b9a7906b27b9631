"use client";

import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { FactList } from "@/components/ui/fact-list";
import { Field, Input, Select } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { MailServer } from "@/lib/model/views/channels";
import { filled } from "./filled";

const PATH = "/api/v1/alerts/mail-server";
const SECURITY: Record<MailServer["security"], string> = { starttls: "STARTTLS", tls: "TLS", none: "None" };

function MailServerDialog({ server }: { server: MailServer | null }): ReactNode {
  return (
    <FormDialog
      label={server ? "Edit" : "Set mail server"}
      variant="secondary"
      title="Mail server"
      method="POST"
      path={PATH}
      toBody={filled}
      submit="Save"
    >
      <Field label="Host">
        <Input name="host" required placeholder="smtp.example.com" defaultValue={server?.host} spellCheck={false} />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Security">
          <Select name="security" defaultValue={server?.security}>
            {Object.entries(SECURITY).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Port" hint="If empty, 587 for STARTTLS, 465 for TLS and 25 for none.">
          <Input name="port" inputMode="numeric" defaultValue={server?.port} />
        </Field>
        <Field label="User name">
          <Input name="user" defaultValue={server?.user ?? ""} autoComplete="off" spellCheck={false} />
        </Field>
        <Field label="Password" hint={server?.user && "Kept if left empty, for the same server and user."}>
          <Input name="password" type="password" autoComplete="new-password" />
        </Field>
      </div>
      <Field label="From address">
        <Input name="from" required placeholder="sluice@example.com" defaultValue={server?.from} spellCheck={false} />
      </Field>
    </FormDialog>
  );
}

export function MailServerCard({ server }: { server: MailServer | null }): ReactNode {
  const facts = server && {
    Host: `${server.host}:${server.port}`,
    Security: SECURITY[server.security],
    "User name": server.user ?? "None",
    From: server.from,
  };
  return (
    <Card title="Mail server" hint="The SMTP server that every email channel uses.">
      <div className="grid gap-4">
        {facts ? <FactList facts={facts} /> : <p className="text-muted">None is set. Only email channels need one.</p>}
        <div className="flex gap-1">
          <MailServerDialog server={server} />
          {server && (
            <ConfirmButton
              label="Remove"
              variant="quiet"
              question="Remove the mail server?"
              method="DELETE"
              path={PATH}
            >
              Its password is erased too.
            </ConfirmButton>
          )}
        </div>
      </div>
    </Card>
  );
}
