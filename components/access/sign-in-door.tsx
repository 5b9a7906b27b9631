import type { ReactNode } from "react";
import { ApiForm } from "@/components/ui/api-form";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { isAboutAccount, type SignInWays, SSO_PROBLEMS, type SsoProblem } from "@/lib/model/sso";
import { Door } from "./door";
import { PasswordField } from "./password-field";
import { SsoButton } from "./sso-button";

interface SignInProps {
  ways: SignInWays;
  next: string;
  problem?: SsoProblem;
}

function SingleSignOn({ ways, next, problem }: SignInProps): ReactNode {
  return (
    <>
      {problem && <Notice tone="bad">{SSO_PROBLEMS[problem]}</Notice>}
      <SsoButton ways={ways} next={next} afresh={isAboutAccount(problem)} />
    </>
  );
}

export function SignInDoor(props: SignInProps): ReactNode {
  const { passwords, sso } = props.ways;
  return (
    <Door
      title="Sign in"
      lead={
        props.next === "/"
          ? "See which tables can be trusted right now."
          : "Then you go on to the page that you opened."
      }
      footer={
        passwords
          ? "No account, or forgotten your password? An admin can send you a link."
          : "No account? An admin can invite you."
      }
    >
      <SingleSignOn {...props} />
      {passwords && (
        <ApiForm method="POST" path="/api/v1/session" submit="Sign in" wide>
          <Field label="Email">
            <Input name="email" type="email" required autoFocus={!sso} autoComplete="username" />
          </Field>
          <PasswordField label="Password" name="password" />
        </ApiForm>
      )}
    </Door>
  );
}

export function AwaitingSetupDoor(props: SignInProps): ReactNode {
  return (
    <Door
      title="Open your setup link"
      lead="Sluice has no accounts yet, and no default password. The terminal where it started shows a one-time link that creates the admin."
      footer="Lost the link? Restart Sluice and it prints a new one."
    >
      <SingleSignOn {...props} ways={{ ...props.ways, passwords: false }} />
    </Door>
  );
}
