import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { formatList, formatTime } from "@/lib/model/format";
import type { InvitationView } from "@/lib/model/views/access";
import { ApiForm } from "./api-form";
import { Door } from "./door";
import { PasswordField } from "./password-field";

function wordsFor({ purpose, role, teams }: InvitationView): { title: string; lead: string; submit: string } {
  if (purpose === "setup") {
    return {
      title: "Welcome to Sluice",
      lead: "Create the admin account to get started.",
      submit: "Create admin",
    };
  }
  if (purpose === "reset") {
    return { title: "Choose a new password", lead: "This signs you out everywhere else.", submit: "Set password" };
  }
  const where = teams.length > 0 ? ` in ${formatList(teams)}` : "";
  return {
    title: "Join Sluice",
    lead: `You are invited as ${/^[ae]/.test(role) ? "an" : "a"} ${role}${where}.`,
    submit: "Create account",
  };
}

/** Where a one-time link leads. */
export function LinkDoor({ token, invitation }: { token: string; invitation: InvitationView }): ReactNode {
  const { title, lead, submit } = wordsFor(invitation);
  const { email, purpose, expiresAt } = invitation;
  return (
    <Door title={title} lead={lead} footer={`This link works once, until ${formatTime(expiresAt)}.`}>
      <ApiForm method="POST" path="/api/v1/invitations/accept" submit={submit} wide>
        <input type="hidden" name="token" value={token} />
        {purpose !== "reset" && (
          <Field label="Name">
            <Input name="name" required autoFocus maxLength={100} autoComplete="name" />
          </Field>
        )}
        <Field label="Email">
          <Input
            name="email"
            type="email"
            required
            autoComplete="username"
            defaultValue={email ?? undefined}
            readOnly={email !== null}
            className="read-only:bg-sunken read-only:text-muted"
          />
        </Field>
        <PasswordField label="Password" name="password" isNew />
      </ApiForm>
    </Door>
  );
}

export function DeadLinkDoor({ advice }: { advice: string }): ReactNode {
  return (
    <Door title="This link no longer works" lead={`It has been used, replaced or has expired. ${advice}`}>
      <Link href="/sign-in" className={buttonClass()}>
        Go to sign-in
      </Link>
    </Door>
  );
}
