import type { Role } from "./vocabulary";

export const SSO_START = "/api/v1/sso/start";
export const SSO_CALLBACK = "/api/v1/sso/callback";

/** Who gets in without an invitation, and what the provider's groups mean here. */
export interface SsoPolicy {
  domains: string[];
  groups: string[];
  roles: { group: string; role: Role }[];
  teams: { group: string; team: string }[];
}

/** The sign-in page is told only the key, so that a link cannot put words of its own there. */
export const SSO_PROBLEMS = {
  off: "Single sign-on is not set up on this server.",
  unreachable: "Sluice could not reach the sign-in provider. Try again in a moment. The server's log has the cause.",
  expired: "That sign-in took too long, was already used, or began in another browser. Try again.",
  denied: "The sign-in was cancelled, or the provider does not let you use Sluice.",
  failed: "The sign-in provider and Sluice did not agree. An admin can find the cause in the server's log.",
  unverified: "The provider did not give a verified email for you. Verify it there, or ask an admin.",
  uninvited: "You have no account here. Ask an admin to invite the email that you signed in with.",
  outside: "You are no longer in a domain or group that may use Sluice. Ask an admin.",
  removed: "Your account was removed. An admin can invite you again.",
  taken: "Your email is linked to another account at the provider. Sign in with that one, or ask an admin.",
} as const;

export type SsoProblem = keyof typeof SSO_PROBLEMS;

/** The provider knew the person and Sluice refused them, so trying again helps only as someone else. */
export function isAboutAccount(problem: SsoProblem | undefined): boolean {
  return ["unverified", "uninvited", "outside", "removed", "taken"].includes(problem ?? "");
}

/** How people may sign in, for the pages that offer it. */
export interface SignInWays {
  passwords: boolean;
  sso?: { label: string; start: string };
}

/** With both domains and groups set, a person needs one of each. With neither, nobody is admitted. */
export function admits({ domains, groups }: SsoPolicy, email: string | undefined, held: string[]): boolean {
  if (domains.length + groups.length === 0) return false;
  const inDomain = domains.length === 0 || domains.some((domain) => email?.endsWith(`@${domain}`));
  return inDomain && (groups.length === 0 || groups.some((group) => held.includes(group)));
}
