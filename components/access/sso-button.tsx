import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { withQuery } from "@/lib/model/links";
import type { SignInWays } from "@/lib/model/sso";

interface SsoButtonProps {
  ways: SignInWays;
  next?: string;
  /** The provider remembers an account that Sluice has refused. */
  afresh?: boolean;
}

/** Followed by a divider when a password form comes next. A plain link, since it leaves the site. */
export function SsoButton({ ways: { sso, passwords }, next = "/", afresh }: SsoButtonProps): ReactNode {
  if (!sso) return null;
  return (
    <>
      <a
        href={withQuery(sso.start, { next: next !== "/" && next, afresh: afresh && "true" })}
        className={`${buttonClass(passwords ? "secondary" : "primary")} min-w-0`}
      >
        <KeyRound className="shrink-0" />
        <span className="truncate">{sso.label}</span>
      </a>
      {passwords && (
        <p className="flex items-center gap-3 text-xs text-muted before:flex-1 before:border-t before:border-line after:flex-1 after:border-t after:border-line">
          or with a password
        </p>
      )}
    </>
  );
}
