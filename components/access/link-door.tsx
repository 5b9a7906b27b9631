import type { ReactNode } from "react";
import { ApiForm } from "@/components/ui/api-form";
import { buttonClass } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { formatList, formatTime } from "@/lib/model/format";
import type { SignInWays } from "@/lib/model/sso";
import type { InvitationView } from "@/lib/model/views/access";
import { Door } from "./door";
import { PasswordField } from "./password-field";
import { SsoButton } from "./sso-button";

function wordsFor(
  { purpose, role, teams }: InvitationView,
  passwords: boolean,
): { title: string; lead: string; submit: string } {
  if (purpose === "setup") {
    return {
      title: "Welcome to Sluice",
      lead: "Create the admin account to get started.",
      submit: "Create admin",
    };
  }
  if (purpose === "reset") {
    const lead = "This signs you out everywhere else.";
    return passwords
      ? { title: "Choose a new password", lead, submit: "Set password" }
      : { title: "Get back in", lead, submit: "Sign in" };
  }
  const where = teams.length > 0 ? ` in ${formatList(teams)}` : "";
  return {
    title: "Join Sluice",
    lead: `You are invited as ${/^[ae]/.test(role) ? "an" : "a"} ${role}${where}.`,
    submit: "Create account",
  };
}

interface LinkDoorProps {
  token: string;
  invitation: InvitationView;
  ways: SignInWays;
}

/** Where a one-time link leads. */
export function LinkDoor({ token, invitation, ways }: LinkDoorProps): ReactNode {
  const { title, lead, submit } = wordsFor(invitation, ways.passwords);
  const { email, purpose, expiresAt } = invitation;
  if (purpose === "join" && !ways.passwords) {
    return (
      <Door title={title} lead={lead} footer={`Sign in as ${email} by ${formatTime(expiresAt)}.`}>
        <SsoButton ways={ways} />
      </Door>
    );
  }
  return (
    <Door title={title} lead={lead} footer={`This link works once, until ${formatTime(expiresAt)}.`}>
      {purpose === "join" && <SsoButton ways={ways} />}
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
        {ways.passwords && <PasswordField label="Password" name="password" isNew />}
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
