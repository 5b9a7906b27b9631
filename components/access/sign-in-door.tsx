import type { ReactNode } from "react";
import { Field, Input } from "@/components/ui/field";
import { ApiForm } from "./api-form";
import { Door } from "./door";
import { PasswordField } from "./password-field";

export function SignInDoor(): ReactNode {
  return (
    <Door
      title="Sign in"
      lead="See which tables can be trusted right now."
      footer="No account, or forgotten your password? An admin can send you a link."
    >
      <ApiForm method="POST" path="/api/v1/session" submit="Sign in" wide>
        <Field label="Email">
          <Input name="email" type="email" required autoFocus autoComplete="username" />
        </Field>
        <PasswordField label="Password" name="password" />
      </ApiForm>
    </Door>
  );
}

export function AwaitingSetupDoor(): ReactNode {
  return (
    <Door
      title="Open your setup link"
      lead="Sluice has no accounts yet, and no default password. The terminal where it started shows a one-time link that creates the admin."
      footer="Lost the link? Restart Sluice and it prints a new one."
    />
  );
}
