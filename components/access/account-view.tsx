"use client";

import type { ReactNode } from "react";
import { ApiForm } from "@/components/ui/api-form";
import { Card } from "@/components/ui/card";
import { FactList } from "@/components/ui/fact-list";
import { Field, Input } from "@/components/ui/field";
import type { Me } from "@/lib/model/views/access";
import { PasswordField } from "./password-field";
import { RoleBadge } from "./role-badge";
import { ROLE_WORDS } from "./roles";

function Section({ title, hint, children }: { title: string; hint: string; children: ReactNode }): ReactNode {
  return (
    <section
      aria-label={title}
      className="grid gap-x-10 gap-y-3 p-4 not-first:border-t lg:grid-cols-[16rem_minmax(0,24rem)] md:p-6"
    >
      <header>
        <h2 className="font-semibold">{title}</h2>
        <p className="text-muted">{hint}</p>
      </header>
      {children}
    </section>
  );
}

export function AccountView({ me }: { me: Me }): ReactNode {
  return (
    <Card flush>
      {me.email && (
        <Section title="Profile" hint="How you appear to others.">
          <ApiForm method="PATCH" path="/api/v1/me" submit="Save name" confirmation="Your name is saved.">
            <Field label="Name">
              <Input name="name" required maxLength={100} defaultValue={me.name} autoComplete="name" />
            </Field>
            <Field label="Email">
              <Input value={me.email} readOnly className="read-only:bg-sunken read-only:text-muted" />
            </Field>
          </ApiForm>
        </Section>
      )}
      <Section title="Access" hint="Admins set roles and teams.">
        <FactList
          facts={{
            Role: (
              <>
                <RoleBadge role={me.role} />
                <p className="mt-1 text-xs text-muted">{ROLE_WORDS[me.role].may}</p>
              </>
            ),
            Teams: me.teams.join(", ") || <span className="text-muted">None</span>,
          }}
        />
      </Section>
      {me.email && me.hasPassword && (
        <Section title="Password" hint="Changing it signs you out everywhere else. Your API tokens keep working.">
          <ApiForm
            method="POST"
            path="/api/v1/me/password"
            submit="Change password"
            confirmation="Your password is changed."
            onDone={(_answer, form) => form.reset()}
          >
            <input hidden readOnly autoComplete="username" value={me.email} />
            <PasswordField label="Current password" name="current" />
            <PasswordField label="New password" name="password" isNew />
          </ApiForm>
        </Section>
      )}
    </Card>
  );
}
